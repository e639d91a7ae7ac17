import { readFileSync } from 'node:fs';
import os from 'node:os';
import { join } from 'node:path';
import { chromium } from 'playwright-core';
import { browser } from './connection.ts';
import type { Run } from './measure.ts';
import type { Peer, Scenario } from './types.ts';

export interface Outcome {
  peer: Peer;
  scenario: Scenario;
  /** Undefined when the run failed. */
  run: Run | undefined;
}

export const whole = (value: number) => Math.round(value).toLocaleString('en-US');

export function median(values: number[]) {
  const sorted = values.toSorted((a, b) => a - b);
  const middle = sorted.slice(Math.ceil(sorted.length / 2) - 1, Math.floor(sorted.length / 2) + 1);
  return middle.reduce((sum, value) => sum + value, 0) / middle.length;
}

const count = (values: number[]) => whole(median(values));
const time = (values: number[]) => `${count(values)} (${whole(Math.min(...values))}–${whole(Math.max(...values))})`;

export function markdownTable(outcomes: Outcome[]): string {
  const peers = [...new Set(outcomes.map(({ peer }) => peer))];
  const scenarios = [...new Set(outcomes.map(({ scenario }) => scenario))];

  function row(label: string, figure: (run: Run) => number, summarise: typeof count, only?: Scenario) {
    const cells = peers.map((peer) => {
      if (peer.isFloor && !(only && summarise === time)) return '';
      const tried = outcomes.filter((outcome) => outcome.peer === peer && (!only || outcome.scenario === only));
      const figures = tried.flatMap(({ run }) => (run ? [figure(run)] : []));
      const failed = tried.length - figures.length;
      return failed > 0 && (only || figures.length === 0) ? `failed ${failed} of ${tried.length}` : summarise(figures);
    });
    return [label, ...cells];
  }

  return [
    ['Measure', ...peers.map((peer) => `${peer.name} ${versionOf(peer)}`)],
    ['---', ...peers.map(() => '---:')],
    row('Definitions: tokens', (run) => run.definitionTokens, count),
    row('Start to definitions: ms', (run) => run.listMs, time),
    row('Start to first page: ms', (run) => run.startMs, time),
    ...scenarios.flatMap((scenario) => [
      row(`${scenario.name}: calls`, (run) => run.exchanges.length, count, scenario),
      row(`${scenario.name}: tokens`, (run) => run.tokens, count, scenario),
      row(`${scenario.name}: ms`, (run) => run.ms, time, scenario),
    ]),
  ]
    .map((cells) => `| ${cells.join(' | ')} |`)
    .join('\n');
}

function versionOf(peer: Peer): string {
  return JSON.parse(readFileSync(join(peer.folder, 'package.json'), 'utf8')).version;
}

export async function describeMachine(): Promise<string> {
  const launched = await chromium.launch({ executablePath: browser });
  const version = launched.version();
  await launched.close();
  const processor = `${os.availableParallelism()} cores of ${os.cpus()[0]?.model}`;
  return `${processor}, ${whole(os.totalmem() / 2 ** 30)} GiB, ${os.type()}, Node ${process.versions.node}, Chromium ${version}`;
}
