// Whether code that a browser loads may also run where no coverage is taken: on a server, in a build or in a test.
import { posix } from 'node:path';
import type { Files } from './files.ts';
import type { Import, Imports } from './imports.ts';

const SERVER_RENDERERS = [
  '@analogjs/platform',
  '@angular/ssr',
  '@builder.io/qwik',
  '@docusaurus/core',
  '@qwik.dev/core',
  '@react-router/dev',
  '@remix-run/dev',
  '@solidjs/start',
  '@sveltejs/kit',
  '@tanstack/react-start',
  '@tanstack/solid-start',
  '@vitejs/plugin-rsc',
  'astro',
  'gatsby',
  'next',
  'nuxt',
  'vike',
  'vite-ssg',
  'vitepress',
  'waku',
];
const HYDRATES = /\b(hydrateRoot|createSSRApp|hydrate)\s*\(/;
const UNIT_TEST = /\.(test|spec|stories|bench|cy)\.\w+$|(^|\/)__(tests|mocks)__\//;
const UNIT_TOOLS = /\bfrom\s*['"](vitest['"]|@(testing-library|storybook|jest)\/)/;
const RE_EXPORT =
  /export\s*(?:type\s*)?(?:\*(?:\s*as\s+\w+)?|\{[^}]*\})\s*from\s*(['"]).*?\1;?|\/\/.*|\/\*[\s\S]*?\*\//g;

/** The framework of the package that holds a file, if it is one that renders on the server. */
export function serverRendererOf(files: Files, path: string): string | undefined {
  const folder = posix.dirname(path);
  const manifest = posix.join(folder, 'package.json');
  if (files.tree.ids.has(manifest)) return SERVER_RENDERERS.find((name) => files.text(manifest).includes(`"${name}":`));
  return folder === '.' ? undefined : serverRendererOf(files, folder);
}

/** A test that another runner runs and nothing imports. `imports` is slow, so it is asked last. */
export function isLoneUnitTest(path: string, files: Files, imports: () => Imports): boolean {
  const text = UNIT_TEST.test(path) ? files.text(path) : '';
  return UNIT_TOOLS.test(text) && !text.includes('playwright') && imports().of(path).length === 0;
}

export interface Surroundings {
  files: Files;
  imports: Imports;
  /** The files that some spec's browser has loaded. */
  loaded: Set<string>;
  specs: Set<string>;
}

/** Why a file may run outside the browser, if it may: each file that leads to it has to belong to the browser too. */
export function whyElsewhere(path: string, { files, imports, loaded, specs }: Surroundings): string | undefined {
  const users = new Set([path]);
  for (const file of users) for (const { importer } of imports.of(file)) users.add(importer);
  const isUnitTest = (file: string) =>
    (UNIT_TEST.test(file) || UNIT_TOOLS.test(files.text(file))) &&
    !specs.has(file) &&
    !files.text(file).includes('playwright');
  const suspects = [...users].filter((file) => !isUnitTest(file));

  for (const file of suspects) {
    const framework = serverRendererOf(files, file);
    if (framework) return `${framework} may also run it on the server`;
    if (HYDRATES.test(files.text(file))) return `${file} hydrates, so a server may also render it`;
    if (files.text(file).includes(`${posix.basename(path)}?raw`)) return `${file} uses its text`;
  }

  // Routes and dialogs that no spec has opened, with all that they import.
  const unvisited = new Set<string>();
  const leadsThere = ({ importer, isLazy, isSure }: Import) =>
    isSure && (unvisited.has(importer) || (isLazy && loaded.has(importer)));
  const unloaded = suspects.filter((file) => !loaded.has(file));
  for (let size = -1; size < unvisited.size; ) {
    size = unvisited.size;
    for (const file of unloaded) if (imports.of(file).some(leadsThere)) unvisited.add(file);
  }
  // A bundle holds nothing of a file that only passes exports on.
  const isBarrel = (file: string) => files.text(file).replace(RE_EXPORT, '').trim() === '';
  const stranger = unloaded.find((file) => !unvisited.has(file) && !isBarrel(file));
  return stranger && `${stranger}, which no spec's browser loaded, may use it`;
}
