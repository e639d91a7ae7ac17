import { cpSync, existsSync, readdirSync, readFileSync, realpathSync, rmdirSync, rmSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { HoverError, messageOf } from '../project/errors.ts';
import { foldersUpFrom, installedFolder, isInside } from '../project/paths.ts';
import { shippedFile } from '../project/shipped.ts';

export const SDK_NAMES = ['@weavetab/sdk', 'hoverweave'];
/** Among the SDK's files, and in no real package: it marks a folder as ours to remove. */
const MARK = 'linked-by-hoverweave.txt';

type Ranges = Record<string, string>;

interface PackageJson {
  name?: string;
  dependencies?: Ranges;
  devDependencies?: Ranges;
  optionalDependencies?: Ranges;
  peerDependencies?: Ranges;
  peerDependenciesMeta?: Record<string, { optional?: boolean }>;
}

export function readPackage(folder: string): PackageJson {
  try {
    return JSON.parse(new TextDecoder().decode(readFileSync(join(folder, 'package.json')))) ?? {};
  } catch {
    return {};
  }
}

function namesIn(folder: string, { dev = false } = {}): string[] {
  const { dependencies, optionalDependencies, peerDependencies, devDependencies } = readPackage(folder);
  return Object.keys({ ...dependencies, ...optionalDependencies, ...peerDependencies, ...(dev && devDependencies) });
}

/** Gives a plugin our SDK under each name that it may import and does not bring. */
export function linkSdk(folder: string): void {
  for (const name of SDK_NAMES) {
    if (installedFolder(folder, name) || (name === 'hoverweave' && !namesIn(folder, { dev: true }).includes(name)))
      continue;
    const target = join(folder, 'node_modules', name);
    try {
      // What may be there is a link to an install that has moved. A copy outlives that.
      if (!existsSync(target)) rmSync(target, { force: true });
      for (const file of ['index.js', 'package.json']) cpSync(shippedFile('sdk', file), join(target, file));
      cpSync(shippedFile('sdk', 'package.json'), join(target, MARK));
    } catch (error) {
      throw new HoverError(`Could not put the SDK in ${target}: ${messageOf(error)}`);
    }
  }
}

export function unlinkSdk(folder: string): void {
  for (const name of SDK_NAMES) {
    const target = join(folder, 'node_modules', name);
    if (!existsSync(join(target, MARK))) continue;
    rmSync(target, { recursive: true });
    try {
      for (let parent = dirname(target); parent !== folder; parent = dirname(parent)) rmdirSync(parent);
    } catch {
      // It holds other packages too.
    }
  }
}

/** A plugin's own code: its folder, the `node_modules` that Node searches from it, and where linked packages lead. */
export function codeFolders(plugin: string): string[] {
  const folders = new Set<string>();
  const visited = new Set<string>();
  const allow = (folder: string) => [...folders].some((known) => isInside(known, folder)) || folders.add(folder);
  const visit = (folder: string, names: string[]) => {
    visited.add(folder);
    for (const modules of foldersUpFrom(folder)
      .map((above) => join(above, 'node_modules'))
      .reverse())
      for (const path of existsSync(modules) ? [modules, realpathSync(modules)] : []) allow(path);
    allow(folder);
    for (const found of names.flatMap((name) => installedFolder(folder, name) ?? [])) {
      const real = realpathSync(found);
      if (real !== found && !visited.has(real)) visit(real, namesIn(real));
    }
  };
  allow(plugin);
  const own = join(plugin, 'node_modules');
  visit(plugin, [...SDK_NAMES, ...namesIn(plugin, { dev: true }), ...(existsSync(own) ? readdirSync(own) : [])]);
  return [...folders];
}
