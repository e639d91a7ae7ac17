import { randomUUID } from 'node:crypto';
import { createServer } from 'node:http';
import { text } from 'node:stream/consumers';
import { listen } from '../../../test/helpers/processes.ts';

const USERS = ['alice', 'bob', 'carol', 'admin'].map((name, index) => ({
  id: index + 1,
  name,
  email: `${name}@example.test`,
}));
const PRODUCTS = [
  { id: 1, name: 'Stapler', price: 900 },
  { id: 2, name: 'Desk lamp', price: 3400 },
];

const layout = (user, main) =>
  `<!doctype html><title>Office</title><nav><a href="/">Office supplies for teams</a> ${user ? `<span>${user.email}</span>` : ''}</nav>${main}<footer>Questions? Write to us any time.</footer>`;
const SIGN_IN_FORM =
  '<h1>Sign in</h1><form><label>User <input name="user"></label><input type="password" name="password"></form>';

/** Keeps its token in `sessionStorage`, and sends it only from its orders page. */
const PAGE = `<!doctype html><title>Office</title><h1>Office</h1><input aria-label="User"><button>Enter</button><p role="status"></p><script>
const post = (path, body) => fetch(path, { method: 'POST', body: JSON.stringify(body),
  headers: { 'content-type': 'application/json', ...(sessionStorage.token && { authorization: 'Bearer ' + sessionStorage.token }) } }).then((r) => r.json());
const say = (words) => document.querySelector('p').textContent = words;
document.querySelector('button').onclick = async () => {
  const user = document.querySelector('input').value;
  sessionStorage.token = (await post('/api/login', { user, password: user + '-sample-pass' })).token;
  say('Welcome');
};
if (location.pathname === '/app/orders') post('/graphql', { query: '{ orders { id } }' })
  .then(({ data }) => post('/graphql', { query: 'query One($id: ID!) { order(id: $id) { item street } }', variables: { id: data.orders[0]?.id } }))
  .then(({ data }) => say(data.order?.item));
</script>`;

const REFUSALS = {
  403: () => [403, { error: 'Forbidden' }],
  404: () => [404, 'Not found'],
  'error body': () => [200, { ok: false, message: 'You may not see this' }],
  'login page': (user) => [200, layout(user, SIGN_IN_FORM)],
  redirect: () => [302, '', { location: '/login' }],
};

