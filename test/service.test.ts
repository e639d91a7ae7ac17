import { once } from 'node:events';
import fs from 'node:fs';
import { createServer, get } from 'node:http';
import { text } from 'node:stream/consumers';
import { createLogger, createServer as createViteServer, resolveConfig } from 'vite';
import { expect, test } from 'vitest';
import { WebSocket } from 'ws';
import { hover } from '../src/index.ts';
import { isFromThisMachine } from '../src/service/guard.ts';
import { hooksRun, PROBE_FILES } from './helpers/probe-plugin.ts';
import { listen, mustRun } from './helpers/processes.ts';
import { repoRoot } from './helpers/project.ts';
import { connectWidget, socketAddress, startUntil, startVite, vite, viteProject } from './helpers/service.ts';

async function ask(url, headers = {}) {
  const [response] = await once(get(url, { headers }), 'response');
  return { status: response.statusCode, body: await text(response) };
}

function tryToConnect(address, options) {
  const socket = new WebSocket(address, options);
  return once(socket, 'open').then(
    () => {
      socket.terminate();
      return 'open';
    },
    (error) => error.message,
  );
}

test("the specification's minimal plugin and config work as printed", async () => {
  const project = viteProject({
    'perf/package.json': '{ "name": "@example/hover-perf", "type": "module", "exports": "./index.js" }',
    'perf/index.js': `
      import { defineHoverPlugin } from '@hover-dev/core/plugin-api';
      export default defineHoverPlugin((opts) => ({
        apiVersion: 1,
        name: '@example/hover-perf',
        mode: { id: 'perf', label: 'Performance probing', description: 'Capture Core Web Vitals and flag layout shifts.' },
        systemPromptAdditions: [{ text: 'Performance mode is active.' }],
        hooks: {
          async 'hover:mode:activate'(ctx) { if (opts?.verbose) ctx.broadcast({ type: 'perf:started' }); },
          async 'hover:mode:deactivate'() {},
        },
      }));`,
    'vite.config.js': `
      import { defineConfig } from 'vite';
      import { hover } from 'vite-plugin-hover';
      import perfMode from '@example/hover-perf';
      export default defineConfig({ plugins: [hover({ port: 0 }, perfMode({ verbose: true }))] });`,
  });
  // As npm installs aliases: a copy of the package in a folder of each name.
  for (const alias of ['vite-plugin-hover', '@hover-dev/core']) {
    const folder = project.path(`node_modules/${alias}`);
    for (const part of ['dist', 'package.json'])
      fs.cpSync(`${repoRoot}/${part}`, `${folder}/${part}`, { recursive: true });
    fs.symlinkSync(`${repoRoot}/node_modules`, `${folder}/node_modules`, 'junction');
  }
  fs.mkdirSync(project.path('node_modules/@example'));
  fs.renameSync(project.path('perf'), project.path('node_modules/@example/hover-perf'));
  const { url } = await startVite(project);
  expect((await ask(url())).body).toContain('src="/__hover/loader.js"');
  const widget = await connectWidget(url());
  expect(await widget.next('modes')).toMatchObject({
    current: null,
    available: [{ id: 'perf', pluginName: '@example/hover-perf' }],
  });
  expect(await widget.setMode('perf')).toMatchObject({ current: 'perf' });
  // A widget hears a plugin's events only in its mode, so the mode comes first.
  const started = widget.messages.findIndex(({ type }) => type === 'perf:started');
  expect(widget.messages[started - 1].payload.current).toBe('perf');

  await mustRun(project.root, vite('build'));
  expect(project.read('dist/index.html')).not.toMatch(/hover/);
});

