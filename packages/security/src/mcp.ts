// The MCP server. It holds nothing itself, and passes each call to the mode, which runs in Hoverweave's process.
import { once } from 'node:events';
import { type IncomingMessage, request } from 'node:http';
import { text } from 'node:stream/consumers';
import { McpServer } from '@modelcontextprotocol/server';
import { serveStdio } from '@modelcontextprotocol/server/stdio';
import { NAME } from './protocol.ts';
import { TOOLS } from './tools/definitions.ts';

const { HOVER_SECURITY_API: api, HOVER_SECURITY_API_TOKEN: token } = process.env;
if (!api || !token) {
  console.error(
    'HOVER_SECURITY_API and HOVER_SECURITY_API_TOKEN are not set. Hoverweave starts this server in the security mode.',
  );
  process.exit(1);
}

/** Not `fetch`, which gives up on an answer after five minutes. */
async function call(name: string, input: unknown, signal: AbortSignal) {
  const sending = request(`${api}/${name}`, {
    method: 'POST',
    headers: { authorization: `Bearer ${token}` },
    agent: false,
    signal,
  });
  const [response] = (await once(sending.end(JSON.stringify(input)), 'response')) as [IncomingMessage];
  return { content: [{ type: 'text' as const, text: await text(response) }], isError: response.statusCode !== 200 };
}

process.stdin.on('close', () => process.exit(0));
serveStdio(() => {
  const server = new McpServer({ name: NAME, version: '1' });
  for (const [name, { description, readOnly, input }] of Object.entries(TOOLS)) {
    const tool = { description, inputSchema: input, annotations: { readOnlyHint: readOnly } };
    server.registerTool(name, tool, (args: unknown, { mcpReq }: { mcpReq: { signal: AbortSignal } }) =>
      call(name, args, mcpReq.signal),
    );
  }
  return server;
});
