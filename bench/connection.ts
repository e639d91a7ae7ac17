import { Client } from '@modelcontextprotocol/client';
import { StdioClientTransport } from '@modelcontextprotocol/client/stdio';
import { chromium } from 'playwright-core';
import { findBrowser } from '../src/project/browser-path.ts';
import type { Connection } from './types.ts';

// The peers' folder has a Playwright of another version.
export { chromium, type Page } from 'playwright-core';

export const browser = findBrowser() ?? chromium.executablePath();
export const isRoot = process.getuid?.() === 0;

/** Starts an MCP server under Node, and lists its tools. */
export async function connectMcp(launch: {
  args: string[];
  cwd: string;
  env?: Record<string, string>;
}): Promise<Connection & { pid: number | null }> {
  const client = new Client({ name: 'bench', version: '1' });
  const transport = new StdioClientTransport({ command: process.execPath, stderr: 'ignore', ...launch });
  await client.connect(transport);
  const { tools } = await client.listTools();
  return {
    pid: transport.pid,
    definitions: JSON.stringify(
      tools.map(({ name, description, inputSchema }) => ({ name, description, inputSchema })),
    ),
    async call(tool, args = {}) {
      const result = await client.callTool({ name: tool, arguments: args }, { timeout: 300_000 });
      const reply = result.content.map((part) => (part.type === 'text' ? part.text : '')).join('\n');
      if (result.isError) throw new Error(`${tool} failed:\n${reply}`);
      return reply;
    },
    close: () => client.close(),
  };
}
