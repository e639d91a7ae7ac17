import { createHash } from 'node:crypto';
import fs from 'node:fs';
import { createServer } from 'node:http';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { createMachine, pluginFiles, servePages, WEAVETAB } from './helpers/plugins.ts';
import { hover, listen, mustRun, run } from './helpers/processes.ts';

const NPM = { npm_config_audit: 'false', npm_config_fund: 'false', npm_config_prefer_offline: 'true' };
const filesIn = (folder) => fs.readdirSync(folder, { recursive: true }).sort();

// The sample of the Weavetab plugin specification, as printed there.
const SAMPLE = `import { definePlugin, type PluginContext } from "@weavetab/sdk";

export default definePlugin({
  name: "weavetab-plugin-sample",
  version: "1.0.0",
  description: "Sample custom tool plugin for Weavetab",

  defaultConfig: {
    enableHud: true,
  },

  async onLoad(ctx: PluginContext) {
    ctx.mcp.registerTool({
      name: "custom_analyzer",
      description: "Performs custom DOM analysis",
      schema: {
        type: "object",
        properties: {
          selector: { type: "string", description: "Target CSS selector" }
        },
        required: ["selector"]
      },
      handler: async (args: { selector: string }, session: any) => {
        if (ctx.config.enableHud && session) {
          await ctx.extension.showThought(session, \`Analyzing \${args.selector}\`);
        }

        return {
          content: [
            { type: "text", text: \`Analysis complete for \${args.selector}\` }
          ]
        };
      }
    });
  },

  async onUnload(ctx: PluginContext) {
  }
});`;
const SAMPLE_MANIFEST = {
  $schema: 'https://weavetab.dev/schema/plugin.json',
  name: 'weavetab-plugin-sample',
  version: '1.0.0',
  entry: 'dist/index.js',
  engines: { weavetab: '^2.5.1', node: '>=18.0.0' },
  permissions: {
    extension: { hud: true, reason: 'Displays HUD thoughts' },
    cdp: { evaluate: true, reason: 'Runs DOM analysis' },
    tools: { add: true, reason: 'Registers the custom_analyzer tool' },
  },
  tools: [{ name: 'custom_analyzer', description: 'Performs custom DOM analysis' }],
};

// An expected error that does not occur fails the build, so this shows that the types are not just `any`.
const TYPE_CHECKS = `import { defineHoverPlugin, definePlugin, defineTool } from '@weavetab/sdk';
import { z } from 'zod';
const fromZod = defineTool({ name: 'a', description: '', schema: z.object({ n: z.number().default(1) }),
  handler(args) { const n: number = args.n;
    // @ts-expect-error
    args.other; return n; } });
const fromFields = defineTool({ name: 'b', description: '', schema: { text: z.string() },
  // @ts-expect-error
  handler: ({ text }) => text.toFixed() });
const fromJson = defineTool({ name: 'c', description: '',
  schema: { type: 'object', properties: { a: { type: 'string' }, b: { enum: ['x', 'y'] } }, required: ['a'] },
  handler({ a, b }) { const both: [string, 'x' | 'y' | undefined] = [a, b];
    // @ts-expect-error
    b.length; return both; } });
definePlugin({ name: 'p', tools: [fromZod, fromFields, fromJson], defaultConfig: { limit: 1 },
  // @ts-expect-error
  onLoad: (ctx) => ctx.config.limit.trim() });
defineHoverPlugin<{ verbose?: boolean }>((opts) => ({ apiVersion: 1, name: 'm', mode: { id: 'm', label: 'M' },
  hooks: { async 'hover:mode:activate'(ctx) { if (opts?.verbose) ctx.broadcast({ type: 'm:started' }); } } }));
// @ts-expect-error
defineHoverPlugin(() => ({ apiVersion: 2, name: 'm' }));`;

