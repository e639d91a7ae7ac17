import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { mkdtempSync, rmSync } from 'node:fs';
import { type AddressInfo, createServer } from 'node:net';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { setTimeout as delay } from 'node:timers/promises';
import type { Server } from '../types.ts';

const LONGEST_START = 180_000;

export function installed(...path: string[]): string {
  return join(import.meta.dirname, '../node_modules', ...path);
}

async function freePort(): Promise<number> {
  const probe = createServer().listen(0, '127.0.0.1');
  await once(probe, 'listening');
  const { port } = probe.address() as AddressInfo;
  await once(probe.close(), 'close');
  return port;
}

/** Runs an app under Node, with an empty folder as its home. `prepare` fills that and gives Node's arguments. */
export async function serve(prepare: (folder: string, port: number) => string[]): Promise<Server> {
  const folder = mkdtempSync(join(tmpdir(), 'hover-heal-app-'));
  const port = await freePort();
  const args = prepare(folder, port);
  const env = { HOME: folder, USERPROFILE: folder };
  const child = spawn(process.execPath, args, { cwd: folder, env, stdio: ['ignore', 'ignore', 'inherit'] });
  const exited = once(child, 'exit');
  const url = `http://127.0.0.1:${port}`;
  const close = async () => {
    child.kill();
    await exited;
    rmSync(folder, { recursive: true, force: true, maxRetries: 3 });
  };

  for (const deadline = Date.now() + LONGEST_START; child.exitCode === null && Date.now() < deadline; await delay(200))
    if ((await fetch(url).catch(() => undefined))?.ok) return { url, close };
  await close();
  throw new Error(`${args[0]} did not start.`);
}
