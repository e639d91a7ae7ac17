import { Hono } from 'hono';
import { type Change, createApi } from './server/api.ts';
import { type Listening, listen, type Tls } from './server/listen.ts';
import { createPages } from './server/pages.ts';

export { accounts } from './server/sample-data.ts';

export interface Shop extends Listening {
  /**
   * `wrong-total` charges shipping twice, `open-orders` lets one customer read another's order, `renamed-button`
   * rewords "Place order", and `null` undoes any of them.
   */
  seed(change: Change | null): void;
}

/** Starts the example shop on a free loopback port, over HTTPS if it is given a key and a certificate. */
export async function startShop(tls?: Tls): Promise<Shop> {
  let seeded: Change | null = null;
  const api = createApi(() => seeded);
  const app = new Hono().route('/api', api).route('/', await createPages());

  return {
    ...(await listen(app, tls)),
    seed(change) {
      seeded = change;
    },
  };
}
