import fc from 'fast-check';
import { compile } from 'svelte/compiler';
import { describe, expect, test } from 'vitest';
import { parse } from 'vue/compiler-sfc';
import { readTree } from '../src/project/file-ids.ts';
import { whyElsewhere } from '../src/spec/changed/elsewhere.ts';
import { Files } from '../src/spec/changed/files.ts';
import { Imports } from '../src/spec/changed/imports.ts';
import { originsOf, unitsRun } from '../src/spec/changed/origins.ts';
import { changedUnits, readUnits } from '../src/spec/changed/units.ts';
import { Untracked, whyOutdated } from '../src/spec/changed/untracked.ts';
import { createProject } from './helpers/project.ts';

const filesOf = (files) => new Files(readTree(createProject(files, { playwright: false }).root));
const changed = (path, before, now) => changedUnits(readUnits(path, before).top, readUnits(path, now).top);

describe('the units that an edit changes', () => {
  const MODULE = `import { used, unused } from './other';
const LIMIT = 3;
export function outer({ size }) { const inner = () => used(size); return <b onClick={inner}>outer</b>; }
class Box { field = 'field'; method(@inject('token') dep) {} get value() { return 'value'; } }`;
  const VUE = `<script>export const shared = 'shared';</script>
<script setup lang="ts" generic="T extends Array<string>">
import Child from './Child.vue';
const label: string = 'label';
</script>
<template><template v-if="label">markup</template></template>
<route>{ path: '/custom' }</route>
<style>b { color: red }</style>`;
  const SVELTE = `<script module>export const shared = 'shared';</script>
<script>import Child from './Child.svelte'; let label = 'label';</script>
<b>markup</b><style>b { color: red }</style>`;

  test.for([
    ['>outer<', '>other<', [1]],
    ['{ size }', '{ size, colour }', [1]],
    ['used(size)', 'used(size + 1)', [2]],
    ["'value'", "'other'", [3]],
    ['= 3', '= 4', [0]],
    ["'field'", "'other'", [0]],
    ["'token'", "'other'", [0]],
    ['function outer', 'async function outer', [0]],
    ['{ size }', '{ size }, more', [0]],
    ['used(size)', 'used(unused)', [0]],
    ['used(size)', "used(require('./gone'))", [0]],
    ['used(size)', "used(new URL('./gone', import.meta.url))", [0]],
    ['{ const inner', "{ 'use server'; const inner", [0]],
  ])('in a module, from %s to %s', ([from, to, units]) => {
    expect(changed('a.tsx', MODULE, MODULE.replace(from, to))).toEqual(units);
  });

  test.for([
    ['a.vue', VUE, ['shared', 'Child.', 'red', 'custom']],
    ['a.svelte', SVELTE, ['shared', 'Child.', 'red']],
  ])('in %s', ([path, text, topLevel]) => {
    const after = (word) => changed(path, text, text.replace(word, `x${word}`));
    expect(topLevel.map(after)).toEqual(topLevel.map(() => [0]));
    expect(['label', 'markup'].map(after)).toEqual([[1], [1]]);
  });

  test("in a component's plain script", () => {
    const text = `<template><b>markup</b></template>
<script lang="ts">export default { name: 'name', data: () => ({ a: 'data' }), methods: { save(a: 1) { return 'saved'; } } };</script>`;
    const after = (word) => changed('a.vue', text, text.replace(word, `${word}x`));
    expect(["'name", 'markup', "'data", "'saved"].map(after)).toEqual([[0], [1], [2], [3]]);
    expect(readUnits('a.vue', text).owners[text.indexOf('saved')]).toBe(3);
  });

  test('never come to none', () => {
    const edits = fc.tuple(fc.nat(MODULE.length), fc.nat(3), fc.constantFrom('', 'x', ' ', ';', '()=>1', '😀', '}{'));
    const isNoticed = ([at, length, text]) => {
      const now = MODULE.slice(0, at) + text + MODULE.slice(at + length);
      return now === MODULE || !readUnits('a.tsx', now) || changed('a.tsx', MODULE, now).length > 0;
    };
    fc.assert(fc.property(edits, isNoticed), { seed: 1, numRuns: 500 });
  });
});

