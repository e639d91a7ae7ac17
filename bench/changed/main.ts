// How much sooner `hover verify --changed` gives its verdict, what footprints cost, and whether it ever skips too much.
import { createHash } from 'node:crypto';
import { parseArgs } from 'node:util';
import { Dice } from '../heal/dice.ts';
import { describeMachine, median } from '../report.ts';
import { seedFaults } from './faults.ts';
import { type Trial, tryFaults } from './safety.ts';
import { APP, SPECS } from './screens.ts';
import { openStage } from './stage.ts';

const { values } = parseArgs({
  options: {
    seed: { type: 'string', default: '1' },
    faults: { type: 'string', default: '100' },
    specs: { type: 'string', default: '40' },
    rounds: { type: 'string', default: '2' },
  },
});
const specs = Object.entries(SPECS).slice(0, Number(values.specs));
const EDITED = 'src/screens/OrderList.tsx';
const ORIGINAL = APP[EDITED] as string;

const rolls = Array.from({ length: 4096 }, (_, at) => createHash('sha1').update(`${values.seed} ${at}`).digest());
const faults = seedFaults(Number(values.faults), new Dice(rolls.map((bytes) => bytes.readUInt32BE() / 2 ** 32)));
const stage = await openStage(Object.fromEntries(specs));
const times = new Map<string, number[]>();

async function time(name: string, says: RegExp, run: () => Promise<string>): Promise<void> {
  const started = performance.now();
  const output = await run();
  const seconds = (performance.now() - started) / 1000;
  if (!says.test(output)) throw new Error(`${name} did not say ${says}:\n${output}`);
  times.set(name, [...(times.get(name) ?? []), seconds]);
  console.error(`${name}: ${seconds.toFixed(1)} s`);
}

const ALL_PASS = new RegExp(`\\b${specs.length} passed`);
const SKIPS = `.*Skipped ${specs.length - 2} unaffected`;
const [PLAIN, CHANGED, BARE, TRACED, PLAIN_RED, CHANGED_RED] = [
  '`playwright test`',
  '`hover verify --changed`',
  '`hover verify` without footprints',
  '`hover verify`',
  '`playwright test`, one spec red',
  '`hover verify --changed`, one spec red',
];

function printTimes(): void {
  const of = (name: string) => median(times.get(name) ?? []);
  console.log('| Run | Seconds |\n| --- | --- |');
  for (const name of times.keys()) console.log(`| ${name} | ${of(name).toFixed(1)} |`);
  const ratio = (a: string, b: string) => (of(a) / of(b)).toFixed(2);
  console.log(
    `\nA green verdict comes ${ratio(PLAIN, CHANGED)} times sooner, a red one ${ratio(PLAIN_RED, CHANGED_RED)}.`,
  );
  console.log(`With footprints a full run takes ${ratio(TRACED, BARE)} times as long as without.\n`);
}

function printFaults(trials: Trial[]): void {
  console.log('| Fault | Faults | Ran everything | Specs run, mean | Specs that reach it, mean | Wrongly skipped |');
  console.log('| --- | --- | --- | --- | --- | --- |');
  for (const kind of [...new Set(trials.map((trial) => trial.kind))].sort()) {
    const own = trials.filter((trial) => trial.kind === kind);
    const sum = (list: 'ran' | 'reached' | 'missed') => own.reduce((total, trial) => total + trial[list].length, 0);
    const mean = (list: 'ran' | 'reached') => (sum(list) / own.length).toFixed(1);
    const whole = own.filter(({ skipped }) => skipped.length === 0).length;
    const reach = own[0]?.tripwire ? mean('reached') : '';
    console.log(`| ${[kind, own.length, whole, mean('ran'), reach, sum('missed')].join(' | ')} |`);
  }
}

try {
  // Warms Vite and Playwright's compile cache.
  await stage.playwright('--list');
  await stage.playwright(specs[0]?.[0] ?? '');
  for (let round = 0; round < Number(values.rounds); round++) {
    await time(BARE, ALL_PASS, () => stage.verify([], { HOVER_FOOTPRINTS: '0' }));
    await time(TRACED, ALL_PASS, () => stage.verify([]));
    stage.write(EDITED, ORIGINAL.replace('<section>', `<section title="Round ${round}">`));
    await time(PLAIN, ALL_PASS, () => stage.playwright());
    await time(CHANGED, new RegExp(`^Green: 2 passed${SKIPS}`, 's'), () => stage.verify(['--changed']));
  }
  stage.write(EDITED, ORIGINAL.replace('a.cents - b.cents', 'b.cents - a.cents'));
  await time(PLAIN_RED, /1 failed/, () => stage.playwright());
  await time(CHANGED_RED, new RegExp(`^Not green: 1 failed${SKIPS}`, 's'), () => stage.verify(['--changed']));
  stage.write(EDITED, ORIGINAL);
  await stage.verify(['--changed']);

  const { trials, failed } = await tryFaults(stage, faults);
  console.log(`${await describeMachine()}. ${specs.length} specs, seed ${values.seed}.\n`);
  printTimes();
  printFaults(trials);
  const misses = trials.filter(({ missed }) => missed.length > 0);
  for (const { id, file, missed } of misses) console.log(`Fault ${id}, in ${file}, skipped ${missed.join(', ')}.`);
  console.log(`\n${failed.length} specs failed under the faults for which they were skipped. ${failed.join(', ')}`);
  if (!trials.some(({ reached }) => reached.length > 0))
    throw new Error('No spec reached a fault, so nothing is shown.');
  if (misses.length + failed.length > 0) process.exitCode = 1;
} finally {
  await stage.close();
}
