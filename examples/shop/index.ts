import { Hono } from 'hono';
import { type Change, createApi } from './server/api.ts';
import { type Listening, listen } from './server/listen.ts';
import { createPages } from './server/pages.ts';

export { accounts } from './server/sample-data.ts';

export interface Shop extends Listening {
  /** `wrong-total` charges shipping twice, `renamed-button` rewords "Place order", and `null` undoes either. */
  seed(change: Change | null): void;
}

/** Starts the example shop on a free loopback port. */
export async function startShop(): Promise<Shop> {
  let seeded: Change | null = null;
  const api = createApi(() => seeded);
  const app = new Hono().route('/api', api).route('/', await createPages());

  return {
    ...(await listen(app)),
    seed(change) {
      seeded = change;
    },
  };
}