/** An app with many kinds of call. While `isOpen`, those that go through `guard` check too little. */
export async function startOffice({ auth = 'cookie', refusal = '403', isOpen = false, hasMe = true } = {}) {
  const sessions = new Map();
  const orders = [
    { id: 1, userId: 1, item: 'Desk lamp', street: '1 Sample Street', status: 'paid' },
    { id: 2, userId: 2, item: 'Desk lamp', street: '2 Other Road', status: 'paid' },
    { id: 3, userId: 3, item: 'Stapler', street: '3 Third Lane', status: 'paid' },
  ];
  let lastId = 100;
  const office = { isOpen, orders, writes: [], sessions };

  function route(method, url, body, user) {
    const no = REFUSALS[refusal](user);
    const guard = (ownerId, answer) =>
      user && (office.isOpen || user.id === ownerId || user.name === 'admin') ? [200, answer] : no;
    const signedIn = (answer) => (user ? [200, answer()] : no);
    const mine = () => orders.filter(({ userId }) => userId === user.id);
    const order = (id, shape = (found) => found) => {
      const found = orders.find((each) => `${each.id}` === `${id}`);
      return found ? guard(found.userId, shape(found)) : [404, { error: 'No such order' }];
    };
    const id = /\/(\d+)/.exec(url.pathname)?.[1];
    const call = `${method} ${url.pathname.replace(/\d+/, ':id')}`;
    if (call === 'POST /graphql') {
      if (body.query.startsWith('mutation')) office.writes.push(`${user?.name} mutation`);
      if (!user) return [200, { data: null, errors: [{ message: 'Sign in first' }] }];
      if (body.query.includes('orders')) return [200, { data: { orders: mine().map((each) => ({ id: each.id })) } }];
      const answer = order(body.variables?.id ?? /id: (\d+)/.exec(body.query)?.[1], ({ item, street }) => ({
        data: { order: { __typename: 'Order', item, street } },
      }));
      return answer[1].data ? answer : [200, { data: { order: null }, errors: [{ message: 'Not allowed' }] }];
    }
    if (method !== 'GET' && call !== 'POST /api/getOrder') office.writes.push(`${user?.name} ${call}`);
    const remove = () => {
      const answer = order(id);
      if (answer[1].id) orders.splice(orders.indexOf(answer[1]), 1);
      return answer;
    };
    const routes = {
      'GET /app/orders': () => [200, PAGE],
      'GET /app/orders/:id': () => [200, PAGE],
      'GET /app': () => [200, PAGE],
      'GET /api/me': () => (hasMe ? signedIn(() => ({ ...user, role: 'customer', seenAt: randomUUID() })) : [404, '']),
      'GET /api/products': () => [200, PRODUCTS],
      'GET /api/products/:id': () => [200, PRODUCTS[id - 1]],
      'GET /api/stores/:id': () => [200, { name: 'High Street', address: '9 High Street', phone: '555-0100' }],
      'GET /api/posts/:id': () => [200, { title: 'Hello there', author: { id: 1, name: 'alice' } }],
      'GET /api/config': () => signedIn(() => ({ currency: 'EUR', supportHours: 'Nine to five' })),
      'GET /api/cart': () => signedIn(() => ({ lines: [{ productId: 2, name: 'Desk lamp' }], total: 3400 })),
      'GET /api/cart/lines/:id': () =>
        signedIn(() => ({ name: PRODUCTS[user.id % 2].name, currency: 'EUR', quantity: 1 })),
      'GET /api/boards': () => signedIn(() => [{ id: 7, title: 'Team plans' }]),
      'GET /api/boards/:id': () => signedIn(() => ({ id: 7, title: 'Team plans', ownerId: 1 })),
      'GET /api/documents/:id': () => signedIn(() => ({ text: 'Minutes of Monday', ownerId: 1, sharedWith: [2] })),
      'GET /api/orders': () => signedIn(mine),
      'GET /api/orders/:id': () => order(id, (found) => ({ ...found, viewer: user?.name, served: randomUUID() })),
      'GET /api/orders/:id/label.pdf': () => order(id, (found) => Buffer.from([0, 255, found.id])),
      'GET /api/receipt': () => order(url.searchParams.get('order_id'), ({ street }) => ({ sentTo: street })),
      'POST /api/getOrder': () => order(body.id),
      'GET /api/users/:id': () => guard(Number(id), { ...USERS[id - 1], phone: `555-010${id}` }),
      'GET /api/payments': () =>
        signedIn(() => (office.isOpen ? orders : mine()).map(({ userId, item }) => ({ userId, item }))),
      'GET /api/invoices/:id': () =>
        office.isOpen || user?.id === 1 ? [200, { total: 3400, note: 'Lamp for the study' }] : no,
      'GET /api/admin/stats': () => guard(4, { revenue: 123456, topSeller: 'Desk lamp' }),
      'GET /orders': () =>
        signedIn(() =>
          layout(
            user,
            mine().map((each) => `<a href="/orders/${each.id}">Order ${each.id}</a>`),
          ),
        ),
      'GET /orders/:id': () =>
        order(id, (found) => layout(user, `<h1>Order details</h1><p>${found.item}</p><p>${found.street}</p>`)),
      'PATCH /api/orders/:id': () => order(id, () => ({ ok: true })),
      'POST /api/orders': () => signedIn(() => orders[orders.push({ ...body, id: ++lastId, userId: user.id }) - 1]),
      'DELETE /api/orders/:id': remove,
      'POST /api/orders/:id/delete': remove,
      'PUT /api/users/:id': () => guard(Number(id), { ...USERS[id - 1], ...body }),
      'POST /api/cart/lines/:id': () => signedIn(() => ({ ok: true })),
      'GET /api/orders/:id/cancel': () => order(id, () => ({ ok: office.writes.push(`${user?.name} cancel`) })),
      'GET /logout': () => [200, { ok: office.writes.push(`${user?.name} logout`) }],
    };
    return routes[call]?.() ?? [404, 'Not found'];
  }

  const server = createServer(async (request, response) => {
    const { cookie = '', authorization = '' } = request.headers;
    const url = new URL(request.url, 'http://office');
    const body = JSON.parse((await text(request)) || '{}');
    const user =
      url.pathname === '/api/login'
        ? USERS.find(({ name }) => name === body.user)
        : sessions.get(auth === 'bearer' ? authorization.slice(7) : /who=([\w-]+)/.exec(cookie)?.[1]);
    const token = randomUUID();
    if (user && (url.pathname === '/api/login' || auth === 'rotating cookie')) {
      sessions.set(token, user);
      if (auth !== 'bearer') response.setHeader('set-cookie', [`who=${token}; Path=/`, 'theme=dark; Path=/']);
    }
    const [status, answer, headers] =
      url.pathname === '/api/login'
        ? [200, auth === 'bearer' ? { token } : { ok: true }]
        : route(request.method, url, body, user);
    const type = Buffer.isBuffer(answer)
      ? 'application/pdf'
      : typeof answer === 'string'
        ? 'text/html'
        : 'application/json';
    response
      .writeHead(status, { 'content-type': type, ...headers })
      .end(type === 'application/json' ? JSON.stringify(answer) : answer);
  });
  return Object.assign(office, { url: await listen(server) });
}
