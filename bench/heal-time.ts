import { execFile } from 'node:child_process';
import { once } from 'node:events';
import fs from 'node:fs';
import { createServer } from 'node:http';
import type { AddressInfo } from 'node:net';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { promisify } from 'node:util';
import { Client } from '@modelcontextprotocol/client';
import { StdioClientTransport } from '@modelcontextprotocol/client/stdio';
import { browser } from './connection.ts';
import { describeMachine, median } from './report.ts';

const ROUNDS = Number(process.argv[2] ?? 7);
const REPO = join(import.meta.dirname, '..');
const PLAYWRIGHT = join(REPO, 'node_modules/@playwright/test');
const RECORDED = ['__vibe_tests__/invite.spec.ts', '.hover/specs/invite.json'];

let caption = 'Invite';
const server = createServer((_, response) => {
  response.setHeader('content-type', 'text/html');
  response.end(`<!doctype html><h1>Team</h1>
    <form onsubmit="event.preventDefault(); note.textContent = who.value + ' is invited'">
      <label>Name <input name="who"></label><label><input type="checkbox"> Admin</label><button>${caption}</button>
    </form><p id="note" role="status"></p>`);
});
await once(server.listen(0, '127.0.0.1'), 'listening');
const baseURL = `http://127.0.0.1:${(server.address() as AddressInfo).port}`;

const cwd = fs.realpathSync(fs.mkdtempSync(join(tmpdir(), 'hover-bench-')));
const config = { testDir: '__vibe_tests__', use: { baseURL, launchOptions: { executablePath: browser } } };
fs.writeFileSync(join(cwd, 'package.json'), '{ "private": true, "type": "module" }\n');
fs.writeFileSync(join(cwd, 'playwright.config.ts'), `export default ${JSON.stringify(config)};\n`);
fs.mkdirSync(join(cwd, 'node_modules/@playwright'), { recursive: true });
fs.symlinkSync(PLAYWRIGHT, join(cwd, 'node_modules/@playwright/test'), 'junction');

const env = { ...process.env, HOVER_TARGET: baseURL, HOVER_BROWSER: browser, HOVER_HEADLESS: '1' };
const node = async (...args: string[]) => (await promisify(execFile)(process.execPath, args, { cwd, env })).stdout;
const client = new Client({ name: 'bench', version: '1' });

async function call(name: string, args: Record<string, unknown>): Promise<string> {
  const { content, isError } = await client.callTool({ name, arguments: args }, { timeout: 300_000 });
  if (isError) throw new Error(`${name} failed: ${JSON.stringify(content)}`);
  return JSON.stringify(content);
}

const SIDES = [
  { name: '`playwright test`', shows: 'Invite', says: '1 passed', run: () => node(join(PLAYWRIGHT, 'cli.js'), 'test') },
  { name: '`heal_spec`', shows: 'Add', says: 'with 1 repair', run: () => call('heal_spec', { slug: 'invite' }) },
  { name: '`hover heal`', shows: 'Add', says: 'with 1 repair', run: () => node(join(REPO, 'dist/hover.js'), 'heal') },
].map((side) => ({ ...side, times: [] as number[] }));

try {
  const args = [join(REPO, 'dist/hover-mcp.js')];
  await client.connect(new StdioClientTransport({ command: process.execPath, args, cwd, env }));
  await call('browser_navigate', { url: '/' });
  const steps = [
    { do: 'fill', on: 'textbox "Name"', value: 'Ada' },
    { do: 'check', on: 'checkbox "Admin"' },
    { do: 'click', on: 'button "Invite"' },
  ];
  await call('browser_act', { steps });
  await call('crystallize_spec', { name: 'invite' });
  const recorded = RECORDED.map((file) => [join(cwd, file), fs.readFileSync(join(cwd, file))] as const);

  // They take turns, so that a slow moment on the machine falls on all.
  for (let round = 0; round < ROUNDS; round++)
    for (const { name, shows, says, run, times } of SIDES) {
      for (const [file, content] of recorded) fs.writeFileSync(file, content);
      caption = shows;
      const started = performance.now();
      const output = await run();
      times.push(performance.now() - started);
      if (!output.includes(says)) throw new Error(`${name} did not do its work: ${output}`);
    }

  const plain = median(SIDES[0]?.times ?? []);
  console.log('| Run | ms | Ratio |\n| --- | --- | --- |');
  for (const { name, times } of SIDES)
    console.log(`| ${name} | ${median(times).toFixed(0)} | ${(median(times) / plain).toFixed(2)} |`);
  console.log(`\nMedians of ${ROUNDS} runs. ${await describeMachine()}`);
} finally {
  await client.close();
  server.close().closeAllConnections();
  fs.rmSync(cwd, { recursive: true, force: true, maxRetries: 3 });
}
