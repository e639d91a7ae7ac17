import { randomUUID } from 'node:crypto';
import { type Context, Hono } from 'hono';
import { deleteCookie, getCookie, setCookie } from 'hono/cookie';
import { HTTPException } from 'hono/http-exception';
import { z } from 'zod';
import { COUNTRIES, type Session } from '../model.ts';
import { Customer } from './customer.ts';
import { accounts, products } from './sample-data.ts';

/** A bug or a hole that a spec must catch, or a harmless change that it should be healed for. */
export type Change = 'wrong-total' | 'open-orders' | 'renamed-button';

type Account = (typeof accounts)[keyof typeof accounts];

const COOKIE = 'shop_session';
const filled = z.string().trim().min(1);
const address = z.object({ name: filled, street: filled, city: filled, country: z.enum(COUNTRIES) });

export function createApi(seededChange: () => Change | null) {
  const signedIn = new Map<string, Account>();
  const customers = new Map<Account, Customer>();

  const accountOf = (c: Context) => signedIn.get(getCookie(c, COOKIE) ?? '');

  function customerOf(account: Account | undefined): Customer {
    if (!account) throw new HTTPException(401, { message: 'Please sign in first.' });
    const customer = customers.get(account) ?? new Customer();
    customers.set(account, customer);
    return customer;
  }

  const sessionOf = (account: Account | undefined): Session => ({
    customer: account && { name: account.name, email: account.email },
    cart: (account ? customerOf(account) : new Customer()).cart,
    flags: { newCheckoutWording: seededChange() === 'renamed-button' },
  });

  function changeCart(c: Context, change: (customer: Customer) => void) {
    change(customerOf(accountOf(c)));
    return c.json(sessionOf(accountOf(c)));
  }

  const api = new Hono();

  api.get('/session', (c) => c.json(sessionOf(accountOf(c))));

  api.post('/session', async (c) => {
    const { email, password } = await bodyOf(c, z.object({ email: filled.toLowerCase(), password: z.string() }));
    const account = Object.values(accounts).find((known) => known.email === email && known.password === password);
    if (!account) throw new HTTPException(401, { message: 'That email and password do not match.' });
    const id = randomUUID();
    signedIn.set(id, account);
    setCookie(c, COOKIE, id, { httpOnly: true, sameSite: 'Lax' });
    return c.json(sessionOf(account));
  });

  api.delete('/session', (c) => {
    signedIn.delete(deleteCookie(c, COOKIE) ?? '');
    return c.json(sessionOf(undefined));
  });

  api.get('/products', (c) => {
    const query = c.req.query('q')?.trim().toLowerCase() ?? '';
    return c.json(products.filter(({ name, description }) => `${name} ${description}`.toLowerCase().includes(query)));
  });

  api.get('/cart', (c) => c.json(customerOf(accountOf(c)).cart));

  api.post('/cart/lines/:id', (c) => changeCart(c, (customer) => customer.add(c.req.param('id'))));

  api.put('/cart/lines/:id', async (c) => {
    const { quantity } = await bodyOf(c, z.object({ quantity: z.int().min(0) }));
    return changeCart(c, (customer) => customer.setQuantity(c.req.param('id'), quantity));
  });

  api.put('/cart/coupon', async (c) => {
    const { code } = await bodyOf(c, z.object({ code: z.string() }));
    return changeCart(c, (customer) => customer.applyCoupon(code));
  });

  api.get('/orders', (c) => c.json(customerOf(accountOf(c)).orders));

  api.post('/orders', async (c) => {
    const order = customerOf(accountOf(c)).placeOrder(await bodyOf(c, address));
    if (seededChange() === 'wrong-total') order.total += order.shipping;
    return c.json(order, 201);
  });

  api.get('/orders/:number', (c) => {
    const own = customerOf(accountOf(c)).orders;
    const readable = seededChange() === 'open-orders' ? [...customers.values()].flatMap(({ orders }) => orders) : own;
    const order = readable.find(({ number }) => number === c.req.param('number'));
    if (!order) throw new HTTPException(404, { message: 'You have no order with that number.' });
    return c.json(order);
  });

  // Sessions outlive a reset, so a stored sign-in stays good.
  api.post('/reset', (c) => {
    customers.clear();
    return c.body(null, 204);
  });

  api.all('*', (c) => c.text('No such route.', 404));

  return api;
}

async function bodyOf<Body>(c: Context, schema: z.ZodType<Body>): Promise<Body> {
  const parsed = schema.safeParse(await c.req.json().catch(() => undefined));
  if (!parsed.success) throw new HTTPException(400, { message: z.prettifyError(parsed.error) });
  return parsed.data;
}