test("a widget switches modes, runs a plugin's saves and messages, and is told what fails", async () => {
  const project = viteProject(PROBE_FILES);
  const { url } = await startVite(project);
  const [widget, other] = [await connectWidget(url()), await connectWidget(url())];
  async function refusal(type, payload) {
    widget.send(type, payload);
    return (await widget.next('error')).message;
  }
  expect(await widget.next('hello')).toEqual({ plugins: [{ name: '@sample/probe', module: 'plugin-0' }] });
  expect(await widget.next('agent')).toMatchObject({
    available: false,
    problem: expect.stringContaining('HOVER_CLAUDE'),
  });
  expect(await refusal('save:probe:report', { name: 'x' })).toBe('save:probe:report: It is not offered in this mode.');

  expect((await widget.setMode('probe')).saves).toMatchObject([{ type: 'save:probe:report', label: 'Report' }]);
  expect(await other.next('probe:started')).toEqual({ modeId: 'probe', devRoot: project.root });
  widget.send('save:probe:report', { name: 'Mine' });
  expect(await widget.next('save:probe:report:saved')).toEqual({ name: 'report', path: project.path('report.txt') });
  expect(project.read('report.txt')).toBe('Mine');
  expect(await refusal('save:probe:report', {})).toBe('save:probe:report: It needs a name.');
  widget.send('probe:ask', 'key swordfish-9000');
  expect(await other.next('probe:echo')).toBe('key {{env:API_KEY}}');

  expect(await refusal('set-mode', { modeId: 'broken' })).toContain('No sidecar.');
  expect(await widget.setMode(null)).toMatchObject({ current: null, saves: [] });
  expect(await refusal('save-spec', { name: 'Empty' })).toContain('nothing to save');
  expect(await refusal('open-in-hover', { url: 'https://elsewhere.invalid/' })).toContain('only pages of');
  widget.send('command', { text: 'Hello' });
  expect(await widget.next('event', ({ kind }) => kind === 'session_end')).toMatchObject({
    isError: true,
    summary: expect.stringContaining('HOVER_CLAUDE'),
  });
});

test('other sites and machines get nothing, and bad messages do no harm', async () => {
  const url = (await startVite(viteProject({ '.hover/plugin/state.json': '"private"' }))).url();
  expect((await ask(`${url}/.hover/plugin/state.json`)).status).toBe(403);
  const loader = `${url}/__hover/loader.js`;
  const strangers = [
    { host: 'rebound.invalid' },
    { host: '192.0.2.1:5173' },
    { 'x-forwarded-for': '192.0.2.1' },
    { 'sec-fetch-site': 'cross-site' },
    { 'sec-fetch-site': 'same-site' },
    { origin: 'http://localhost:1' },
  ];
  for (const headers of strangers) expect((await ask(loader, headers)).body).not.toContain('token');
  expect((await ask(`${url}/__hover/..%2Findex.js`)).status).toBe(404);
  const peer = (remoteAddress) => isFromThisMachine({ headers: { host: 'localhost:5173' }, socket: { remoteAddress } });
  expect(['::1', '::ffff:127.0.0.1', '192.0.2.1', '::ffff:192.0.2.1'].map(peer)).toEqual([true, true, false, false]);

  const address = await socketAddress(url);
  expect(await tryToConnect(address, { origin: url })).toBe('open');
  for (const options of [
    {},
    { origin: 'https://evil.invalid' },
    { origin: 'http://localhost:1' },
    { origin: url, headers: { host: 'rebound.invalid' } },
  ])
    expect(await tryToConnect(address, options)).toContain('403');
  for (const search of ['', '?token=wrong'])
    expect(await tryToConnect(address.origin + address.pathname + search, { origin: url })).toContain('403');

  const widget = await connectWidget(url);
  const deep = `{"type":"x","payload":${'['.repeat(100_000)}${']'.repeat(100_000)}}`;
  for (const bad of [
    '{',
    'null',
    '[]',
    '{"type":1}',
    '{"type":"__proto__"}',
    '{"type":"command","payload":7}',
    deep,
    Buffer.from([255]),
  ]) {
    widget.socket.send(bad);
    expect((await widget.next('error')).message).toMatch(/must be JSON|not valid|Nothing handles/);
  }
  widget.socket.send('x'.repeat(2_000_000));
  expect((await once(widget.socket, 'close'))[0]).toBe(1009);
  expect(await (await connectWidget(url)).next('hello')).toEqual({ plugins: [] });
});

