// What five installed plugins cost, side by side with none. Argument: rounds.
import { execFileSync } from 'node:child_process';
import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { loadavg, tmpdir } from 'node:os';
import { join } from 'node:path';
import { getDefaultEnvironment } from '@modelcontextprotocol/client/stdio';
import { connectMcp } from './connection.ts';
import { describeMachine, median } from './report.ts';

const PLUGINS = 5;
const CALLS_PER_ROUND = 200;
const rounds = Number(process.argv[2] ?? 15);
const weavetab = join(import.meta.dirname, '../dist/weavetab.js');
const scratch = mkdtempSync(join(tmpdir(), 'hover-bench-'));
const homes = { bare: join(scratch, 'bare'), hooked: join(scratch, 'hooked') };
const sides = ['bare', 'hooked'] as const;
// What an MCP client passes on, as in the other benchmarks. NODE_EXTRA_CA_CERTS, for one, slows every start of Node.
const envFor = (home: string) => ({ ...getDefaultEnvironment(), WEAVETAB_HOME: home });

/** Each has a tool, a before-hook and an after-hook, so a call makes ten trips to other processes. */
function install(name: string): void {
  const folder = join(scratch, name);
  const permissions = ['tools.add', 'hooks.onBeforeAction', 'hooks.onAfterAction'];
  mkdirSync(folder);
  writeFileSync(
    join(folder, 'weavetab.json'),
    JSON.stringify({ name, version: '1.0.0', entry: 'index.mjs', permissions }),
  );
  writeFileSync(
    join(folder, 'index.mjs'),
    `let seen = 0;
    export default { name: '${name}', tools: [{ name: '${name}', description: '', requiresSession: false, handler: () => seen }],
      beforeToolCall() { seen++; }, afterToolCall() { seen++; } };`,
  );
  execFileSync(process.execPath, [weavetab, 'plugin', 'add', folder, '--yes'], { env: envFor(homes.hooked) });
}

const start = (home: string) => connectMcp({ args: [weavetab], cwd: scratch, env: envFor(home) });

async function timed<T>(times: number[], work: () => Promise<T>): Promise<T> {
  const started = performance.now();
  const result = await work();
  times.push(performance.now() - started);
  return result;
}

const listing = { bare: [] as number[], hooked: [] as number[] };
const calling = { bare: [] as number[], hooked: [] as number[] };
const load = loadavg()[0]?.toFixed(1);
try {
  writeFileSync(join(scratch, 'package.json'), '{ "private": true }\n');
  for (let index = 1; index <= PLUGINS; index++) install(`plugin${index}`);
  // The sides take turns, so that a slow moment on the machine falls on both.
  for (let round = 0; round < rounds; round++)
    for (const side of sides) await (await timed(listing[side], () => start(homes[side]))).close();

  const clients = { bare: await start(homes.bare), hooked: await start(homes.hooked) };
  // The cheapest built-in call, so that the plugins' share is not lost in a browser's noise.
  for (let count = 0; count < rounds * CALLS_PER_ROUND; count++)
    for (const side of sides)
      await timed(calling[side], () => clients[side].call('browser_inspect', { what: 'recording' }));
  const seen = await clients.hooked.call(`plugin${PLUGINS}`);
  await Promise.all(sides.map((side) => clients[side].close()));
  if (Number(seen) !== 2 * calling.hooked.length + 1) throw new Error(`The hooks did not see every call: ${seen}`);
} finally {
  rmSync(scratch, { recursive: true, force: true, maxRetries: 3 });
}

const [listBare = 0, listHooked = 0] = sides.map((side) => median(listing[side]));
const [callBare = 0, callHooked = 0] = sides.map((side) => median(calling[side]));
console.log(`| Median | No plugins | ${PLUGINS} plugins | Difference |
| --- | --- | --- | --- |
| Start to \`tools/list\` (${rounds} starts) | ${listBare.toFixed(0)} ms | ${listHooked.toFixed(0)} ms | ${(listHooked / listBare).toFixed(2)} times |
| One call (${calling.bare.length} calls) | ${callBare.toFixed(2)} ms | ${callHooked.toFixed(2)} ms | +${(callHooked - callBare).toFixed(2)} ms |

${await describeMachine()}. Load average before the run: ${load}.`);
