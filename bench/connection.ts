import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { Client } from '@modelcontextprotocol/client';
import { StdioClientTransport } from '@modelcontextprotocol/client/stdio';
import { chromium } from 'playwright-core';
import { findBrowser } from '../src/project/browser-path.ts';
import type { Peer } from './types.ts';

export const browser = findBrowser() ?? chromium.executablePath();

/** Runs the peer's server in an empty project of its own for as long as `work` takes. */
export async function withServer<Result>(peer: Peer, appUrl: string, work: (client: Client) => Promise<Result>) {
  const cwd = mkdtempSync(join(tmpdir(), 'hover-bench-'));
  writeFileSync(join(cwd, 'package.json'), '{ "private": true }\n');
  const client = new Client({ name: 'bench', version: '1' });
  try {
    const launch = peer.launch({ browser, appUrl });
    await client.connect(new StdioClientTransport({ command: process.execPath, cwd, ...launch }));
    return await work(client);
  } finally {
    await client.close();
    rmSync(cwd, { recursive: true, force: true, maxRetries: 3 });
  }
}
