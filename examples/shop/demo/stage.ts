import fs from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { Client } from '@modelcontextprotocol/client';
import { StdioClientTransport } from '@modelcontextprotocol/client/stdio';
import { accounts, type Shop, startShop } from '../index.ts';
import { printCall, printReply } from './print.ts';

export interface Reply {
  text: string;
  isError: boolean;
}

/** What every act works with: the shop, and `hover-mcp` running in a throwaway project. */
export interface Stage {
  shop: Shop;
  read(file: string): string;
  /** Calls a tool and prints both sides. */
  attempt(tool: string, args: Record<string, unknown>): Promise<Reply>;
  /** The same, for a call that has to succeed. */
  call(tool: string, args: Record<string, unknown>): Promise<string>;
}

const repoRoot = join(import.meta.dirname, '../../..');
// Saving a spec replays it, which on a slow machine outlasts the client's default of a minute.
const CALL_TIMEOUT_MS = 180_000;

export async function withStage(play: (stage: Stage) => Promise<void>) {
  const shop = await startShop();
  const project = fs.realpathSync(fs.mkdtempSync(join(tmpdir(), 'hover-demo-')));
  const client = new Client({ name: 'hoverweave-demo', version: '1' });
  const interrupted = new AbortController();
  for (const signal of ['SIGINT', 'SIGTERM']) process.once(signal, () => interrupted.abort(new Error('Interrupted.')));

  async function attempt(tool: string, args: Record<string, unknown>) {
    printCall(tool, args);
    const options = { timeout: CALL_TIMEOUT_MS, signal: interrupted.signal };
    const { content, isError = false } = await client.callTool({ name: tool, arguments: args }, options);
    const text = content.map((part) => (part.type === 'text' ? part.text : '')).join('\n');
    printReply(text);
    return { text, isError };
  }

  try {
    fillProject(project);
    await client.connect(serverFor(project, shop));
    await play({
      shop,
      read: (file) => fs.readFileSync(join(project, file), 'utf8'),
      attempt,
      async call(tool, args) {
        const { text, isError } = await attempt(tool, args);
        if (isError) throw new Error(`${tool} failed. Its reply is above.`);
        return text;
      },
    });
  } finally {
    await client.close();
    await shop.close();
    fs.rmSync(project, { recursive: true, force: true, maxRetries: 3 });
  }
}

function fillProject(project: string) {
  fs.writeFileSync(join(project, 'package.json'), '{ "private": true, "type": "module" }\n');
  fs.writeFileSync(join(project, 'hover.config.mjs'), "export default { reset: '/api/reset' };\n");
  fs.mkdirSync(join(project, 'node_modules'));
  fs.symlinkSync(join(repoRoot, 'node_modules/@playwright'), join(project, 'node_modules/@playwright'), 'junction');
}

function serverFor(project: string, shop: Shop) {
  return new StdioClientTransport({
    command: process.execPath,
    args: [join(repoRoot, 'dist/hover-mcp.js')],
    cwd: project,
    env: {
      ...process.env,
      HOVER_TARGET: shop.url,
      HOVER_ALICE_USER: accounts.alice.email,
      HOVER_ALICE_PASS: accounts.alice.password,
    },
  });
}
