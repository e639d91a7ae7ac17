import { expect, test } from 'vitest';
import { PERMISSIONS } from '../src/plugins/permissions.ts';
import { createMachine, servePages } from './helpers/plugins.ts';

/** What uses each permission, from inside a tool. */
const USES = {
  'extension.hud': "ctx.extension.showThought(s, 'Hm')",
  'extension.overlay': 's.Overlay.disable()',
  'extension.styles': 's.CSS.disable()',
  'extension.scripts': "s.Page.addScriptToEvaluateOnNewDocument({ source: '1' })",
  'cdp.evaluate': "s.Runtime.evaluate({ expression: '1' })",
  'cdp.network': 's.Network.getAllCookies()',
  'cdp.dom': 's.DOM.getDocument()',
  'cdp.click': "s.tab.act({ do: 'click', on: 'button \"Go\"' })",
  'cdp.navigate': "s.Page.navigate({ url: '/' })",
  'cdp.input': "s.Input.insertText({ text: 'a' })",
  'cdp.screenshot': 's.Page.captureScreenshot()',
  'network.domains': 'fetch(args.url).then((response) => response.text())',
  'network.hosts':
    "new Promise((done, fail) => get(args.url, (response) => done(response.destroy())).on('error', fail))",
  'network.intercept': "s.on('Fetch.requestPaused', () => {})",
  'filesystem.read': "readFileSync('notes/a.txt', 'utf8')",
  'filesystem.write': "(mkdirSync('out', { recursive: true }), writeFileSync('out/b.txt', 'b'))",
  'config.read': 'config.theme',
  'config.write': 'ctx.saveConfig({ saved: true })',
  'desktop.apps': 's.desktop.launch()',
};

/** What is registered on load, by the permission that it takes. */
const REGISTRATIONS = {
  'tools.add': "tool('added', () => 'Added')",
  'tools.override': "ctx.mcp.overrideTool('browser_inspect', () => 'Overridden')",
  'tools.remove': "ctx.mcp.removeTool('verify_specs')",
  'hooks.onBeforeAction': 'ctx.hooks.beforeToolCall(() => ({ __blocked: true }))',
  'hooks.onAfterAction': "ctx.hooks.afterToolCall(() => 'Replaced')",
  'hooks.onPageNavigate': "ctx.hooks.onPageNavigate(() => ctx.storage.set('heard', 1))",
  'hooks.onDOMMutation': "ctx.hooks.onDOMMutation(() => ctx.storage.set('heard', 1))",
  'prompts.add': "ctx.mcp.registerPrompt({ name: 'ask', handler: () => 'Ask' })",
  'resources.add': "ctx.mcp.registerResource({ uri: 'sample://a', handler: () => 'A' })",
  'commands.add': '',
};

const top = `import { execSync } from 'node:child_process';
  import { mkdirSync, readFileSync, writeFileSync } from 'node:fs';
  import { get } from 'node:http';`;
const prober = (
  name,
) => `const uses = { ${Object.entries(USES).map(([key, use]) => `'${key}': (s, args, config) => ${use}`)},
    read: (s, args) => readFileSync(args.path), write: (s, args) => writeFileSync(args.path, ''),
    spawn: () => execSync('echo'), cdp: (s, args) => s.send(args.method, args.params) };
  tool('${name}', async (args, session, config) => void (await uses[args.use](session, args, config)));
  tool('${name}_env', () => Object.keys(process.env));`;

test('every permission is tested', () => {
  expect(Object.keys({ ...USES, ...REGISTRATIONS }).sort()).toEqual(Object.keys(PERMISSIONS).sort());
});

