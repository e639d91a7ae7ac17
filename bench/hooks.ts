import { spawnSync } from 'node:child_process';
import fs from 'node:fs';
import os from 'node:os';
import { dirname, join } from 'node:path';
import { sourceToKeep } from '../src/wiki/specs.ts';
import { median } from './report.ts';

const ROUNDS = Number(process.argv[2] ?? 60);
const BIN = join(import.meta.dirname, '../dist/hover-hook.cjs');
const CRITERIA = '  Note: acceptance = it is saved; it is listed';
const step = (title: string) => `  await test.step('${title}', async () => {
    await page.getByRole('button', { name: 'Save' }).click();
    await expect(page.getByRole('status')).toHaveText('Saved');
  });\n`;
const spec = (lastTitles: string[]) =>
  `import { expect, test } from '@playwright/test';\n\ntest('flow', async ({ page }) => {\n${step('Save').repeat(4)}${lastTitles.map(step).join('')}});\n`;
const PLAIN = spec(['Save', 'List']);
const GUARDED = spec(['Criterion 1: it is saved', 'Criterion 2: it is listed']);

const MAPS = [
  ['20 lines', 20, true],
  ['500 lines', 500, true],
  ['500 lines, no results yet', 500, false],
] as const;

const EVENTS: [hook: string, label: string, event: object][] = [
  ['session-start', '', {}],
  ['user-prompt', 'a feature', { prompt: 'Thanks. Now could you let customers save their cart for later?' }],
  ['user-prompt', 'a question', { prompt: 'The build is slow. Why does it fail on the login page, and since when?' }],
  ['stop', '', {}],
  ['push-gate', 'no push', { tool_input: { command: 'git status && npm test' } }],
];

/** Of every ten lines one is a pending guard, two are covered guards, and one has a drifted spec. */
function createProject(folder: string, lines: number, hasRun: boolean): string {
  const write = (file: string, text: string) => {
    fs.mkdirSync(dirname(join(folder, file)), { recursive: true });
    fs.writeFileSync(join(folder, file), text);
  };
  const map = ['# Business map'];
  const specs: Record<string, object> = {};
  for (let line = 0; line < lines; line++) {
    if (line % 20 === 0) map.push(`## Area ${line / 20}`);
    if (line % 10 === 9) {
      map.push(`- [ ] Flow ${line} — /flow/${line}`, CRITERIA);
      continue;
    }
    const file = `__vibe_tests__/flow-${line}.spec.ts`;
    map.push(`- [x] Flow ${line} — /flow/${line} — flow-${line}.spec.ts`);
    if (line % 5 === 0) map.push(CRITERIA);
    write(file, line % 5 === 0 ? GUARDED : PLAIN);
    const drift = { status: 'failed', verdict: 'drift', reason: 'The control was not found.' };
    specs[file] = {
      ...(line % 10 === 8 ? drift : { status: 'passed' }),
      at: new Date().toISOString(),
      ...sourceToKeep(join(folder, file)),
    };
  }
  write('__vibe_tests__/stray.spec.ts', PLAIN);
  write('package.json', '{ "scripts": { "test": "vitest" } }');
  write('.hover/hover-map.md', map.join('\n'));
  if (hasRun) write('.hover/results.json', JSON.stringify({ version: 1, specsDir: '__vibe_tests__', specs }));
  write('.hover/active.json', '{ "name": "local", "url": "http://localhost:3000" }');
  return folder;
}

function time(cwd: string, args: string[], event: object): number {
  // Nothing is inherited: a variable such as NODE_EXTRA_CA_CERTS slows every start of Node and flatters the ratio.
  const options = { cwd, input: JSON.stringify({ cwd, ...event }), env: { CLAUDE_PROJECT_DIR: cwd } };
  const started = performance.now();
  const { status, stdout } = spawnSync(process.execPath, args, options);
  const ms = performance.now() - started;
  // A hook that fails is quick too.
  if (status !== 0 || (/^(session-start|stop)$/.test(args[1] ?? '') && !stdout.includes('Hoverweave')))
    throw new Error(`${args.join(' ')} did not do its work: ${stdout}`);
  return ms;
}

const scratch = fs.mkdtempSync(join(os.tmpdir(), 'hover-bench-'));
try {
  console.log('| Map | Hook | ms | `node -e 0`, ms | Ratio |\n| --- | --- | --- | --- | --- |');
  for (const [map, lines, hasRun] of MAPS) {
    const root = createProject(join(scratch, map), lines, hasRun);
    for (const [hook, label, event] of EVENTS) {
      // They take turns, so that a slow moment on the machine falls on both.
      const pairs = Array.from({ length: ROUNDS }, () => ({
        own: time(root, [BIN, hook], event),
        bare: time(root, ['-e', '0'], {}),
      }));
      const [own, bare] = [median(pairs.map(({ own }) => own)), median(pairs.map(({ bare }) => bare))];
      const cells = [
        map,
        `\`${hook}\`${label && `, ${label}`}`,
        own.toFixed(0),
        bare.toFixed(0),
        (own / bare).toFixed(2),
      ];
      console.log(`| ${cells.join(' | ')} |`);
    }
  }
  const machine = `${os.availableParallelism()} cores of ${os.cpus()[0]?.model}, Node ${process.versions.node}`;
  console.log(`\nMedians of ${ROUNDS} runs. ${machine}. Load average: ${os.loadavg()[0]?.toFixed(1)}.`);
} finally {
  fs.rmSync(scratch, { recursive: true, force: true });
}