test('a scaffold builds and passes its test, and is added, called, listed and removed', {
  timeout: 240_000,
}, async () => {
  const app = await servePages({ '/': '<p>a</p><p>b</p><p>c</p>' });
  const { weavetab, sources, home, serve, environment } = createMachine({}, { HOVER_TARGET: app.url });
  const npm = (...args) =>
    mustRun(sources.path('word-tools'), ['npm', ...args], { env: { ...NPM, HOVER_HEADLESS: '1' } });
  expect((await weavetab('init', 'word-tools')).stdout).toContain('npm test');
  expect((await weavetab('init', 'word-tools')).stderr).toContain('is not an empty folder');
  await npm('install');
  sources.write('word-tools/src/sample.ts', SAMPLE);
  sources.write('word-tools/src/type-checks.ts', TYPE_CHECKS);
  expect(await npm('test')).toMatch(/pass 1\b/);

  const added = await weavetab('plugin', 'add', './word-tools', '--yes');
  expect(added.stdout).toMatch(/cdp\.evaluate: may run code in the page.*\n +Its reason: Counts elements/);
  expect(added.stdout).toContain('tools: word_tools_count');
  // The sample brings no SDK and no package.json.
  sources.write('sample/dist/index.js', sources.read('word-tools/dist/sample.js'));
  sources.write('sample/weavetab.json', JSON.stringify(SAMPLE_MANIFEST));
  await mustRun(sources.root, hover('plugin', 'add', 'sample', '-y'), { env: environment });

  const server = await serve();
  expect(await server.ok('custom_analyzer', { selector: 'h1' })).toBe('Analysis complete for h1');
  expect(await server.fails('custom_analyzer', {})).toContain("required property 'selector'");
  await server.ok('browser_navigate', { url: '/' });
  expect(await server.ok('custom_analyzer', { selector: 'p' })).toBe('Analysis complete for p');
  expect(await server.json('word_tools_count', { selector: 'p' })).toEqual({ selector: 'p', count: 3 });
  expect(await server.fails('word_tools_count', { selector: 7 })).toMatch(/^Nothing was done.*selector: /);
  expect((await weavetab('plugin', 'list')).stdout).toMatch(/word-tools 0\.1\.0 \(on\)[\s\S]*sample 1\.0\.0 \(on\)/);

  home.write('.weavetab/plugins/word-tools/storage.json', '{}');
  expect((await weavetab('plugin', 'rm', 'word-tools')).stdout).toContain('Its data stays');
  expect(await server.names()).not.toContain('word_tools_count');
  expect(home.has('.weavetab/plugins/word-tools/storage.json')).toBe(true);
  expect(sources.has('word-tools/node_modules/@weavetab/sdk/index.js')).toBe(true);
  await weavetab('plugin', 'rm', 'word-tools', '--purge');
  await weavetab('plugin', 'rm', './sample', '--purge');
  expect(filesIn(home.path('.weavetab'))).toEqual(['plugins', 'plugins.json']);
  expect(sources.has('sample/node_modules')).toBe(false);
});

/** The two requests that npm makes of a registry, for packages that are folders here. */
async function serveRegistry(folders) {
  const answers = new Map();
  const asked = [];
  const url = await listen(
    createServer((request, response) => {
      const path = decodeURIComponent(request.url);
      asked.push(path);
      response.writeHead(answers.has(path) ? 200 : 404).end(answers.get(path) ?? '{}');
    }),
  );
  const packed = JSON.parse(await mustRun(folders[0], ['npm', 'pack', '--json', '--ignore-scripts', ...folders]));
  for (const [index, { name, version, filename }] of packed.entries()) {
    const tarball = fs.readFileSync(join(folders[0], filename));
    const dist = { tarball: `${url}/${filename}`, shasum: createHash('sha1').update(tarball).digest('hex') };
    const manifest = { ...JSON.parse(fs.readFileSync(join(folders[index], 'package.json'), 'utf8')), dist };
    answers.set(`/${filename}`, tarball);
    answers.set(
      `/${name}`,
      JSON.stringify({ name, 'dist-tags': { latest: version }, versions: { [version]: manifest } }),
    );
  }
  return { url, asked };
}