describe('a script that is served as it is', () => {
  const TEXT = "// é😀\nfunction idle() {\n  return 'idle';\n}\nfunction busy() {\n  return 'busy';\n}\n";
  const rangesIn = (script) => [
    [0, script.length, true],
    ...[...script.matchAll(/function (\w+)[^}]*\}/g)].map(({ 0: all, 1: name, index }) => [
      index,
      index + all.length,
      name === 'busy',
    ]),
  ];

  test.for([
    ['plain', TEXT, TEXT],
    ['from Windows', `\uFEFF${TEXT.replaceAll('\n', '\r\n')}`, TEXT.replaceAll('\n', '\r\n')],
  ])('is matched with its file: %s', ([, saved, script]) => {
    const origins = originsOf(filesOf({ 'public/ä b.js': saved }), 'http://localhost/%C3%A4%20b.js?v=2', script);
    expect([...unitsRun(origins, rangesIn(script))]).toEqual([['public/ä b.js', [0, 2]]]);
    expect([...unitsRun(origins, rangesIn(`${script} `))]).toEqual([['public/ä b.js', [0, 1, 2]]]);
  });

  test('is stale when a line differs', () => {
    const files = filesOf({ 'public/app.js': TEXT });
    expect(originsOf(files, 'http://localhost/app.js', TEXT.replace("'idle'", '1')).gap).toMatch(/may be stale/);
  });
});

