import { realpathSync } from 'node:fs';
import { createRequire } from 'node:module';
import { dirname } from 'node:path';
import { existingFiles, foldersUpFrom } from './paths.ts';

export interface PlaywrightInstall {
  /** The folder of the `@playwright/test` package. */
  folder: string;
  /** True when the project has none, so that ours stands in. */
  borrowed: boolean;
}

/** Looks only where an `import` would: `require.resolve` also follows NODE_PATH, which pnpm points at our own copy. */
export function findPlaywright(root: string): PlaywrightInstall {
  const manifest = '@playwright/test/package.json';
  const [own] = foldersUpFrom(root).flatMap((folder) => existingFiles(folder, [`node_modules/${manifest}`]));
  const found = own ?? createRequire(import.meta.url).resolve(manifest);
  return { folder: dirname(realpathSync(found)), borrowed: !own };
}