test('a plugin is added by name from a registry, with its dependencies and without their scripts', async () => {
  const { write, weavetab, home, sources, serve, environment } = createMachine();
  const scripts = {
    postinstall: `node -e "require('fs').writeFileSync(process.argv[1], '')" "${sources.path('ran')}"`,
  };
  const library = (name) =>
    write(name, {
      'package.json': JSON.stringify({ name, version: '1.0.0', scripts }),
      'index.js': `module.exports = '${name}'`,
    });
  const top = "import needed from 'needed'; import peer from 'peer';";
  const plugin = write('greeter', {
    ...pluginFiles('greeter', ['tools.add'], "tool('greet', () => [needed, peer])", { top }),
    'package.json': JSON.stringify({
      name: '@sample/greeter',
      version: '1.0.0',
      type: 'module',
      scripts,
      dependencies: { needed: '^1' },
      peerDependencies: { peer: '^1', '@weavetab/sdk': '^2.5.1' },
    }),
  });
  const registry = await serveRegistry([plugin, library('needed'), library('peer')]);
  environment.npm_config_registry = registry.url;
  environment.npm_config_cache = sources.path('npm-cache');

  expect((await weavetab('plugin', 'add', 'absent', '--yes')).stderr).toMatch(/npm could not install absent[\s\S]*404/);
  expect((await weavetab('plugin', 'add', 'needed@1', '--yes')).stderr).toContain('has no weavetab.json');
  expect(home.has('.weavetab')).toBe(false);

  expect(await weavetab('plugin', 'add', '@sample/greeter', '--yes')).toMatchObject({ code: 0, stderr: '' });
  expect(await (await serve()).json('greet')).toEqual(['needed', 'peer']);
  expect(sources.has('ran')).toBe(false);
  expect(registry.asked.join()).not.toContain('weavetab');
  expect((await weavetab('plugin', 'rm', '@sample/greeter')).code).toBe(0);
  expect(filesIn(home.path('.weavetab/packages'))).toEqual([]);
});

test('an add that fails or is not approved leaves nothing behind', async () => {
  const { write, weavetab, home } = createMachine();
  const broken = write(
    'broken',
    pluginFiles('broken', {}, "await ctx.storage.set('a', 1); throw new Error('No API key')"),
  );
  const before = filesIn(broken);
  const unasked = await weavetab('plugin', 'add', broken);
  expect(unasked).toMatchObject({ code: 1, stderr: expect.stringContaining('--yes') });
  expect((await weavetab('plugin', 'add', broken, '--yes')).stderr).toMatch(/broken was not added.*No API key/);
  expect((await weavetab('plugin', 'add', './nowhere', '--yes')).stderr).toContain('is not a package name, a folder');
  expect(filesIn(broken)).toEqual(before);
  expect(home.has('.weavetab')).toBe(false);
  expect((await run(home.root, [WEAVETAB.command, ...WEAVETAB.args, 'plugins'])).stderr).toContain(
    'no command "plugins"',
  );
});

test('a plugin that asks for more stays off until it is approved again', async () => {
  const { add, write, weavetab, serve } = createMachine();
  const fields = "commands: [{ name: 'echo', handler: (args) => args.join('+') }],";
  await add('growing', ['tools.add'], "tool('grow', () => 'grown')", { fields });
  expect((await weavetab('plugin', 'run', 'growing', 'echo')).stderr).toContain('permissions.commands.add');
  write('growing', pluginFiles('growing', ['tools.add', 'commands.add'], "tool('grow', () => 'grown')", { fields }));

  const server = await serve();
  expect(await server.names()).not.toContain('grow');
  expect(server.client.getInstructions()).toContain('The plugin growing is off');
  await expect(server.call('grow')).rejects.toThrow(/asks for more.*commands\.add.*weavetab plugin approve growing/);
  expect(JSON.parse((await weavetab('plugin', 'list', '--json')).stdout).plugins).toMatchObject([{ status: 'off' }]);

  let notices = 0;
  server.client.setNotificationHandler('notifications/tools/list_changed', () => void notices++);
  expect((await weavetab('plugin', 'approve', 'growing', '--yes')).stdout).toContain('commands.add (new)');
  expect(await server.ok('grow')).toBe('grown');
  await expect.poll(() => notices).toBeGreaterThan(0);
  expect((await weavetab('plugin', 'run', 'growing', 'echo', 'a', '--b')).stdout).toBe('a+--b\n');
});
