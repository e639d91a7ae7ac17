import { text } from 'node:stream/consumers';
import { beforeAll, expect, test } from 'vitest';
import { click, fill, sharedRecorder, startSite } from './helpers/recorder.ts';
import { verifyJson } from './helpers/verify.ts';

const TOKEN = 'tok4f9d2c71b8e05a6';
const COOKIE = 'sid83c1e7aa90d4b2f';
const app = sharedRecorder({ files: { '.hover/.env': 'PIN=open-sesame-42\n' } });
const state = { notes: [], calls: [], leaks: false };
const request = (value, more) => ({ do: 'request', value, ...more });

const api = (answer) => async (call) => {
  const { headers, method } = call.request;
  const sent = await text(call.request);
  state.calls.push({ method, path: call.url.pathname, headers, sent });
  const user = (headers.authorization === `Bearer ${TOKEN}` && 'ada') || (headers.cookie?.includes(COOKIE) && 'bo');
  const [status, body, more] = answer({ user, method, sent });
  call.response.writeHead(status, { 'content-type': 'application/json', ...more }).end(JSON.stringify(body));
};

const PAGE = `<label>Password <input type="password"></label>
  <button onclick="signIn()">Sign in</button><button onclick="localStorage.clear(); say('Signed out')">Sign out</button>
  <script>async function signIn() {
    const body = JSON.stringify({ password: $('input').value, plan: 'pro' });
    localStorage.auth = await (await fetch('/api/token', { method: 'POST', body })).text();
    const headers = { authorization: 'Bearer ' + JSON.parse(localStorage.auth).value };
    say('Hello ' + (await (await fetch('/api/me', { headers })).json()).name);
  }</script>`;
const signIn = [fill('label "Password"', 'correct-horse-7'), click('button "Sign in"')];

beforeAll(() =>
  app.serve({
    '/api/token': api(() => [200, { value: TOKEN, refresh_token: 'never-sent-anywhere' }]),
    '/api/login': api(() => [204, undefined, { 'set-cookie': `id=${COOKIE}; HttpOnly; Path=/` }]),
    '/api/me': api(({ user }) =>
      user
        ? [200, { name: user, held: [TOKEN], boss: null, ...(state.leaks && { debug: { echo: TOKEN } }) }]
        : [401, { error: 'Sign in' }, { 'set-cookie': 'id=stranger; Path=/' }],
    ),
    '/api/notes': api(({ user, method, sent }) => {
      if (!user) return [401, {}];
      if (method === 'POST') {
        const id = state.notes.push(JSON.parse(sent));
        app.serve({ [`/api/notes/${id}`]: api(() => [200, state.notes[id - 1]]) });
      }
      return method === 'POST'
        ? [201, { ...state.notes.at(-1), id: state.notes.length }]
        : [200, { items: state.notes }];
    }),
  }),
);

test('a request has the bearer token that the page sends, in the recording and in the spec, and shows it nowhere', async () => {
  const guard = { area: 'Notes', line: 'Private notes', criteria: ['Strangers get 401'] };
  await app.ok('declare_guard', guard);
  await app.open(PAGE);
  expect(await app.refused(request('GET /api/me'))).toMatch(/Expected status 2xx.*401.*once the page has sent it/);
  const reply = await app.act(
    ...signIn,
    request('POST /api/notes', {
      body: { title: 'Milk {{unique}}', due: null, 'pin-code': '{{env:PIN}}', tags: ["it's"] },
      fields: { title: 'Milk {{any}}', due: null, tags: ["it's"] },
    }),
    request('PUT /api/notes/1', { body: { of: '{{answer:id}}' }, fields: { title: 'Milk {{unique}}' } }),
    request('/api/notes', { fields: { 'items[*].title': 'Milk {{unique}}', 'items.*.owner': '{{absent}}' } }),
    request('GET /api/me', { fields: { name: 'ada', held: '{{any}}', debug: '{{absent}}' } }),
    request('GET /api/me', { signedOut: true, status: 401, criterion: 1 }),
  );
  expect(reply).toContain('GET /api/me 200 {"name":"ada","held":["••••"],"boss":null}');
  expect(state.notes).toEqual([
    { title: expect.stringMatching(/^Milk \w{8}$/), due: null, 'pin-code': 'open-sesame-42', tags: ["it's"] },
  ]);

  const bodies = await app.ok('browser_inspect', { what: 'network', bodies: 'post /api/token' });
  expect(bodies).toContain('sent: {"password":"••••","plan":"pro"}');
  expect(bodies).toContain('answered: {"value":"••••","refresh_token":"••••"}');

  const saved = await app.save('Notes', { line: guard.line });
  expect(saved.reply).toMatch(/POST \/api\/notes answers 201.*is covered/s);
  expect(new Set(state.notes.map(({ title }) => title)).size).toBe(3);

  expect(state.calls.findLast(({ method }) => method === 'PUT')).toMatchObject({
    path: '/api/notes/3',
    sent: '{"of":3}',
  });

  state.leaks = true;
  const run = await verifyJson(app.project.root, ['notes', '--target', app.url]);
  state.leaks = false;
  expect(run.results[0].verdict).toEqual({ kind: 'bug', reason: "The API's answer has the wrong field debug." });
  const support = app.project.read('__vibe_tests__/hover-support.ts');
  expect([reply, bodies, saved.reply, saved.spec, support, run.stdout].join()).not.toMatch(
    new RegExp(`${TOKEN}|open-sesame|correct-horse`),
  );

  await app.act(click('button "Sign out"'), request('GET /api/me', { status: 401 }));
}, 240_000);

