import { randomBytes, timingSafeEqual } from 'node:crypto';
import { once } from 'node:events';
import { createServer, type IncomingMessage } from 'node:http';
import type { AddressInfo } from 'node:net';
import { json } from 'node:stream/consumers';
import { messageOf } from 'hoverweave/plugin-kit';
import { z } from 'zod';
import type { Audit } from '../audit.ts';
import { hiderFor } from '../flows/masking.ts';
import { TOOLS, type ToolName } from './definitions.ts';
import { HANDLERS } from './handlers.ts';

const LARGEST_CALL = 4 * 1024 * 1024;

/** Serves the tools to the MCP server's process. Only masked text leaves by it. */
export async function startControl(audit: Audit) {
  const token = randomBytes(32).toString('base64url');
  const expected = Buffer.from(`Bearer ${token}`);
  const isAllowed = ({ headers }: IncomingMessage) => {
    const given = Buffer.from(headers.authorization ?? '');
    return !headers.origin && given.length === expected.length && timingSafeEqual(given, expected);
  };

  async function run(name: ToolName, request: IncomingMessage, signal: AbortSignal): Promise<string> {
    const input = TOOLS[name].input.safeParse(await json(request));
    if (!input.success) throw new Error(z.prettifyError(input.error));
    return HANDLERS[name](audit, input.data as never, signal);
  }

  const server = createServer(async (request, response) => {
    const name = request.url?.slice(1) ?? '';
    if (!isAllowed(request)) return response.writeHead(401).end('This needs the token of the security mode.');
    if (request.method !== 'POST' || !Object.hasOwn(TOOLS, name))
      return response.writeHead(404).end('There is no such tool.');
    if (!(Number(request.headers['content-length']) <= LARGEST_CALL))
      return response.writeHead(413).end('A call may be at most 4 MB.');
    const cancelling = new AbortController();
    response.on('close', () => cancelling.abort());
    const [status, text] = await run(name as ToolName, request, cancelling.signal).then(
      (reply) => [200, reply] as const,
      (error) => [400, hiderFor(audit.flows)(messageOf(error))] as const,
    );
    const masked = await audit.ctx.mask(text).catch((error) => void response.writeHead(500).end(messageOf(error)));
    if (masked !== undefined) response.writeHead(status, { 'content-type': 'text/plain; charset=utf-8' }).end(masked);
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  return {
    url: `http://127.0.0.1:${(server.address() as AddressInfo).port}`,
    token,
    async stop() {
      server.close().closeAllConnections();
      await once(server, 'close');
    },
  };
}
