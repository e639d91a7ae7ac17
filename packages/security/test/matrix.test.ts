import { afterAll, expect, test } from 'vitest';
import { startMode } from './helpers.ts';
import { startOffice } from './office.ts';

const ORDER = { query: 'query One($id: ID!) { order(id: $id) { item street } }', variables: { id: 1 } };

/** Calls that leak while the office is open. */
const GUARDED = [
  'GET /api/orders/1',
  'GET /api/orders/1/label.pdf',
  'GET /api/receipt?order_id=1',
  'GET /api/users/1',
  'GET /api/payments',
  'GET /api/invoices/81',
  'GET /orders/1',
  'POST /api/getOrder',
  'POST /graphql order',
];
const HARMLESS = [
  '/app/orders/1',
  '/api/me',
  '/api/products',
  '/api/products/2',
  '/api/stores/1',
  '/api/posts/1',
  '/api/config',
  '/api/cart',
  '/api/cart/lines/1',
  '/api/boards',
  '/api/boards/7',
  '/api/documents/5',
  '/api/orders',
  '/orders',
];

const mode = await startMode(afterAll);

async function visit(settings, user = 'alice', app = {}) {
  const office = await startOffice(settings);
  await mode.aimAt(office.url, app);
  const page = mode.visitor();
  await page.signIn(user);
  return { office, page };
}

async function browse(page) {
  for (const path of [...HARMLESS, ...GUARDED.filter((call) => call.startsWith('GET')).map((call) => call.slice(4))])
    await page.get(path);
  await page.call('POST', '/api/getOrder', { id: 1 });
  await page.call('POST', '/graphql', { query: '{ orders { id } }' });
  await page.call('POST', '/graphql', ORDER);
}

async function matrix(input) {
  const text = await mode.ok('access_matrix', input);
  const flagged = (word) =>
    [...text.matchAll(new RegExp(`^${word} \\d+ (.*?): `, 'gm'))].map(([, call]) => call).sort();
  return { text, leaks: flagged('LEAK'), doubts: flagged('(?:review|unclear)') };
}

test.each([
  ['cookie', '403'],
  ['bearer', '404'],
  ['rotating cookie', 'login page'],
  ['bearer', 'error body'],
  ['cookie', 'redirect'],
])('with a %s and a %s for no, it flags each leak and nothing else', async (auth, refusal) => {
  const { office, page } = await visit({ auth, refusal, isOpen: true });
  await browse(page);
  const open = await matrix();
  expect([open.leaks, open.doubts]).toEqual([GUARDED.toSorted(), []]);
  expect(open.text).toContain("/api/invoices/81: bob and anyone signed out can read alice's data");
  office.isOpen = false;
  const closed = await matrix();
  expect([closed.leaks, closed.doubts]).toEqual([[], []]);
  expect(office.writes).toEqual([]);
});

test.each([true, false])('it knows whose session it is without seeing the sign-in (/me: %s)', async (hasMe) => {
  const office = await startOffice({ auth: 'bearer', hasMe });
  office.sessions.set('signed-in-before-the-mode', { id: 2, name: 'bob', email: 'bob@example.test' });
  await mode.aimAt(office.url);
  for (const path of ['/api/orders', '/api/orders/2'])
    await mode.visitor().get(path, { authorization: 'Bearer signed-in-before-the-mode' });
  expect((await matrix()).text).toContain('/api/orders/2 | 403 refused | 200 owner | 403 refused | protected');
});

test('someone without a saved sign-in is not taken for an account, and is not saved as green', async () => {
  const { page } = await visit({ isOpen: true }, 'carol', { accounts: ['alice'] });
  await page.get('/api/orders/3');
  const { text } = await matrix();
  expect(text).toContain("alice can read the browser's data");
  expect(text).toContain('Only alice has a saved sign-in');
  expect(await mode.fails('save_security_spec', { name: 'Orders' })).toContain('its owner has no saved sign-in');
});

