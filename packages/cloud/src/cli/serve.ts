import { once } from 'node:events';
import { createServer } from 'node:http';
import type { AddressInfo } from 'node:net';
import { getRequestListener } from '@hono/node-server';
import { HoverError, messageOf } from 'hoverweave/cloud';
import { createApp } from '../http/app.ts';
import { describeDatabase, openDatabase } from '../store/database.ts';

const GRACE_MS = 10_000;

interface ServeFlags {
  data: string;
  port: number;
  host: string;
  pushesPerMinute: number;
}

export async function serve({ data, port, host, pushesPerMinute }: ServeFlags): Promise<void> {
  // Node would take an empty host, as from an unset variable, to mean every interface.
  if (host.trim() === '') throw new HoverError('--host is empty. Name an address, or leave the option out.');
  const db = await openDatabase(data, { create: true });
  const server = createServer(getRequestListener(createApp(db, { pushesPerMinute }).fetch));
  try {
    await once(server.listen(port, host), 'listening');
  } catch (error) {
    await db.destroy();
    throw new HoverError(`Could not listen: ${messageOf(error)}. Choose another --port or --host.`);
  }
  for (const signal of ['SIGINT', 'SIGTERM']) {
    process.once(signal, () => {
      server.close(() => db.destroy());
      setTimeout(() => server.closeAllConnections(), GRACE_MS).unref();
    });
  }
  const bound = server.address() as AddressInfo;
  const address = bound.family === 'IPv6' ? `[${bound.address}]` : bound.address;
  console.log(`Listening on http://${address}:${bound.port} with ${describeDatabase(data)}`);
}
