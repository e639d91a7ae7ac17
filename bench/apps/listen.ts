import { once } from 'node:events';
import { createServer } from 'node:http';
import type { AddressInfo } from 'node:net';
import { getRequestListener } from '@hono/node-server';
import type { Hono } from 'hono';
import type { Server } from '../heal/types.ts';

export async function listen(app: Hono): Promise<Server> {
  app.get('/favicon.ico', (c) => c.body(null, 204));
  const server = createServer(getRequestListener(app.fetch));
  await once(server.listen(0, '127.0.0.1'), 'listening');
  return {
    url: `http://127.0.0.1:${(server.address() as AddressInfo).port}`,
    close: async () => server.close().closeAllConnections(),
  };
}
