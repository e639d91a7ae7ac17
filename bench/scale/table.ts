import { median, whole } from '../report.ts';
import type { Part } from './types.ts';

/** Runs a part at its usual size and at ten times that. A label that is timed more than once gets the median. */
export async function tableOf({ unit, usual, run }: Part): Promise<string> {
  const rows = new Map<string, number[][]>();
  const sizes = [usual, usual * 10];
  for (const [column, size] of sizes.entries())
    await run(size, async (label, shows, work, rounds = 1) => {
      const row = rows.get(label) ?? sizes.map((): number[] => []);
      rows.set(label, row);
      for (let round = 0; round < rounds; round++) {
        const started = performance.now();
        const text = await work(round);
        const ms = performance.now() - started;
        if (!shows.test(text)) throw new Error(`${label} did not do its work: ${text}`);
        row[column]?.push(ms);
        console.error(`${size} ${unit}, ${label}: ${whole(ms)} ms`);
      }
    });
  const head = ['ms', ...sizes.map((size) => `${whole(size)} ${unit}`)];
  const body = [...rows].map(([label, row]) => [label, ...row.map((times) => whole(median(times)))]);
  return [head, ['---', '---:', '---:'], ...body].map((cells) => `| ${cells.join(' | ')} |`).join('\n');
}