test('each use is denied by name without its permission, and works with it', async () => {
  const app = await servePages({ '/': '<button>Go</button>' });
  const other = await servePages({});
  const files = { 'notes/a.txt': 'a', 'private.txt': 'p', '.weavetab/config.json': '{ "theme": "dark" }' };
  const { add, serve, project, home, sources } = createMachine(files, {
    HOVER_TARGET: app.url,
    SAMPLE_TOKEN: 'hidden',
  });
  const flags = Object.keys(USES).filter((name) => !/^(filesystem|network\.(domains|hosts))/.test(name));
  const lists = ['fs.read:notes', 'fs.write:./out/**', `network.hosts:${new URL(app.url).host}`];
  await add('bare', ['tools.add'], prober('bare'), { top });
  await add('trusted', ['tools.add', ...flags, ...lists], prober('trusted'), { top });
  const { ok, fails, json } = await serve();
  await ok('browser_navigate', { url: '/' });

  for (const use of Object.keys(USES)) {
    const named = use === 'network.hosts' ? 'network.domains' : use;
    expect(await fails('bare', { use, url: other.url })).toContain(
      `needs permissions.${named}. Add "${use.split('.')[0]}": {`,
    );
    if (use === 'desktop.apps') expect(await fails('trusted', { use })).toContain('drives browsers only');
    else await ok('trusted', { use, url: app.url });
  }
  expect(project.read('out/b.txt')).toBe('b');
  expect(JSON.parse(home.read('.weavetab/plugins/trusted/config.json'))).toEqual({ saved: true });

  // What a permission does not list stays denied.
  expect(await fails('trusted', { use: 'network.domains', url: other.url })).toContain('permissions.network.domains');
  expect(other.requests).toEqual([]);
  for (const path of [
    project.path('private.txt'),
    home.path('.weavetab/plugins.json'),
    home.path('.weavetab/plugins/bare/x'),
  ])
    expect(await fails('trusted', { use: 'read', path })).toContain('permissions.filesystem.read');
  for (const path of [
    project.path('notes/a.txt'),
    sources.path('trusted/weavetab.json'),
    home.path('.weavetab/plugins/trusted-2'),
  ])
    expect(await fails('trusted', { use: 'write', path })).toContain('permissions.filesystem.write');
  expect(await fails('trusted', { use: 'spawn' })).toContain('No permission lets');
  for (const method of ['Browser.close', 'Target.createTarget', 'DOM.setFileInputFiles'])
    expect(await fails('trusted', { use: 'cdp', method })).toContain('is not offered to plugins');
  const params = { url: `file://${project.path('private.txt')}` };
  expect(await fails('trusted', { use: 'cdp', method: 'Page.navigate', params })).toContain('file: URLs are refused');
  expect((await json('trusted_env')).join()).not.toMatch(/SAMPLE_TOKEN|HOVER_TARGET|PATH/);
});

test('what is registered without its permission is skipped, and the permission is named', async () => {
  const app = await servePages({ '/': '<h1>Home</h1>' });
  const { add, serve, weavetab, home } = createMachine({}, { HOVER_TARGET: app.url });
  const fields = "commands: { hello: { handler: () => 'Hello' } },";
  await add(
    'eager',
    { tools: { add: false, override: ['browser_snapshot'] } },
    Object.values(REGISTRATIONS).join(';'),
    { fields },
  );
  const listed = (await weavetab('plugin', 'list')).stdout;
  for (const permission of Object.keys(REGISTRATIONS)) expect(listed).toContain(`needs permissions.${permission}.`);

  const { ok, call, names, client } = await serve();
  expect(await ok('browser_navigate', { url: '/' })).toContain('Home');
  expect(await ok('browser_inspect', { what: 'tabs' })).not.toContain('Overridden');
  expect(await names()).toContain('verify_specs');
  await expect(call('added')).rejects.toThrow('Add "tools": { "add": true }');
  await expect(client.getPrompt({ name: 'ask' })).rejects.toThrow('permissions.prompts.add');
  expect(client.getServerCapabilities().resources).toBeUndefined();
  expect(home.has('.weavetab/plugins/eager/storage.json')).toBe(false);
});
