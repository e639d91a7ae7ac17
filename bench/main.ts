import { readdirSync } from 'node:fs';
import { loadavg } from 'node:os';
import { join } from 'node:path';
import { InvalidArgumentError, program } from 'commander';
import { measure } from './measure.ts';
import { describeMachine, markdownTable, type Outcome } from './report.ts';
import type { Peer, Scenario } from './types.ts';

function parseRuns(text: string) {
  if (!/^[1-9]\d*$/.test(text)) throw new InvalidArgumentError('Give a whole number from 1.');
  return Number(text);
}

/** Imports the named files of a folder, or all of them. */
async function load<Module>(folder: string, wanted: string[] | undefined): Promise<Module[]> {
  const known = readdirSync(join(import.meta.dirname, folder))
    .filter((file) => file.endsWith('.ts'))
    .map((file) => file.slice(0, -'.ts'.length))
    .sort();
  const unknown = wanted?.find((name) => !known.includes(name));
  if (unknown) program.error(`bench/${folder} has no "${unknown}". Choose from: ${known.join(', ')}.`);
  // One at a time: jiti hands a half-loaded module to a file that imports it while it is loading.
  const modules: Module[] = [];
  for (const name of wanted ?? known) modules.push(await import(`./${folder}/${name}.ts`));
  return modules;
}

const options = program
  .name('npm run bench --')
  .option('--runs <count>', 'runs of each scenario for each peer', parseRuns, 7)
  .option('--peers <names...>', 'files in bench/peers, without .ts')
  .option('--scenarios <names...>', 'files in bench/scenarios, without .ts')
  .option('--calls', 'print every call and reply')
  .parse()
  .opts<{ runs: number; peers?: string[]; scenarios?: string[]; calls?: boolean }>();

const peers = await load<{ peer: Peer }>('peers', options.peers);
const scenarios = await load<{ scenario: Scenario }>('scenarios', options.scenarios);
const loadBefore = loadavg()[0]?.toFixed(1);
const outcomes: Outcome[] = [];

for (const { scenario } of scenarios) {
  for (let round = 1; round <= options.runs; round++) {
    // Peers take turns, so that a slow minute on the machine falls on all of them.
    for (const { peer } of peers) {
      console.error(`${scenario.name}, ${round} of ${options.runs}: ${peer.name}`);
      const run = await measure(peer, scenario).catch((error: Error) => void console.error(error.message));
      outcomes.push({ peer, scenario, run });
      if (!run) process.exitCode = 1;
      else if (options.calls) {
        for (const { tool, args, reply, ms } of run.exchanges)
          console.error(`> ${tool} ${args} (${Math.round(ms)} ms)\n${reply}\n`);
      }
    }
  }
}

console.log(`\n${markdownTable(outcomes)}\n`);
console.log(`Medians of ${options.runs} runs, with the range of times in brackets.`);
console.log(`${await describeMachine()}. Load average before the run: ${loadBefore}.`);
