import { afterAll, beforeEach, expect, test } from 'vitest';
import { accounts, startShop } from '../examples/shop/index.ts';

const shop = await startShop();
const address = { name: 'Alice Sample', street: '1 Sample Street', city: 'Leeds', country: 'United Kingdom' };
const reset = () => fetch(`${shop.url}/api/reset`, { method: 'POST' });

afterAll(() => shop.close());
beforeEach(async () => {
  shop.seed(null);
  await reset();
});

async function signIn(account) {
  const response = await fetch(`${shop.url}/api/session`, { method: 'POST', body: JSON.stringify(account) });
  const cookie = response.headers.get('set-cookie')?.split(';')[0] ?? '';
  return async (method, path, body) => {
    const reply = await fetch(`${shop.url}/api${path}`, { method, headers: { cookie }, body: JSON.stringify(body) });
    return reply.ok ? reply.json() : reply.status;
  };
}

async function buyMug(api) {
  await api('POST', '/cart/lines/mug');
  await api('PUT', '/cart/coupon', { code: ' welcome10 ' });
  return api('POST', '/orders', address);
}

test('an order totals the cart, the coupon and shipping, unless the bug is seeded', async () => {
  const alice = await signIn(accounts.alice);
  expect((await buyMug(alice)).total).toBe(2400 - 240 + 600);
  shop.seed('wrong-total');
  expect((await buyMug(alice)).total).toBe(2400 - 240 + 600 + 600);
});

test('an order is visible only to the account that placed it', async () => {
  const alice = await signIn(accounts.alice);
  const bob = await signIn(accounts.bob);
  const guest = await signIn({ ...accounts.alice, password: 'wrong' });
  const order = await buyMug(alice);
  expect(await alice('GET', `/orders/${order.number}`)).toEqual(order);
  expect(await bob('GET', `/orders/${order.number}`)).toBe(404);
  expect(await guest('GET', `/orders/${order.number}`)).toBe(401);
});

test('a reset empties carts and orders, and keeps people signed in', async () => {
  const alice = await signIn(accounts.alice);
  await buyMug(alice);
  await alice('POST', '/cart/lines/jug');
  await reset();
  expect(await alice('GET', '/orders')).toEqual([]);
  expect(await alice('GET', '/cart')).toMatchObject({ lines: [], total: 0 });
});
