import { existsSync } from 'node:fs';
import { readdir } from 'node:fs/promises';
import { basename, join, resolve } from 'node:path';
import { HoverError } from '../project/errors.ts';
import { nearNames } from '../project/near-names.ts';
import { portablePath } from '../project/paths.ts';
import { readPlaywrightSettings } from '../project/playwright-config.ts';
import type { Project } from '../project/project.ts';

export interface SpecFile {
  slug: string;
  /** An absolute path. */
  file: string;
}

const SPEC_ENDING = /\.(spec|test)\.[cm]?[jt]sx?$/;

export function slugOfFile(file: string): string {
  return basename(file).replace(SPEC_ENDING, '');
}

/** Every spec in the specs folder and below. Where two share a file name, the path tells them apart. */
export async function listSpecs(project: Project): Promise<SpecFile[]> {
  const { specsDir } = await readPlaywrightSettings(project);
  const files = existsSync(specsDir) ? (await specFilesIn(specsDir)).sort() : [];
  const uses = new Map<string, number>();
  for (const file of files) uses.set(slugOfFile(file), (uses.get(slugOfFile(file)) ?? 0) + 1);
  return files.map((file) => {
    const shared = uses.get(slugOfFile(file)) !== 1;
    return { slug: shared ? portablePath(specsDir, file).replace(/\.spec\.ts$/, '') : slugOfFile(file), file };
  });
}

/** The specs that the names stand for. A name is a slug, a file name or a path. */
export function pickSpecs(project: Project, specs: SpecFile[], names: string[]): SpecFile[] {
  const picked = names.map((name) => {
    const paths = [resolve(name), resolve(project.root, name)];
    const spec =
      specs.find(({ slug, file }) => slug.normalize() === name.normalize() || paths.includes(file)) ??
      specs.find(({ slug, file }) => basename(file) === name && slug === slugOfFile(file));
    if (spec) return spec;
    const slugs = specs.map(({ slug }) => slug);
    const near = nearNames(slugOfFile(name), slugs);
    const some = `${slugs.slice(0, 10).join(', ')}${slugs.length > 10 ? ` and ${slugs.length - 10} more` : ''}`;
    const all = slugs.length > 0 ? `The specs are: ${some}.` : 'This project has no specs yet.';
    throw new HoverError(`There is no spec "${name}". ${near.length > 0 ? `Did you mean ${near.join(' or ')}?` : all}`);
  });
  return [...new Set(picked)];
}

async function specFilesIn(folder: string): Promise<string[]> {
  const entries = await readdir(folder, { recursive: true, withFileTypes: true });
  return entries
    .filter((entry) => entry.isFile() && SPEC_ENDING.test(entry.name) && !entry.name.startsWith('._'))
    .map((entry) => join(entry.parentPath, entry.name))
    .filter((file) => !portablePath(folder, file).split('/').includes('node_modules'));
}
