// What the security mode's proxy adds to a small local request, and the memory that it holds under load.
// Each of the three parts has its own process.
import { fork } from 'node:child_process';
import { once } from 'node:events';
import fs from 'node:fs';
import { Agent, createServer, type IncomingMessage, request } from 'node:http';
import type { AddressInfo } from 'node:net';
import os from 'node:os';
import { join } from 'node:path';
import { text } from 'node:stream/consumers';
import { fileURLToPath, pathToFileURL } from 'node:url';
import { megabytesUsed } from './memory-used.ts';

const JITI = join(import.meta.dirname, '../node_modules/jiti/lib/jiti-cli.mjs');
const WARM_UP = 500;
const ROUNDS = 2000;
const FLOWS = 10_000;
const DOWNLOAD_MEGABYTES = 200;
const MOST_MEGABYTES = 70;
const LARGE_ANSWER = JSON.stringify({ text: 'b'.repeat(12_000) });
const ANSWER = JSON.stringify({
  items: Array.from({ length: 20 }, (_, id) => ({ id, name: `Item ${id}`, price: 1200 })),
});

async function serveApp(): Promise<void> {
  const megabyte = Buffer.alloc(2 ** 20, 'a');
  const server = createServer(async ({ url = '' }, response) => {
    if (url !== '/download')
      return response
        .writeHead(200, { 'content-type': 'application/json' })
        .end(url.includes('poll') ? LARGE_ANSWER : ANSWER);
    for (let sent = 0; sent < DOWNLOAD_MEGABYTES; sent++) if (!response.write(megabyte)) await once(response, 'drain');
    response.end();
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  process.send?.((server.address() as AddressInfo).port);
}

async function serveProxy(url: string, devRoot: string): Promise<void> {
  const { default: security } = await import(
    pathToFileURL(join(import.meta.dirname, '../packages/security/dist/index.js')).href
  );
  process.on('message', (asked) => process.send?.(asked === 'memory' ? megabytesUsed() : process.cpuUsage()));
  await security().hooks['hover:mode:activate']({
    devRoot,
    app: async () => ({ url, origins: [], accounts: [], replayable: [], ignoreHTTPSErrors: false }),
    mask: async (words: string) => words,
    broadcast: JSON.stringify,
    setMcpServerEnv() {},
    setChromeProxy: ({ port }: { port: number }) => process.send?.(port),
  });
}

async function start(...args: string[]) {
  const child = fork(JITI, [fileURLToPath(import.meta.url), ...args]).on('exit', (code) => code && process.exit(code));
  const [port] = await once(child, 'message');
  return { child, port: port as number };
}

async function measure(): Promise<void> {
  const folder = fs.mkdtempSync(join(os.tmpdir(), 'hover-bench-'));
  const app = await start('app');
  const host = `127.0.0.1:${app.port}`;
  const proxy = await start('proxy', `http://${host}`, folder);
  const agent = new Agent({ keepAlive: true });
  async function get(port: number, path: string): Promise<IncomingMessage> {
    const headers = { host, cookie: 'session=0123456789abcdef0123456789abcdef' };
    const [response] = await once(request({ host: '127.0.0.1', port, path, headers, agent }).end(), 'response');
    return response;
  }
  async function time(port: number, path: string): Promise<number> {
    const started = performance.now();
    if ((await text(await get(port, path))) !== ANSWER) throw new Error('The answer was changed on its way.');
    return performance.now() - started;
  }
  // Unlike the waiting times, this hardly depends on what else the machine is doing.
  async function processorTime(): Promise<number> {
    proxy.child.send('usage');
    const [{ user, system }] = await once(proxy.child, 'message');
    return (user + system) / 1000;
  }
  async function memory(): Promise<number> {
    proxy.child.send('memory');
    return (await once(proxy.child, 'message'))[0];
  }
  async function growthUnderLoad(start: number): Promise<{ download: number; flows: number }> {
    let [size, peak] = [0, 0];
    for await (const chunk of await get(proxy.port, `http://${host}/download`)) {
      if (size >> 25 !== (size + chunk.length) >> 25) peak = Math.max(peak, await memory());
      size += chunk.length;
    }
    if (size !== DOWNLOAD_MEGABYTES * 2 ** 20) throw new Error('The download was cut short.');
    const numbers = Array.from({ length: FLOWS }).keys();
    const poll = async () => {
      for (const number of numbers) await text(await get(proxy.port, `http://${host}/api/poll/${number}`));
    };
    await Promise.all(Array.from({ length: 6 }, poll));
    return { download: peak - start, flows: (await memory()) - start };
  }
  const atStart = await memory();
  let growth: { download: number; flows: number };
  let spent = 0;
  const direct: number[] = [];
  const proxied: number[] = [];
  try {
    for (let round = -WARM_UP; round < ROUNDS; round++) {
      if (round === 0) spent = -(await processorTime());
      const path = `/api/items?page=${round}`;
      const pair = [await time(app.port, path), await time(proxy.port, `http://${host}${path}`)] as const;
      if (round < 0) continue;
      direct.push(pair[0]);
      proxied.push(pair[1]);
    }
    spent += await processorTime();
    growth = await growthUnderLoad(atStart);
  } finally {
    agent.destroy();
    for (const { child } of [app, proxy]) child.kill();
    fs.rmSync(folder, { recursive: true, force: true });
  }
  const at = (times: number[], share: number) => times.toSorted((a, b) => a - b)[Math.floor(times.length * share)] ?? 0;
  const row = (share: number) => {
    const [plain, via] = [at(direct, share), at(proxied, share)];
    return {
      'direct, ms': +plain.toFixed(2),
      'by the proxy, ms': +via.toFixed(2),
      'added, ms': +(via - plain).toFixed(2),
    };
  };
  console.table({ median: row(0.5), '95th percentile': row(0.95) });
  console.log(`The proxy's processor time for each request: ${(spent / ROUNDS).toFixed(2)} ms.`);
  console.log(
    `Its memory had grown by ${growth.download.toFixed(0)} MB during a ${DOWNLOAD_MEGABYTES} MB download, and by ${growth.flows.toFixed(0)} MB after ${FLOWS} more flows of 12 kB.`,
  );
  if (Math.max(growth.download, growth.flows) > MOST_MEGABYTES) {
    console.error(`That is over the limit of ${MOST_MEGABYTES} MB.`);
    process.exitCode = 1;
  }
  console.log(
    `${ROUNDS} requests each. ${os.availableParallelism()} cores, load ${os.loadavg()[0]?.toFixed(1)}, Node ${process.version}.`,
  );
}

const [part, url = '', folder = ''] = process.argv.slice(2);
if (part) process.on('disconnect', () => process.exit(0));
await (part === 'app' ? serveApp() : part === 'proxy' ? serveProxy(url, folder) : measure());