describe("a dev server's module", () => {
  const mapOf = (source, text, mappings = '') =>
    JSON.stringify({ version: 3, sources: [source], sourcesContent: [text], names: [], mappings });

  test.for(['', 'export {};\n'])('is not stale when only %j is left of its types', (script) => {
    const files = filesOf({ 'src/types.ts': 'export type A = 1;' });
    expect(originsOf(files, 'http://localhost/src/types.ts', script).gap).toBeUndefined();
  });

  test.for([
    ['that it needs', '/src/A.jsx', 'return mark();', [0]],
    ['that its JSX needs, in a bundle too', '/bundle.js', 'return <b />;', [0]],
    ['that a bundler may have inlined it into', '/bundle.js', 'return mark();', [0, 1]],
  ])('and a line at the top level %s', ([, address, body, units]) => {
    const TEXT = `function A() {\n${body}\n}`;
    const script = 'import "jsx";\nfunction A() {\nreturn jsx("b");\n}';
    const ranges = [
      [0, script.length, true],
      [script.indexOf('function'), script.length, false],
    ];
    const map = mapOf('/src/A.jsx', TEXT, 'AACO;AADP;AACA');
    const origins = originsOf(filesOf({ 'src/A.jsx': TEXT }), `http://localhost${address}`, script, map);
    expect(unitsRun(origins, ranges).get('src/A.jsx')).toEqual(units);
  });

  test("has not run when Vue's compiler only rewrote its export", () => {
    const text = '<script>\nexport default {\ndata() { return { a: 1 }; } };\n</script>\n';
    const { descriptor } = parse(text, { filename: 'A.vue' });
    const script = descriptor.script.content.replace('export default', 'const _sfc_main');
    const ranges = [
      [0, script.length, true],
      [script.indexOf('data'), script.lastIndexOf(' }'), false],
    ];
    const map = JSON.stringify(descriptor.script.map);
    const origins = originsOf(filesOf({ 'A.vue': text }), 'http://localhost/A.vue', script, map);
    expect(unitsRun(origins, ranges).get('A.vue')).toEqual([0, 1]);
  });

  test("is known with the rule that Svelte's plugin adds", () => {
    const files = filesOf({ 'A.svelte': '<style>b {}</style>' });
    const origins = originsOf(files, 'http://localhost/A.svelte', 'a', mapOf('A.svelte', '<style>b {} *{}</style>'));
    expect(origins.parts.map(({ path }) => path)).toEqual(['A.svelte']);
  });

  test('from beyond the project is watched, and is a gap if it cannot be found', () => {
    const linked = createProject({ 'price.ts': 'export default 1;' }, { playwright: false });
    const files = filesOf({});
    const behind = (address) =>
      new Untracked(files, files.tree.folder).behind(
        originsOf(files, `http://localhost${address}`, 'a', mapOf('price.ts', 'export default 1;')),
      );
    const { stamps, gap } = behind(`/@fs/${linked.path('price.ts').replaceAll('\\', '/').replace(/^\//, '')}`);
    expect([gap, whyOutdated(files, stamps)]).toEqual([undefined, undefined]);
    linked.write('price.ts', 'export default 2;');
    expect(whyOutdated(new Files(files.tree), stamps)).toMatch(/price\.ts changed/);
    expect(behind('/lost/price.ts').gap).toMatch(/not among the project's files/);
  });
});

test('a bundle is stale also under an address that differs from its folder', () => {
  const map = { version: 3, sources: ['../../src/a.js'], sourcesContent: ['old'], names: [], mappings: '' };
  const origins = originsOf(
    filesOf({ 'web/src/a.js': 'now' }),
    'http://localhost/app/v1/js/b.js',
    'a',
    JSON.stringify(map),
  );
  expect(origins.gap).toMatch(/web\/src\/a\.js .* stale/);
});

describe('a compiled component', () => {
  const TEXT =
    '<script>\n  let count = $state(0);\n</script>\n<button onclick={() => count++}>Clicked {count}</button>\n';
  const { code, map } = compile(TEXT, { filename: 'Counter.svelte' }).js;
  const units = (wasShown, mappings = map.mappings) => {
    const mapText = JSON.stringify({ ...map, sourcesContent: [TEXT], mappings });
    const origins = originsOf(filesOf({ 'Counter.svelte': TEXT }), 'http://localhost/Counter.svelte', code, mapText);
    const own = [code.indexOf('function Counter'), code.lastIndexOf('\n}') + 2, wasShown];
    return unitsRun(origins, [[0, code.length, true], own]).get('Counter.svelte');
  };

  test('has run only if it was shown', () => {
    expect([units(true), units(false)]).toEqual([[0, 1], [0]]);
  });

  test('counts as run when its map is off by a line', () => {
    expect(units(false, `AACA;${map.mappings}`)).toEqual([0, 1]);
  });
});

describe('a file that the browser loads', () => {
  const why = (more) => {
    const files = filesOf({
      'web/main.js': "import './lib/price.js';",
      'web/lib/price.js': 'export default 1;',
      ...more,
    });
    const loaded = new Set(['web/main.js', 'web/lib/price.js']);
    return whyElsewhere('web/lib/price.js', { files, imports: new Imports(files), loaded, specs: new Set() });
  };

  test.for([
    ['by require', { 'server.js': "require('./web/lib/price')" }],
    ['through another such file', { 'server.js': "vite.ssrLoadModule('/web/main.js')" }],
    ['through a barrel', { 'server.js': "import './web/lib'", 'web/lib/index.js': "export * from './price.js';" }],
    ['by an alias', { 'server.js': "import price from '@/lib/price'" }],
    ['by an alias of any name', { 'server.js': "import price from '#money'" }],
    ['as a package', { 'server.js': "import '@acme/web'", 'web/package.json': '{ "name": "@acme/web" }' }],
    ['by a path that is put together', { 'server.js': "await import(join(root, 'price.js'))" }],
    ['in a sandbox', { 'server.js': "require('node:vm').runInNewContext(read('web/lib/price.js'))" }],
    ['from a folder', { 'server.js': "for (const name of readdirSync('web/lib')) require(name)" }],
    [
      'in a cycle',
      { 'server.js': "import './routes.js'", 'routes.js': "import './server.js'; import './web/main.js'" },
    ],
    [
      'that an unvisited route seems to import',
      {
        'server.js': "import './web/lib/price.js'",
        'web/main.js': "import './lib/price.js'; import('./route.js'); import(`./texts/` + 'server')",
        'web/route.js': "import 'toolkit/server'",
      },
    ],
    [
      'through a helper of tests',
      { 'server.js': "import './__tests__/data.js'", '__tests__/data.js': "import '../web/lib/price.js'" },
    ],
  ])('may be run by a server %s', ([, files]) => {
    expect(why(files)).toMatch(/^(server|routes)\.js, which no spec's browser loaded/);
  });

  test('may be rendered by a server when the page hydrates, or its package has such a framework', () => {
    expect(why({ 'web/main.js': "import './lib/price.js'; hydrateRoot(app)" })).toMatch(/hydrates/);
    expect(why({ 'web/package.json': '{ "dependencies": { "next": "16" } }' })).toMatch(/^next may/);
  });

  test.for([
    ['only serves it', { 'server.js': "import fs from 'node:fs'; fs.readFileSync('web/lib/price.js')" }],
    ['takes only its types', { 'server.ts': "import type { Price } from './web/lib/price.js'" }],
    ['has a file of the same name', { 'api/server.js': "import './lib/price.js'", 'api/lib/price.js': '' }],
    [
      'imports a package with such a file',
      { 'server.js': "import 'money/price'", 'package.json': '{ "dependencies": { "money": "^1.0.0" } }' },
    ],
    [
      'is absent, and routes that no spec opens import it',
      {
        'web/main.js': "import './lib/price.js'; import.meta.glob('./pages/*.js'); import('@/help.js')",
        'web/pages/cart.js': "import '../lib/price.js'",
        'web/help.js': "import '@/lib/price'",
      },
    ],
  ])("is the browser's alone when a server %s", ([, files]) => {
    expect(why(files)).toBeUndefined();
  });
});
