import { existsSync, readdirSync } from 'node:fs';
import { basename, sep } from 'node:path';

export const SUPPORT_FILE = 'hover-support.ts';

const SPEC_ENDING = /\.(spec|test)\.[cm]?[jt]sx?$/;

export interface FoundSpec {
  slug: string;
  /** Below the specs folder, with forward slashes. */
  path: string;
  /** The last part of the path. */
  name: string;
}

export function slugOfFile(file: string): string {
  return basename(file).replace(SPEC_ENDING, '');
}

/** Every spec in a folder and below. Where two share a file name, the path tells them apart. */
export function specsIn(folder: string): FoundSpec[] {
  return toldApart(existsSync(folder) ? walk(folder, '').sort((a, b) => (a.path < b.path ? -1 : 1)) : []);
}

/** The same for specs that are known only by their paths below the folder. */
export function specsAt(paths: string[]): FoundSpec[] {
  return toldApart([...new Set(paths)].map((path) => ({ slug: slugOfFile(path), path, name: basename(path) })));
}

function toldApart(specs: FoundSpec[]): FoundSpec[] {
  const uses = new Map<string, number>();
  for (const { slug } of specs) uses.set(slug, (uses.get(slug) ?? 0) + 1);
  for (const spec of specs) if (uses.get(spec.slug) !== 1) spec.slug = spec.path.replace(/\.spec\.ts$/, '');
  return specs;
}

// Hooks list hundreds of specs in a few milliseconds, which node:path alone would use up.
function walk(folder: string, prefix: string, found: FoundSpec[] = []): FoundSpec[] {
  for (const entry of readdirSync(folder, { withFileTypes: true })) {
    const { name } = entry;
    const slug = name.replace(SPEC_ENDING, '');
    if (slug !== name && entry.isFile() && !name.startsWith('._')) found.push({ slug, path: prefix + name, name });
    else if (entry.isDirectory() && name !== 'node_modules') walk(folder + sep + name, `${prefix}${name}/`, found);
  }
  return found;
}
