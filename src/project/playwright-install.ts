import { realpathSync } from 'node:fs';
import { createRequire } from 'node:module';
import { dirname, join, resolve } from 'node:path';
import { pathToFileURL } from 'node:url';
import { existingFiles, foldersUpFrom } from './paths.ts';

const PACKAGE = '@playwright/test';
const require = createRequire(import.meta.url);

export interface PlaywrightInstall {
  /** The folder of the `@playwright/test` package. */
  folder: string;
  /** True when the project has none, so that ours stands in. */
  borrowed: boolean;
}

/** Looks only where an `import` would: `require.resolve` also follows NODE_PATH, which pnpm points at our own copy. */
export function findPlaywright(root: string): PlaywrightInstall {
  const installed = nearest(root, `node_modules/${PACKAGE}`);
  const own = underPlugAndPlay(root) ?? (installed && realpathSync(installed));
  return own ? { folder: own, borrowed: false } : ourPlaywright();
}

/** Its major and minor version, or nothing where its files are packed in an archive. */
export function releaseOf({ folder }: PlaywrightInstall): string | undefined {
  const [manifest] = existingFiles(folder, ['package.json']);
  return manifest && require(manifest).version.replace(/\.\d+(-.*)?$/, '');
}

export function ourPlaywright(): PlaywrightInstall {
  return { folder: dirname(require.resolve(`${PACKAGE}/package.json`)), borrowed: true };
}

/** What Node needs to find the project's packages. Yarn's Plug'n'Play has no node_modules, but hooks of its own. */
export function nodeArgumentsFor(root: string): string[] {
  const hooks = nearest(root, '.pnp.cjs');
  if (!hooks) return [];
  const loaders = existingFiles(dirname(hooks), ['.pnp.loader.mjs']);
  return ['--require', hooks, ...loaders.flatMap((file) => ['--no-warnings', '--loader', pathToFileURL(file).href])];
}

function underPlugAndPlay(root: string): string | undefined {
  const hooks = nearest(root, '.pnp.cjs');
  try {
    return hooks && resolve(require(hooks).resolveToUnqualified(PACKAGE, join(root, 'package.json')));
  } catch {
    // It throws for a package that is not a dependency.
    return undefined;
  }
}

function nearest(root: string, name: string): string | undefined {
  return foldersUpFrom(root).flatMap((folder) => existingFiles(folder, [name]))[0];
}
