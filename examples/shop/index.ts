import { once } from 'node:events';
import { createServer } from 'node:http';
import type { AddressInfo } from 'node:net';
import { getRequestListener } from '@hono/node-server';
import { Hono } from 'hono';
import { type Change, createApi } from './server/api.ts';
import { createPages } from './server/pages.ts';

export { accounts } from './server/sample-data.ts';

export interface Shop {
  url: string;
  close(): Promise<void>;
  /** `wrong-total` charges shipping twice, `renamed-button` rewords "Place order", and `null` undoes either. */
  seed(change: Change | null): void;
}

/** Starts the example shop on a free loopback port. */
export async function startShop(): Promise<Shop> {
  let seeded: Change | null = null;
  const api = createApi(() => seeded);
  const app = new Hono().route('/api', api).route('/', await createPages());
  const server = createServer(getRequestListener(app.fetch, { overrideGlobalObjects: false }));
  await once(server.listen(0, '127.0.0.1'), 'listening');

  return {
    url: `http://127.0.0.1:${(server.address() as AddressInfo).port}`,
    async close() {
      server.close().closeAllConnections();
      await once(server, 'close');
    },
    seed(change) {
      seeded = change;
    },
  };
}
