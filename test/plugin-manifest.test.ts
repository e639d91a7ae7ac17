import { readFileSync } from 'node:fs';
import { basename, dirname, join } from 'node:path';
import { fromJsonSchema } from '@modelcontextprotocol/server';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { coversHost } from '../src/plugins/guest/network.ts';
import { folderName, Home } from '../src/plugins/home.ts';
import { grantsOf, readManifest } from '../src/plugins/manifest.ts';
import { publishedSchema } from '../src/plugins/manifest-schema.ts';
import { HoverError } from '../src/project/errors.ts';
import { createProject, repoRoot } from './helpers/project.ts';

const VALID = { name: 'sample', version: '1.0.0', entry: 'index.js' };

function read(manifest, project = createProject({ 'index.js': '' }, { playwright: false })) {
  project.write('weavetab.json', typeof manifest === 'string' ? manifest : JSON.stringify({ ...VALID, ...manifest }));
  return readManifest(project.root);
}

test.for([
  ['{\n"name": "a"\n"version": "1" }', 'comma expected on line 3'],
  ['[]', 'must hold an object'],
  [{ name: undefined }, 'name is missing'],
  [{ name: '../up' }, 'name must be a name as npm has them'],
  [{ version: 1 }, 'version must be a text such as "1.0.0"'],
  [{ entry: 'dist/index.js' }, 'no such file. Build the plugin first'],
  [{ entry: '../index.js' }, "entry must be inside the plugin's folder"],
  [{ engines: { weavetab: '^3.0.0' } }, 'engines.weavetab asks for ^3.0.0, and this host has plugin API level 2.5.1'],
  [{ engines: { weavetab: 'newest' } }, 'not a version range'],
  [{ engines: { node: '>=99' } }, 'engines.node asks for >=99'],
  [{ permisions: {} }, '"permisions" is not a field. Did you mean "permissions"?'],
  [{ permissions: { tool: {} } }, 'permissions has "tool", which is not a permission. Did you mean "tools"?'],
  [
    { permissions: { cdp: { evalute: true } } },
    'permissions.cdp has "evalute", which is not a permission. Did you mean "evaluate"?',
  ],
  [{ permissions: { tools: { add: 'yes' } } }, 'permissions.tools.add must be true or false'],
  [{ permissions: { tools: { override: 'browser_click' } } }, 'permissions.tools.override must be a list'],
  [{ permissions: { cdp: true } }, 'permissions.cdp must be an object'],
  [{ permissions: ['tools.ad'] }, 'Did you mean "tools.add"?'],
  [{ description: 'x'.repeat(300_000) }, 'is larger than 256 kB'],
])('a faulty manifest gets a precise message: %#', async ([manifest, message]) => {
  await expect(read(manifest)).rejects.toThrow(message);
});

test('grouped and dotted permissions, and their other spellings, read the same', async () => {
  const grouped = {
    tools: { add: true, override: ['browser_click'], remove: [], reason: 'Why' },
    hooks: { beforeToolCall: true, onAfterAction: false },
    fs: { read: true },
    network: { domains: ['api.example.com'] },
  };
  const dotted = [
    'tools.add',
    'tools.override.browser_click',
    'hooks.onBeforeAction',
    'fs.read',
    'network.domains:api.example.com',
  ];
  const grants = [
    'filesystem.read:.',
    'hooks.onBeforeAction',
    'network.domains:api.example.com',
    'tools.add',
    'tools.override:browser_click',
  ];
  for (const permissions of [grouped, dotted]) {
    const manifest = await read(`\ufeff// Mine\r\n${JSON.stringify({ ...VALID, author: 'A', permissions })}`);
    expect(grantsOf(manifest.asks).sort()).toEqual(grants);
  }
});

test('any JSON in a manifest is read or refused with a message', async () => {
  const project = createProject({ 'index.js': '' }, { playwright: false });
  const keys = fc.constantFrom('tools', 'cdp', 'add', 'override', 'reason', 'constructor', '__proto__', 'weavetab');
  const value = fc.oneof(
    fc.jsonValue({ maxDepth: 2 }),
    fc.dictionary(keys, fc.dictionary(keys, fc.jsonValue({ maxDepth: 1 }))),
  );
  const field = fc.constantFrom('name', 'entry', 'engines', 'permissions', 'tools');
  const property = fc.asyncProperty(field, value, async (key, given) => {
    await read({ [key]: given }, project).catch((error) => expect(error).toBeInstanceOf(HoverError));
  });
  await fc.assert(property, { seed: 1, numRuns: 200 });
});

test('no name leads out of the plugins folder', () => {
  const home = new Home('home');
  const name = fc.string({ unit: fc.constantFrom('.', '/', '\\', 'a', ':', '*', '\0', 'é') });
  const property = fc.property(name, (given) => {
    expect(dirname(home.dataFolder(given))).toBe(join(home.folder, 'plugins'));
    expect(basename(home.dataFolder(given))).toMatch(/^[\w.-]*[\w-]$/);
  });
  fc.assert(property, { seed: 1 });
  expect(['@scope/my-plugin', 'con'].map(folderName)).toEqual(['_scope_my-plugin', '_con']);
});

test('a declared host covers what it says and no more', () => {
  const covers = (declared) =>
    ['example.com', 'api.example.com', 'badexample.com'].filter((host) => coversHost(declared, host, 443));
  expect(covers('Example.com')).toEqual(['example.com']);
  expect(covers('https://example.com/path')).toEqual(['example.com']);
  expect(covers('*.example.com')).toEqual(['api.example.com']);
  expect(covers('example.com:8080')).toEqual([]);
  expect(covers('*')).toHaveLength(3);
});

test('the published JSON Schema is current (npm run docs), and tells good from bad', async () => {
  const json = (file) => JSON.parse(readFileSync(join(repoRoot, file), 'utf8'));
  expect(json('schema/plugin.json')).toEqual(publishedSchema());
  const { validate } = fromJsonSchema(json('schema/plugin.json'))['~standard'];
  expect((await validate(json('examples/mock-plugin/weavetab.json'))).issues).toBeUndefined();
  expect((await validate({ ...VALID, permissions: { cdp: { evalute: true } } })).issues).toBeDefined();
});
