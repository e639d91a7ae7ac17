import { Argument, program } from 'commander';
import { describeMachine, median, whole } from '../report.ts';
import { flow } from './flow.ts';
import { memoryOverCalls } from './memory.ts';
import { page } from './page.ts';
import { suite } from './suite.ts';
import type { Part } from './types.ts';

const PARTS = { page, flow, suite };
const NAMES = [...Object.keys(PARTS), 'memory'];

async function tableOf({ unit, usual, run }: Part): Promise<string> {
  const rows = new Map<string, string[]>();
  const sizes = [usual, usual * 10];
  for (const size of sizes)
    await run(size, async (label, shows, work, rounds = 1) => {
      const times: number[] = [];
      for (let round = 0; round < rounds; round++) {
        const started = performance.now();
        const text = await work(round);
        times.push(performance.now() - started);
        if (!shows.test(text)) throw new Error(`${label} did not do its work: ${text}`);
      }
      console.error(`${size} ${unit}, ${label}: ${whole(median(times))} ms`);
      rows.set(label, [...(rows.get(label) ?? []), whole(median(times))]);
    });
  const head = ['ms', ...sizes.map((size) => `${whole(size)} ${unit}`)];
  return [head, ['---', '---:', '---:'], ...[...rows].map((row) => row.flat())]
    .map((cells) => `| ${cells.join(' | ')} |`)
    .join('\n');
}

const [wanted] = program
  .name('npm run bench:scale --')
  .addArgument(new Argument('[parts...]').choices(NAMES).default(NAMES))
  .parse().processedArgs as [string[]];

for (const [name, part] of Object.entries(PARTS)) if (wanted.includes(name)) console.log(`${await tableOf(part)}\n`);
if (wanted.includes('memory'))
  console.log(`Resident MB after each 400 calls: ${(await memoryOverCalls()).join(', ')}.\n`);
console.log(`${await describeMachine()}.`);