test('a restart closes the old service before the new one starts, and so does Ctrl+C', async () => {
  const project = viteProject(PROBE_FILES);
  const { url, output, child, exited } = await startVite(project);
  const before = await socketAddress(url());
  const widget = await connectWidget(url());
  await widget.setMode('probe');
  project.write('hover.config.mjs', `${project.read('hover.config.mjs')}\n`);
  await expect.poll(output, { timeout: 60_000 }).toContain('server restarted');
  expect(hooksRun(project).slice(2)).toEqual(['probe deactivate', 'probe shutdown', 'probe start']);
  const after = await socketAddress(url());
  expect(after.search).not.toBe(before.search);
  expect(await (await connectWidget(url())).next('modes')).toMatchObject({ current: null });
  if (process.platform === 'win32') return;
  child.kill('SIGINT');
  await exited;
  expect(hooksRun(project).slice(5)).toEqual(['probe shutdown']);
});

test('in middleware mode the socket is on the next free port, which serves MCP to nobody between runs', async () => {
  const busy = Number(new URL(await listen(createServer())).port);
  const main = `
    import { createServer as http } from 'node:http';
    import { createServer } from 'vite';
    const { middlewares } = await createServer({ server: { middlewareMode: true, ws: false } });
    const server = http(middlewares).listen(0, '127.0.0.1', () => console.log('http://127.0.0.1:' + server.address().port));`;
  const project = viteProject({ 'main.js': main }, `hover({ port: ${busy} })`);
  const [url] = /http\S+/.exec((await startUntil(/http/, project, [process.execPath, 'main.js'])).output());
  const { port } = await socketAddress(url);
  expect(Number(port)).toBeGreaterThan(busy);
  expect(await (await connectWidget(url)).next('hello')).toBeDefined();
  expect((await ask(`http://127.0.0.1:${port}/mcp/hover`)).status).toBe(403);
});

function viteWith(plugin, files, config) {
  const server = { middlewareMode: true, ws: false, watch: null };
  const { root } = viteProject(files);
  return createViteServer({ root, configFile: false, mode: 'development', server, plugins: [plugin], ...config });
}

const inConfig = `export default { plugins: [{ apiVersion: 1, name: 'a', mode: { id: 'x', label: 'X' } }] };`;
test.each([
  [[{ port: 0 }, { apiVersion: 1, name: 'b', mode: { id: 'x', label: 'X' } }], 'both have the mode "x"'],
  [[{ apiVersion: 1, name: 'b' }], 'takes its options first'],
])('Vite refuses to start with hover(...%j)', async (args, why) => {
  await expect(viteWith(hover(...args), { 'hover.config.mjs': inConfig })).rejects.toThrow(why);
});

test("Hover's options that have no effect say so when they are turned on", async () => {
  const warnings = [];
  const customLogger = { ...createLogger('silent'), warn: (text) => warnings.push(text) };
  const server = await viteWith(hover({ port: 0, codeContext: true, optimize: 'on' }), {}, { customLogger });
  await server.close();
  expect(warnings.join()).toMatch(/codeContext has no effect.*optimize has no effect/);
});

test('Vite still denies all that it denies by default, or that the project lists', async () => {
  const denied = async (config) =>
    (await resolveConfig({ configFile: false, root: viteProject().root, ...config }, 'serve')).server.fs.deny;
  const plugins = [hover()];
  expect(await denied({ plugins })).toEqual([...(await denied({})), '**/.hover/**']);
  expect(await denied({ plugins, server: { fs: { deny: ['own'] } } })).toEqual(['own', '**/.hover/**']);
});

test.each([
  [{}, 'development', true],
  [{}, 'test', false],
  [{ enabled: false }, 'development', false],
  [{ enabled: ({ mode }) => mode === 'staging' }, 'staging', true],
])('hover(%o) in the mode %s is on: %s', async (options, mode, isOn) => {
  const { plugins } = await resolveConfig(
    { configFile: false, root: viteProject().root, mode, plugins: [hover(options)] },
    'serve',
  );
  expect(plugins.some(({ name }) => name === 'hoverweave')).toBe(isOn);
});

test('the root export imports nothing until a dev server starts', () => {
  expect(fs.readFileSync(`${repoRoot}/dist/index.js`, 'utf8')).not.toMatch(/^import\b/m);
});
