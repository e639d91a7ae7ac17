import { SourceMap } from 'node:module';
import { join } from 'node:path';

import { compile } from 'svelte/compiler';
import { expect, test } from 'vitest';
import { stampSources } from '../src/vite/stamp.ts';
import { repoRoot } from './helpers/project.ts';

function stamp(file, code) {
  const plugin = stampSources();
  plugin.configResolved({ root: repoRoot });
  return plugin.transform.handler(code, join(repoRoot, file));
}

const stampsIn = ({ code }) =>
  [...code.matchAll(/<([\w-]+) data-hover-source="([^"]*)"/g)].map(([, tag, place]) => `${tag} ${place}`);

test('JSX: elements are stamped, and components, strings and other renderers are not', async () => {
  const source = `const é = '😀<div>';\r\nexport const A = <T,>(x: T) => (\r\n  <div><Card /><mesh /><a.b /><my-tag/>\r\n<p data-hover-source="mine" />{x}</div>);`;
  const result = await stamp('src/a.tsx', source);
  expect(stampsIn(result)).toEqual(['div src/a.tsx:3:3', 'my-tag src/a.tsx:3:31', 'p mine']);
  const column = result.code.split('\n')[2].indexOf('Card');
  expect(new SourceMap(JSON.parse(result.map)).findEntry(2, column)).toMatchObject({
    originalLine: 2,
    originalColumn: 8,
  });
});

test('Vue: native elements of the template', async () => {
  const source = `<script setup lang="ts">const a = '<b>'</script>
<template>
  <ul v-if="1 < 2"><!-- <i> -->
    <template v-for="x in 2"><li>{{ '<u>' }}</li></template><my-card /><slot />
  </ul>
</template>`;
  expect(stampsIn(await stamp('A.vue', source))).toEqual(['ul A.vue:3:3', 'li A.vue:4:30']);
});

test('Svelte: elements in blocks, whatever language the styles are in', async () => {
  const markup = `<script lang="ts">let a: string = '<b>'</script>
{#if a < 'z'}<p>{a}</p>{:else}<Card><input /></Card>{/if}`;
  const styled = await stamp('A.svelte', `${markup}\n<style lang="sass">\np\n  color: $red\n</style>`);
  expect(stampsIn(styled)).toEqual(['p A.svelte:2:14', 'input A.svelte:2:37']);
  const { js } = compile((await stamp('{odd}.svelte', markup)).code, { generate: 'server' });
  expect(js.code).toContain('{odd}.svelte:2:14');
});

test.each([
  ['broken.jsx', '<div'],
  ['broken.svelte', '<p>{#if}'],
  ['node_modules/x/a.jsx', '<div />'],
  ['a.jsx?raw', '<div />'],
  ['A.vue?vue&type=style', '<template><p /></template>'],
])('%s is left alone', async (file, code) => {
  expect(await stamp(file, code)).toBeUndefined();
});
