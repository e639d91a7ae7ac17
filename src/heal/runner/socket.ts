import { once } from 'node:events';
import { createServer, request } from 'node:http';
import { basename, join } from 'node:path';
import { buffer } from 'node:stream/consumers';
import { deserialize, serialize } from 'node:v8';
import type { Guide } from './protocol.ts';

type Call = [method: keyof Guide, args: unknown[]];

/** Serves a guide on a socket in a private folder. Messages are structured clones, which carry regular expressions. */
export async function serveGuide(guide: Guide, folder: string): Promise<{ path: string; close(): void }> {
  const path = process.platform === 'win32' ? `\\\\.\\pipe\\${basename(folder)}` : join(folder, 'guide');
  const server = createServer({ requestTimeout: 0 }, async (incoming, response) => {
    try {
      const [method, args]: Call = deserialize(await buffer(incoming));
      response.end(serialize(await Reflect.apply(guide[method], guide, args)));
    } catch {
      response.destroy();
    }
  });
  await once(server.listen(path), 'listening');
  return { path, close: () => server.close().closeAllConnections() };
}

export function guideAt(socketPath: string): Guide {
  const ask = async (...call: Call) => {
    const [response] = await once(request({ socketPath, method: 'POST' }).end(serialize(call)), 'response');
    return deserialize(await buffer(response));
  };
  return new Proxy({} as Guide, {
    get:
      (_, method: keyof Guide) =>
      (...args: unknown[]) =>
        ask(method, args),
  });
}
