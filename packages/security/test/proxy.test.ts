import { once } from 'node:events';
import fs from 'node:fs';
import { createServer, request } from 'node:http';
import { brotliCompressSync, gzipSync } from 'node:zlib';
import { afterAll, expect, onTestFinished, test } from 'vitest';
import { WebSocket, WebSocketServer } from 'ws';
import { megabytesUsed } from '../../../bench/memory-used.ts';
import { listen, mustRun, run } from '../../../test/helpers/processes.ts';
import { BUILT, startMode } from './helpers.ts';
import { startOffice } from './office.ts';

const mode = await startMode(afterAll);

async function serve(handle) {
  const server = createServer(handle);
  const url = await listen(server);
  await mode.aimAt(url, { accounts: [] });
  return { server, url, page: mode.visitor() };
}

const through = (url, options) =>
  request({ host: '127.0.0.1', port: mode.port, path: url, headers: { host: new URL(url).host }, ...options });
const captured = async (filter) => {
  await expect.poll(() => mode.ok('list_flows', { filter })).toMatch(/\d B/);
  return mode.idOf(filter);
};
const listeners = () => process._getActiveHandles().flatMap((handle) => (handle.listening ? [handle.address()] : []));

test('it listens on 127.0.0.1 only, keeps its key private, and leaves no listener', async () => {
  const before = listeners();
  const other = await startMode(onTestFinished);
  const ports = [other.port, Number(new URL(other.env.HOVER_SECURITY_API).port)];
  expect(ports.map((port) => listeners().find((each) => each.port === port)?.address)).toEqual([
    '127.0.0.1',
    '127.0.0.1',
  ]);
  expect((await fetch(`${other.env.HOVER_SECURITY_API}/list_flows`, { method: 'POST', body: '{}' })).status).toBe(401);

  const { project, plugin, ctx, spki } = other;
  expect(spki).not.toBe(mode.spki);
  if (process.platform !== 'win32')
    expect(fs.statSync(project.path('.hover/security/ca.pem')).mode & 0o777).toBe(0o600);
  await mustRun(project.root, ['git', 'init', '--quiet']);
  expect(await mustRun(project.root, ['git', 'status', '--short', '--untracked-files=all'])).not.toContain('.hover');

  const enterAgain = async () => {
    await plugin.hooks['hover:mode:deactivate'](ctx);
    expect(listeners()).toEqual(before);
    await plugin.hooks['hover:mode:activate'](ctx);
    return other.spki;
  };
  expect(await enterAgain()).toBe(spki);
  project.write('.hover/security/ca.pem', project.read('.hover/security/ca.pem').slice(0, 900));
  expect(await enterAgain()).not.toBe(spki);
});

test('event streams and WebSockets pass through live', async () => {
  const { server, url } = await serve((_, response) =>
    response.writeHead(200, { 'content-type': 'text/event-stream' }).write('data: first\n\n'),
  );
  new WebSocketServer({ server }).on('connection', (socket) =>
    socket.on('message', (data) => socket.send(`echo ${data}`)),
  );

  const [stream] = await once(through(`${url}/events`).end(), 'response');
  expect(`${await once(stream, 'data')}`).toBe('data: first\n\n');
  const socket = new WebSocket(`ws://127.0.0.1:${mode.port}/socket`, { headers: { host: new URL(url).host } });
  await once(socket, 'open');
  socket.send('hello');
  expect(`${(await once(socket, 'message'))[0]}`).toBe('echo hello');
  await expect
    .poll(() => mode.ok('list_flows'))
    .toMatch(/events → 200 event-stream streaming\n.*socket → 101 WebSocket/);
  socket.terminate();
  stream.destroy();
});

