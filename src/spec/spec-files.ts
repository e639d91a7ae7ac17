import { basename, join, resolve } from 'node:path';
import { HoverError } from '../project/errors.ts';
import { nearNames } from '../project/near-names.ts';
import { readPlaywrightSettings } from '../project/playwright-config.ts';
import type { Project } from '../project/project.ts';
import { slugOfFile, specsIn } from '../project/spec-names.ts';

export { slugOfFile };

export interface SpecFile {
  slug: string;
  /** An absolute path. */
  file: string;
}

/** Every spec in the specs folder and below. */
export async function listSpecs(project: Project): Promise<SpecFile[]> {
  const { specsDir } = await readPlaywrightSettings(project);
  return specsIn(specsDir).map(({ slug, path }) => ({ slug, file: join(specsDir, path) }));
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