test('a request shares the cookies of the page, and one that is signed out neither has nor replaces them', async () => {
  await app.open('<meta name="csrf-token" content="from-the-head"><h1>Home</h1>');
  await app.act(
    request('POST /api/login', { body: 'user=bo+b&password=tiger-lily-9' }),
    request('GET /api/me', { signedOut: true, status: 401 }),
    request('GET /api/me', { fields: { name: 'bo' } }),
  );
  const [login, stranger] = state.calls.slice(-3);
  expect(login).toMatchObject({
    sent: 'user=bo+b&password=tiger-lily-9',
    headers: { 'x-csrf-token': 'from-the-head' },
  });
  expect(Object.keys(stranger.headers).join()).not.toMatch(/cookie|csrf/);
  expect(app.project.read('.hover/.env')).toContain('=tiger-lily-9');
  expect(await app.refused(request('GET /api/me', { fields: { name: 'ada', 'boss.id': 1 } }))).toMatch(
    /expected name is "ada", found "bo"\nexpected boss.id is 1, found nothing/,
  );
  const copied = await app.refused(request('POST /api/notes', { body: { copy: COOKIE } }));
  expect(copied).toContain('never written to a spec');
  expect(copied).not.toContain(COOKIE);
});

test('a request has the tokens that the page holds and has not sent, and that of its own sign-in', async () => {
  app.serve({
    '/auth/sign-in': api(() => [200, { data: { accessToken: TOKEN } }]),
    '/auth/sign-out': api(() => [200, {}]),
  });
  const stored = JSON.stringify({ state: { accessToken: TOKEN } });
  await app.open(`<meta name="_csrf" content="form-token-1"><meta name="_csrf_header" content="X-Guard">
    <input type="hidden" name="_csrf" value="form-token-1"><script>localStorage.auth = '${stored}'</script>`);
  const reply = await app.act(request('POST /api/me', { body: 'a=1', fields: { name: 'ada' } }));
  expect(state.calls.at(-1)).toMatchObject({ sent: '_csrf=form-token-1&a=1', headers: { 'x-guard': 'form-token-1' } });
  expect(reply).not.toContain(TOKEN);

  await app.open(`<script>document.cookie = 'csrf_token=from-a-cookie'</script>`);
  await app.act(
    request('POST /auth/sign-in'),
    request('GET /api/me', { fields: { name: 'ada' } }),
    request('POST /auth/sign-out'),
    request('GET /api/me', { status: '401' }),
  );
  expect(state.calls.at(-1).headers['x-csrf-token']).toBe('from-a-cookie');
});

test('a request stays on the app, also when it is redirected, and a slip is refused before anything is sent', async () => {
  const other = await startSite();
  let visits = 0;
  other.server.on('request', () => visits++);
  await app.open('<h1>Home</h1>', { '/away': api(() => [302, undefined, { location: `${other.url}/` }]) });
  for (const address of [other.url, other.url.replace('http:', '')])
    expect(await app.refused(request(`GET ${address}/x`))).toContain('add it to "origins"');
  expect(await app.act(request('GET /away', { status: 302 }))).toContain(`302 to ${other.url}/`);
  expect(visits).toBe(0);

  const before = state.calls.length;
  const slips = [
    [request('FETCH the cart'), 'needs a method and a path'],
    [request('POST /api/notes', { body: '{title: 1}' }), 'is not a JSON object'],
    [request('GET /api/me', { body: {} }), 'takes no body'],
    [request('POST /api/notes', { body: 'x'.repeat(100_001) }), 'at most 100000 characters'],
    [request('POST /api/notes', { body: { a: '{{env:NOPE}}' } }), 'There is no secret NOPE'],
    [request('GET /api/notes/{{answer:nope}}'), 'is in no earlier answer'],
    [request('GET /api/me', { fields: { token: 'abc' } }), 'is never read'],
    [{ ...click('heading'), status: 200 }, 'only a request takes'],
  ];
  for (const [step, message] of slips) expect(await app.refused(step)).toContain(message);
  expect(state.calls.length).toBe(before);
});

test('bodies outlast their page, and are bounded', async () => {
  await app.open(
    `<script>fetch('/api/long').then((answer) => answer.text()); fetch('/api/file').then((answer) => answer.blob())</script>`,
    {
      '/api/long': api(() => [200, { text: 'word '.repeat(20_000) }]),
      '/api/file': api(() => [200, 'abc', { 'content-type': 'image/png', 'content-length': 5 }]),
      '/next': '<h1>Next</h1>',
    },
  );
  const inspect = () => app.ok('browser_inspect', { what: 'network', bodies: '/api/' });
  await expect.poll(inspect).toContain('answered: {"text"');
  await app.act({ do: 'goto', value: '/next' });
  const reply = await inspect();
  expect(reply).toMatch(/answered: \{"text":"word word.*\[5 bytes of image\/png\].*cut at 3000/s);
  expect(reply.length).toBeLessThan(3500);
});