test('credentials are masked for the agent and the widget, also in packed bodies, and still replayed', async () => {
  const secrets = [
    'cookie-value-1234',
    'bearer-value-1234',
    'query-value-1234',
    'typed-value-1234',
    'issued-value-1234',
    'fresh-cookie-1234',
    'csrf-value-1234',
    'sample-secret-name',
    '987654',
  ];
  const seen = [];
  const { page } = await serve((incoming, response) => {
    seen.push(`${incoming.headers.cookie} ${incoming.headers.authorization}`);
    const [encoding, pack] = incoming.url.includes('page') ? ['br', brotliCompressSync] : ['gzip', gzipSync];
    const body = incoming.url.includes('page')
      ? `<input value='csrf-value-1234' name='csrf'><p>Your key is bearer-value-1234</p></page-data>`
      : JSON.stringify({
          refreshToken: secrets[4],
          echo: `you sent ${secrets[0]}`,
          password: 987654,
          who: secrets[7],
          kept: 'plain words',
        });
    response
      .writeHead(200, { 'content-encoding': encoding, 'set-cookie': `sid=${secrets[5]}; HttpOnly` })
      .end(pack(body));
  });
  const headers = { cookie: `sid=${secrets[0]}`, authorization: `Bearer ${secrets[1]}` };
  await page.call('POST', `/api/data?access_token=${secrets[2]}`, { user: { password: secrets[3] } }, headers);
  await page.get('/page', headers);
  const [data, html] = [await captured('/api/data'), await captured('/page')];
  for (const id of [data, html])
    await mode.plugin.hooks['hover:widget:message']({ message: { type: 'security:detail', payload: { id } } });
  await expect.poll(() => mode.events.filter(({ type }) => type === 'security:flow:detail')).toHaveLength(2);
  const shown = [
    await mode.ok('list_flows'),
    await mode.ok('get_flow', { id: data }),
    await mode.ok('get_flow', { id: html }),
    await mode.ok('replay_flow', { id: data }),
  ];
  expect(secrets.filter((secret) => JSON.stringify([shown, mode.events]).includes(secret))).toEqual([]);
  expect(shown[1]).toContain('plain words');
  expect(shown[2]).toContain('Your key is ••••</p>‹/page-data>');
  expect(await mode.ok('list_flows', { filter: 'query-value' })).toMatch(/^0 flows/);
  expect(seen.at(-1)).toBe(`sid=${secrets[0]} Bearer ${secrets[1]}`);
  expect(await mode.fails('replay_flow', { id: data, headers: { authorization: 'Bearer ••••' } })).toContain(
    'masked value',
  );
});

test('capture and replay stay within the origins, whatever a redirect says', async () => {
  const reached = [];
  const other = await listen(
    createServer((incoming, response) => response.end(`${reached.push(incoming.headers.cookie ?? 'no cookie')}`)),
  );
  const { page, url } = await serve((_, response) => response.writeHead(302, { location: `${other}/away` }).end());
  await page.get(`${other}/passes`, { referer: `${url}/` });
  await page.get('/leave', { cookie: 'sid=cookie-of-the-app' });
  const id = await captured('/leave');
  expect(await mode.ok('list_flows')).toMatch(new RegExp(`^1 flow\\..*Not captured.*${other}`, 's'));

  expect(await mode.ok('replay_flow', { id })).toContain('The redirect was not followed');
  await mode.ok('access_matrix');
  const { host } = new URL(other);
  for (const address of [other, `//${host}/`, `\\\\${host}/`, `${url}@${host}/`])
    expect(await mode.fails('replay_flow', { id, url: address, allowCrossOrigin: true })).toContain(
      'A replay goes only to',
    );
  expect(reached).toEqual(['no cookie']);

  mode.app.origins = [other];
  await mode.ok('replay_flow', { id, url: other });
  expect(reached).toEqual(['no cookie', 'no cookie']);
});

test('a replay can be changed, sent as someone else, and kept as a check', async () => {
  const office = await startOffice({ auth: 'bearer', isOpen: true });
  await mode.aimAt(office.url);
  const page = mode.visitor();
  await page.signIn('alice');
  await page.get('/api/orders/1');
  const id = await captured('/api/orders/1');
  const intent = `Nobody's \`order\` */ leaks\n\${here}`;
  expect(await mode.ok('replay_flow', { id, url: '/api/orders/2', intent, expectStatus: 403 })).toMatch(
    /FAILED.*2 Other Road/s,
  );
  expect(await mode.ok('replay_flow', { id, as: 'Bob' })).toContain('"viewer":"bob"');
  expect(await mode.ok('replay_flow', { id, headers: { Authorization: null } })).toContain('as signed out): 403');
  expect(await mode.fails('replay_flow', { id, as: 'dora' })).toContain('"alice", "bob", "signed out"');
  expect(await mode.fails('get_flow', { id: 0 })).toContain('There is no flow 0');

  expect(await mode.ok('save_security_spec', { name: 'Orders' })).toContain('2 tests should fail now');
  const { source } = mode.specs.at(-1);
  expect(source).toMatch(/signIn: signInAlice.*\n.*'\/api\/orders\/2'\];\n\n.*asAlice.*toBe\(403\)/);
  expect(source).toContain("test('Nobody\\'s `order` */ leaks\\n\\x24{here}'");
  for (const token of office.sessions.keys()) expect(source).not.toContain(token);
});