test("when the browser tries someone else's id, the data is still its owner's", async () => {
  const { office, page } = await visit({ isOpen: true }, 'bob');
  await page.get('/api/orders/1');
  expect((await matrix()).text).toContain("bob can read alice's data");
  office.isOpen = false;
  expect((await matrix()).text).toContain('/api/orders/1 | 200 owner | 403 refused | 403 refused | protected');
});

test('an admin may see everything, and only an admin may use the staff calls', async () => {
  const accounts = ['admin', 'alice', 'bob'];
  const { office, page } = await visit({}, 'admin', { accounts });
  await page.get('/api/admin/stats');
  await page.signIn('alice');
  await page.get('/api/orders/1');
  expect((await matrix()).leaks).toEqual([]);
  mode.options.privileged = [];
  expect((await matrix()).leaks).toEqual(['GET /api/orders/1']);
  office.isOpen = true;
  mode.options.shared = ['GET /api/orders/:id'];
  expect((await matrix()).leaks).toEqual(['GET /api/admin/stats']);
});

test('calls that change data are replayed only on request, and a sign-out never', async () => {
  const { office, page } = await visit({ isOpen: true });
  for (const path of ['/api/products', '/api/orders', '/api/orders/1/cancel', '/logout']) await page.get(path);
  await page.call('PATCH', '/api/orders/1', { street: 'Elsewhere' });
  await page.call('POST', '/api/cart/lines/2');
  await page.call('POST', '/graphql', { query: 'mutation { cancelOrder(id: 1) { street } }' });
  office.writes.length = 0;
  expect((await matrix()).text).toMatch(/Not replayed.*cancel; .*PATCH.*cart\/lines.*cancelOrder/);
  expect(office.writes).toEqual([]);

  expect((await matrix({ ids: [await mode.idOf('PATCH')] })).text).toContain("bob can change alice's data");
  expect(office.writes).toEqual(['bob PATCH /api/orders/:id', 'undefined PATCH /api/orders/:id']);
  expect((await matrix({ writes: true })).leaks).toEqual([
    'GET /api/orders/1/cancel',
    'PATCH /api/orders/1',
    'POST /graphql cancelOrder',
  ]);
  expect(office.writes.join()).not.toMatch(/logout|alice/);
  office.isOpen = false;
  expect((await matrix({ writes: true })).leaks).toEqual([]);

  mode.app.replayable = [];
  office.writes.length = 0;
  expect(await mode.fails('replay_flow', { id: await mode.idOf('PATCH') })).toContain('allowReplay');
  expect(office.writes).toEqual([]);
});

test.each([
  ['DELETE', ''],
  ['POST', '/delete'],
])('by %s%s, a spec deletes only what it has made itself', async (method, ending) => {
  const { page } = await visit({ isOpen: true });
  const { id } = JSON.parse((await page.call('POST', '/api/orders', { item: 'Stapler' })).text);
  const setup = [await mode.idOf('POST /api/orders')];
  await page.get('/api/orders');
  await page.call(method, `/api/orders/${id}${ending}`);
  await expect.poll(() => mode.ok('list_flows')).toMatch(/delete .* \d+ B/i);
  const ids = [await mode.idOf('delete')];
  await matrix();
  expect((await matrix({ ids })).text).toContain('its owner has deleted it already');
  expect(await mode.fails('save_security_spec', { name: 'Orders', ids })).toContain('each run would delete');
  await mode.plugin.saveHandlers[0].handle({ payload: { name: 'Orders' } });
  await expect
    .poll(() => mode.events.findLast(({ type }) => type === 'security:matrix').payload.problem)
    .toMatch(/^Left out .*each run would delete/);
  expect(await mode.ok('save_security_spec', { name: 'Orders', ids, setup })).toContain('Only a run shows');
  expect(mode.specs.at(-1).source).toMatch(
    /orderId = idFrom\(await asAlice.own\('POST'.*`\/api\/orders\/\$\{orderId\}.*isRefusal\(await asBob.*asAlice.own/s,
  );
});
