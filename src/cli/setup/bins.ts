import { existsSync, realpathSync } from 'node:fs';
import { basename, delimiter, dirname, join } from 'node:path';
import { packageRoot, shippedFile } from '../../project/shipped.ts';
import type { Layout } from './layout.ts';
import { localHoverweave } from './packages.ts';

export function binOnPath(name: string): string | undefined {
  const folders = (process.env.PATH ?? '').split(delimiter);
  // A package manager adds its .bin folders only while it runs us. The agent will not have them.
  const files = folders.filter((folder) => basename(folder) !== '.bin').map((folder) => join(folder, name));
  return files.find((file) => existsSync(file));
}

/** The script that an agent's settings should give to `node`, or undefined when the bin's name is enough. */
export function scriptOf(layout: Layout, bin: string, built: string): { file: string; isLocal: boolean } | undefined {
  const local = localHoverweave(layout);
  if (local) return { file: join(local, 'dist', built), isLocal: true };
  const file = shippedFile(built);
  const onPath = binOnPath(bin);
  // On Windows npm writes a shim beside node_modules in place of a link.
  const isOurs = onPath && (realpathSync(onPath) === file || dirname(onPath) === join(packageRoot, '..', '..'));
  return isOurs ? undefined : { file, isLocal: false };
}