test('a secret is masked however the app names and wraps it', async () => {
  const pages = {
    '/json': JSON.stringify({ refresh: 'hush0123456789abcdef', secretKey: 'hush', otp: 'hush', access: 'plain words' }),
    '/echo': 'It was hush0123456789abcdef, in plain words',
    '/script': `<script>push("{\\"accessToken\\":\\"hush\\"}"); apiKey = 'hush'; note = 'plain words'</script>`,
    '/xml': '<user><password>hush</password><note>plain words</note></user>',
  };
  const { url, page } = await serve((incoming, response) => response.end(pages[incoming.url] ?? 'plain words'));
  for (const path of Object.keys(pages)) await page.get(path, { authentication: 'hush', 'x-authorization': 'hush' });
  const form = through(`${url}/form`, { method: 'POST' }).setHeader(
    'content-type',
    'application/x-www-form-urlencoded',
  );
  (await once(form.end('pass=hush&password2=hush&user%5Bpasscode%5D=hush'), 'response'))[0].resume();
  for (const path of [...Object.keys(pages), '/form']) {
    const shown = await mode.ok('get_flow', { id: await captured(path) });
    expect(shown).not.toContain('hush');
    expect(shown).toContain('plain words');
  }
});

test("a refused WebSocket's token reaches no log", async () => {
  const script = `
    const { default: security } = await import(${JSON.stringify(BUILT)});
    const { once } = await import('node:events');
    const { createServer, request } = await import('node:http');
    const app = createServer((_, response) => response.writeHead(401).end());
    await once(app.listen(0, '127.0.0.1'), 'listening');
    const host = '127.0.0.1:' + app.address().port;
    const { hooks } = security();
    let port;
    await hooks['hover:mode:activate']({ devRoot: '.', app: async () => ({ url: 'http://' + host, origins: [] }),
      mask: async (text) => text, broadcast() {}, setMcpServerEnv() {}, setChromeProxy: (proxy) => (port = proxy.port) });
    const headers = { host, connection: 'upgrade', upgrade: 'websocket' };
    const [answer] = await once(request({ host: '127.0.0.1', port, path: '/live?token=hush', headers }).end(), 'response');
    console.log(answer.resume().statusCode);
    await hooks['hover:mode:deactivate']();
    app.close();`;
  // It has to end by itself too, which it does only if the mode has left nothing open.
  const { stdout, stderr } = await run(mode.project.root, [process.execPath, '--input-type=module', '-e', script]);
  expect([stdout.trim(), stderr]).toEqual(['401', '']);
});

test("the app's text stays text in a spec, and only the project's secrets become code", async () => {
  const office = await startOffice({ isOpen: true });
  office.orders[0].street = `1 {{env:HOME}} \`\${Road}\` ');`;
  await mode.aimAt(office.url);
  const page = mode.visitor();
  await page.signIn('alice');
  await page.get('/orders/1');
  await page.call('POST', '/api/getOrder', { id: 1, note: '{{env:HOME}}', by: 'sample-secret-name' });
  await captured('getOrder');
  await mode.ok('save_security_spec', { name: 'Orders' });
  const { source } = mode.specs.at(-1);
  expect(source).toContain("'1 {{env:HOME}} `\\x24{Road}` \\');'");
  expect(source).toContain("note: '{{env:HOME}}', by: secret('NAME')");
});

test('a 200 MB download passes through, and is not held', async () => {
  const megabyte = Buffer.alloc(2 ** 20, 'a');
  const { url } = await serve(async (_, response) => {
    for (let sent = 0; sent < 200; sent++) if (!response.write(megabyte)) await once(response, 'drain');
    response.end();
  });
  const start = megabytesUsed();
  const [download] = await once(through(`${url}/download`).end(), 'response');
  let [size, peak] = [0, 0];
  for await (const chunk of download) {
    if (size >> 26 !== (size + chunk.length) >> 26) peak = Math.max(peak, megabytesUsed());
    size += chunk.length;
  }
  expect(size).toBe(200 * 2 ** 20);
  expect(peak - start).toBeLessThan(60);
  expect(await mode.ok('get_flow', { id: await captured('download') })).toContain(`cut short: ${size} bytes in all`);
});

test('wrong options are refused by name', async () => {
  const { default: security } = await import(BUILT);
  expect(() => security({ share: [] })).toThrow('no option "share"');
  expect(() => security({ shared: '/api/team' })).toThrow('a list of strings');
  expect(() => security({ shared: ['team'] })).toThrow('must look like');
});
