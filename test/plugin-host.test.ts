import fs from 'node:fs';
import { join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { Home } from '../src/plugins/home.ts';
import { PluginHost } from '../src/plugins/host.ts';
import { addPlugin } from '../src/plugins/install/add.ts';
import { testPlugin } from '../src/plugins/testing.ts';
import { Pipeline } from '../src/tools/pipeline.ts';
import { createMachine, pluginFiles, servePages } from './helpers/plugins.ts';
import { createProject, repoRoot } from './helpers/project.ts';

test('the context gives config, schemas, prompts, resources and tools that come and go', async () => {
  const { add, serve, home, sources, write } = createMachine();
  // A dependency that a monorepo has hoisted above the plugin, and linked.
  fs.mkdirSync(sources.path('node_modules'));
  fs.symlinkSync(fs.realpathSync(join(repoRoot, 'node_modules/zod')), sources.path('node_modules/zod'), 'junction');
  const body = `await ctx.storage.update('loads', (loads) => loads + 1);
    tool('config', (args, { config, storage, session }) => [ctx.config, config.limit, storage === ctx.storage, !session], { requiresSession: false });
    for (const [name, schema] of Object.entries({
      four: z4.object({ n: z4.coerce.number().default(2) }), mini: mini.object({ n: mini.number() }),
      three: z3.object({ n: z3.number() }), fields: { n: z3.number() },
    })) tool(name, (args) => args, { schema });
    tool('bad name!', () => {});
    tool('browser_act', () => {});
    let dispose;
    tool('toggle', () => void (dispose = dispose ? dispose() : tool('late', () => 'Late')));
    ctx.mcp.registerPrompt({ name: 'review', arguments: [{ name: 'page' }], handler: ({ page }) => 'Review ' + page });
    ctx.mcp.registerResource({ uri: 'sample://notes', mimeType: 'text/plain', handler: () => 'Notes' });`;
  const files = pluginFiles('full', ['tools.add', 'prompts.add', 'resources.add'], body, {
    top: "import { z as z4 } from 'zod'; import { z as z3 } from 'zod/v3'; import * as mini from 'zod/mini';",
    fields: `defaultConfig: { limit: 1, deep: { a: 1, b: 1 }, list: [1, 2] }, instructions: 'Use review.',
      onUnload: (ctx) => ctx.storage.set('unloaded', true),`,
  });
  home.write('.weavetab/plugins/full/config.json', '{ "deep": { "b": "2" }, "list": [3], /* mine */ }');
  const folder = write('full', { ...files, 'package.json': '{ "type": "module", "dependencies": { "zod": "*" } }' });
  const { offer } = await addPlugin(folder, { home: new Home(home.path('.weavetab')), approve() {} });
  expect(offer.skipped).toEqual([{ name: 'bad name!', why: expect.stringContaining('its name must be') }]);
  await add('common', ['tools.add']);
  write('common', {
    'package.json': '{}',
    'index.js': `exports.__esModule = true; exports.default = require('@weavetab/sdk').definePlugin({ name: 'common',
      tools: [{ name: 'rebuilt', description: '', handler: () => 'CommonJS' }] });`,
  });

  const { client, json, ok, fails, names } = await serve();
  const { tools } = await client.listTools();
  expect(home.has('.weavetab/plugins/full/storage.json'), 'listing starts no plugin').toBe(false);
  expect(tools.filter(({ name }) => /^(rebuilt|browser_act)$/.test(name))).toHaveLength(2);
  expect(await ok('rebuilt')).toBe('CommonJS');
  for (const name of ['four', 'mini', 'three', 'fields']) {
    expect(tools.find((tool) => tool.name === name).inputSchema.properties.n.type).toBe('number');
    expect(await json(name, { n: 5, session: 'second' })).toEqual({ n: 5 });
    expect(await fails(name, { n: 'five' })).toMatch(/^Nothing was done, because of the arguments\. n: /);
  }
  expect([await json('four'), await json('four', { n: '7' })]).toEqual([{ n: 2 }, { n: 7 }]);
  expect(await json('four', { n: null })).toEqual({ n: 2 });
  expect(await json('config')).toEqual([{ limit: 1, deep: { a: 1, b: 2 }, list: [3] }, 1, true, true]);
  expect(client.getInstructions()).toContain('From the plugin full: Use review.');
  expect((await client.getPrompt({ name: 'review', arguments: { page: '/a' } })).messages[0].content.text).toBe(
    'Review /a',
  );
  expect((await client.listResources()).resources).toMatchObject([{ uri: 'sample://notes' }]);
  expect((await client.readResource({ uri: 'sample://notes' })).contents).toMatchObject([{ text: 'Notes' }]);

  let notices = 0;
  client.setNotificationHandler('notifications/tools/list_changed', () => void notices++);
  await ok('toggle');
  expect(await ok('late')).toBe('Late');
  await ok('toggle');
  expect(await names()).not.toContain('late');
  await expect.poll(() => notices).toBe(2);

  await client.close();
  await expect
    .poll(() => JSON.parse(home.read('.weavetab/plugins/full/storage.json')))
    .toEqual({ loads: 1, unloaded: true });
});

test('two servers share storage without losing a write', async () => {
  const { add, serve, home } = createMachine();
  await add(
    'counter',
    ['tools.add'],
    `tool('count', ({ who }) => Promise.all(Array.from({ length: 8 }, async (_, index) => {
      await ctx.storage.set(who + index, index);
      await ctx.storage.update('total', (total) => total + 1);
    })));`,
  );
  const servers = await Promise.all([serve(), serve()]);
  await Promise.all(servers.map(({ ok }, index) => ok('count', { who: `server${index}-` })));
  const stored = JSON.parse(home.read('.weavetab/plugins/counter/storage.json'));
  expect(stored.total).toBe(16);
  expect(Object.keys(stored)).toHaveLength(17);
});

test('storage keeps any key inside its folder, expires values, and never overwrites a damaged file', async () => {
  const contexts = [];
  const host = await testPlugin({ name: '../..', onLoad: (ctx) => contexts.push(ctx) });
  const [{ storage }] = contexts;
  onTestFinished(() => host.close());
  const keys = ['../../escape', '__proto__', 'constructor', '', 'a/b\\c'];
  expect(await Promise.all(keys.map((key) => storage.get(key)))).toEqual(keys.map(() => null));
  for (const key of keys) await storage.setJSON(key, { key, $expiresAt: 0 });
  for (const key of keys) expect(await storage.getJSON(key)).toEqual({ key, $expiresAt: 0 });
  expect(await storage.list()).toEqual(keys);
  expect(storage.getPath()).toMatch(/plugins[\\/][._]+$/);
  expect(fs.readdirSync(storage.getPath())).toEqual(['storage.json']);
  for (const path of ['..', '../other', '/etc', 'a/../../b', '..\\b'])
    expect(() => storage.getPath(path)).toThrow('leads out');

  await storage.setWithExpiry('brief', 1, 1);
  await expect.poll(() => storage.getWithExpiry('brief', 'gone')).toBe('gone');
  expect([await storage.remember('r', 60_000, () => 1), await storage.remember('r', () => 2)]).toEqual([1, 1]);
  expect([await storage.delete('r'), await storage.delete('r')]).toEqual([true, false]);
  await expect(storage.set('big', 'x'.repeat(10_000_000))).rejects.toThrow('would pass 10 MB');
  await expect(storage.set(undefined, 1)).rejects.toThrow('must be a text');
  fs.writeFileSync(storage.getPath('storage.json'), '{ "half":');
  await expect(storage.set('a', 1)).rejects.toThrow('is left as it is');
  await storage.clear();
  await storage.set('no', false);
  expect([await storage.get('no', true), await host.stored('no')]).toEqual([false, false]);
});

test('a session keeps its identity, settings and listeners from page to page', async () => {
  const app = await servePages({
    '/': `<p id="out"></p><script>fetch('/api/items').then(async (r) => out.textContent = r.status + ' ' + await r.text())</script>`,
    '/api/items': 'real',
    '/me': (request) => `<title>Me</title><p>${request.headers.cookie}</p>`,
  });
  const { add, serve, home, sources } = createMachine({}, { HOVER_TARGET: app.url });
  fs.cpSync(join(repoRoot, 'examples/mock-plugin'), sources.path('mock'), { recursive: true });
  await addPlugin(sources.path('mock'), { home: new Home(home.path('.weavetab')), approve() {} });
  await add(
    'driver',
    ['tools.add', 'cdp.network', 'cdp.navigate', 'cdp.evaluate', 'hooks.onBeforeAction'],
    `const ids = new Map();
    const idOf = (session) => ids.get(session) ?? ids.set(session, ids.size).get(session);
    ctx.hooks.beforeToolCall((name, args, session) => void (session && idOf(session)));
    tool('identity', (args, session) => idOf(session));
    tool('sign_in', ({ url }, session) => session.Network.setCookies({ cookies: [{ name: 'user', value: 'sample', url }] }));
    tool('visit', async ({ url }, { Page, Runtime, Emulation }) => {
      await Emulation.setCPUThrottlingRate({ rate: 1 });
      const early = Page.loadEventFired();
      await Page.navigate({ url });
      await Promise.all([early, Page.loadEventFired()]);
      return [(await Page.getFrameTree()).frameTree.frame.url, (await Runtime.evaluate({ expression: 'document.title' })).result.value];
    });`,
  );
  const { ok, json } = await serve();

  await ok('sign_in', { url: app.url });
  await ok('mock_request', { path: '/api/items', status: 503, body: 'mocked' });
  expect(await ok('browser_navigate', { url: '/' })).toContain('503 mocked');
  expect(await json('visit', { url: `${app.url}/me` })).toEqual([`${app.url}/me`, 'Me']);
  expect(await ok('browser_snapshot')).toContain('user=sample');
  expect(await ok('browser_inspect', { what: 'recording' })).toContain('/me');
  expect(await ok('browser_navigate', { url: '/me', fresh: true })).not.toContain('user=sample');
  expect(await ok('browser_navigate', { url: '/' })).toContain('503 mocked');
  expect(await ok('browser_navigate', { url: '/', session: 'other' })).toContain('200 real');
  expect([await json('identity'), await json('identity', { session: 'other' })]).toEqual([0, 1]);
  await ok('clear_mocks');
  expect(await ok('browser_navigate', { url: '/' })).toContain('200 real');
});

test('plugins of either shape load from hover.config, once, and again when it changes', async () => {
  const config = (greeting) => `import { defineConfig, definePlugin } from 'hoverweave';
    import { defineHoverPlugin } from 'hoverweave/plugin-api';
    let calls = 0;
    const own = definePlugin({ name: 'own', defaultConfig: { greeting: 'Hello' }, onLoad(ctx) {
      ctx.mcp.registerTool({ name: 'greet', description: '', handler() {
        process.stdout.write('noise');
        return [ctx.config.greeting, ++calls, process.pid];
      } });
    } });
    const both = defineHoverPlugin(() => ({ apiVersion: 1, name: 'both', mode: { id: 'perf', label: 'Perf' },
      hooks: { 'hover:mode:activate'() {} }, tools: [{ name: 'vitals', description: '', handler: () => 'Good' }] }));
    export default defineConfig({ plugins: [{ plugin: own, config: { greeting: '${greeting}' } }, both(), false] });`;
  const { serve, project } = createMachine({ 'hover.config.ts': config('Hi') });
  const { names, json, ok, fails, pid } = await serve();
  expect(await names()).toEqual(expect.arrayContaining(['greet', 'vitals']));
  expect([await json('greet'), await json('greet')]).toEqual([
    ['Hi', 1, pid],
    ['Hi', 2, pid],
  ]);
  expect(await ok('vitals')).toBe('Good');
  project.write('hover.config.ts', config('Hey'));
  expect(await json('greet')).toEqual(['Hey', 1, pid]);
  project.write('hover.config.ts', "export default { plugins: ['a-name'] }");
  expect(await fails('greet')).toContain('plugins[0] is not a plugin');
  project.write('hover.config.ts', 'export default {}');
  expect(await names()).not.toContain('greet');
});

const mode = (name, id, more = {}) => ({ apiVersion: 1, name, mode: { id, label: id }, ...more });

test.for([
  [[mode('a', 'x'), mode('a', 'y')], 'Two plugins are named a'],
  [[mode('a', 'x'), mode('b', 'x')], 'The plugins a and b both have the mode "x"'],
  [[mode('a', 'x', { apiVersion: 2 })], 'has apiVersion 2'],
  [[mode('a', 'Not Kebab')], 'mode.id: Invalid input: expected lower-case kebab case'],
  [[mode('a', 'x', { mcpServers: [{ id: 's' }] })], 'mcpServers[0].command'],
  [[{ name: 'a', onLoad: () => Promise.reject(new Error('No database')) }], 'No database'],
])('a project whose plugins conflict or fail is refused: %#', async ([plugins, message]) => {
  const { root } = createProject();
  await expect(new PluginHost({ plugins, log() {} }).load({ root, config: {} })).rejects.toThrow(message);
});

test('a mode plugin becomes a record, and tools from elsewhere pass through the same hooks', async () => {
  const { root } = createProject();
  const manifest = mode('perf', 'perf');
  const filter = { name: 'filter', beforeToolCall: (_name, { n }) => ({ n: n + 1 }) };
  const host = new PluginHost({ plugins: [() => manifest, filter] });
  const pipeline = new Pipeline(root, { extensions: host });
  onTestFinished(() => pipeline.close());
  await pipeline.catalog();
  expect(host.records[0]).toEqual({ name: 'perf', source: 'project', manifest });

  let notices = 0;
  pipeline.onChange(() => notices++);
  const run = async ({ n }) => ({ content: [{ type: 'text', text: `${n}` }] });
  host.setTools('perf', [{ name: 'measure', description: '', schema: () => ({}), validate: (args) => args, run }]);
  expect(await pipeline.call('measure', { n: 1 })).toEqual({ content: [{ type: 'text', text: '2' }] });
  host.setTools('perf', []);
  await expect(pipeline.call('measure', {})).rejects.toThrow('There is no measure');
  expect(notices).toBe(2);
});
