import { join } from 'node:path';
import { Client } from '@modelcontextprotocol/client';
import { StdioClientTransport } from '@modelcontextprotocol/client/stdio';
import { onTestFinished } from 'vitest';
import { repoRoot } from './project.ts';

const BUILT_SERVER = { command: process.execPath, args: [join(repoRoot, 'dist/hover-mcp.js')] };

/** Starts `hover-mcp` in a folder and connects a real MCP client to it until the test ends. */
export async function connect(cwd, env = {}, { command, args } = BUILT_SERVER, atEnd = onTestFinished) {
  const transport = new StdioClientTransport({
    command,
    args,
    cwd,
    env: { ...process.env, HOVER_HEADLESS: '1', ...env },
  });
  const client = new Client({ name: 'test', version: '1' });
  await client.connect(transport);
  atEnd(() => client.close());

  async function call(name, args = {}, options = {}) {
    const result = await client.callTool({ name, arguments: args }, { timeout: 110_000, ...options });
    const text = result.content.map((part) => part.text ?? '').join('\n');
    return { text, isError: result.isError === true, content: result.content };
  }
  const expecting = (isError) => async (name, args) => {
    const reply = await call(name, args);
    if (reply.isError !== isError) throw new Error(`${name} ${isError ? 'did not fail' : 'failed'}:\n${reply.text}`);
    return reply.text;
  };
  return { client, pid: transport.pid, call, ok: expecting(false), fails: expecting(true) };
}
