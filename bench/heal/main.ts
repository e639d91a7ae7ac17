import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { InvalidArgumentError, Option, program } from 'commander';
import { BrowserHost } from '../../src/browser/host.ts';
import { app as decap } from './apps/decap-cms.ts';
import { app as nodeRed } from './apps/node-red.ts';
import { app as shop } from './apps/shop.ts';
import { app as tiddlywiki } from './apps/tiddlywiki.ts';
import { measure, type Result } from './measure.ts';
import { details, isMiss, isWrong, summary } from './report.ts';
import { screensOf } from './stage.ts';

const APPS = { shop, tiddlywiki, 'decap-cms': decap, 'node-red': nodeRed };
type Name = keyof typeof APPS;

function parseWhole(text: string): number {
  if (!/^[1-9]\d*$/.test(text)) throw new InvalidArgumentError('Give a whole number from 1.');
  return Number(text);
}

function parseId(text: string) {
  const [app = '', screen = '', number = ''] = text.split('/');
  if (!Object.hasOwn(APPS, app) || !Object.hasOwn(APPS[app as Name].screens, screen))
    throw new InvalidArgumentError('Give an id as --verbose prints it, such as shop/cart/7.');
  return { app: app as Name, screen, number: parseWhole(number) };
}

const { seed, count, apps, verbose, only } = program
  .name('npm run bench:heal --')
  .requiredOption('--seed <number>', 'picks the controls and the changes', parseWhole)
  .option('--count <number>', 'changes that break a locator, at least', parseWhole, 300)
  .addOption(new Option('--apps <names...>').choices(Object.keys(APPS)).default(Object.keys(APPS), 'all'))
  .option('--verbose', "print each miss with the healer's reasons")
  .option('--only <id>', 'rerun one change of this seed', parseId)
  .parse()
  .opts<{ seed: number; count: number; apps: Name[]; verbose?: boolean; only?: ReturnType<typeof parseId> }>();

const names = only ? [only.app] : [...new Set(apps)];
const project = { root: mkdtempSync(join(tmpdir(), 'hover-heal-bench-')), config: {} };
const host = new BrowserHost();
const results: Result[] = [];

async function measureApp(name: Name): Promise<void> {
  const app = APPS[name];
  const quota = Math.ceil(count / names.length / Object.keys(app.screens).length);
  for await (const [screen, driver] of screensOf(app, host, project)) {
    if (only && only.screen !== screen) continue;
    const path = `${name}/${screen}`;
    if (process.stderr.isTTY) console.error(path);
    for await (const result of measure({ app, path, driver }, { seed, quota, only: only?.number })) {
      results.push(result);
      if (only || (verbose && isMiss(result))) console.log(details(result));
    }
    if (only) return;
  }
}

// The healer spends most of its time waiting for a page to stay quiet, so the apps run side by side.
const runs = await Promise.allSettled(names.map(measureApp));
await host.close();
rmSync(project.root, { recursive: true, force: true });

if (!only) console.log(summary(results, seed));
else if (results.length === 0) console.error('This seed makes no change with that id.');
for (const [index, run] of runs.entries())
  if (run.status === 'rejected') console.error(`${names[index]} was not measured to the end:`, run.reason);
if (results.length === 0 || results.some(isWrong) || runs.some(({ status }) => status === 'rejected'))
  process.exitCode = 1;
