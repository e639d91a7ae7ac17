import { readFileSync, realpathSync } from 'node:fs';
import { homedir, tmpdir } from 'node:os';
import { join } from 'node:path';
import { existingFiles, foldersUpFrom } from './paths.ts';

export const SPECS_FOLDER = '__vibe_tests__';
export const CONFIG_FILES = ['hover.config.ts', 'hover.config.mjs'];
/** In the order in which Playwright looks for them. */
export const PLAYWRIGHT_CONFIG_FILES = ['ts', 'js', 'mts', 'mjs', 'cts', 'cjs'].map(
  (end) => `playwright.config.${end}`,
);

const SET_UP_HERE = ['.hover', ...CONFIG_FILES, ...PLAYWRIGHT_CONFIG_FILES];

const holds = (folder: string, names: string[]) => existingFiles(folder, names).length > 0;

/** The project that a folder belongs to, or the folder itself when nothing above it looks like a project. */
export function findRoot(from: string): string {
  const folders = searchedFolders(from);
  const nearest = folders.find((folder) => holds(folder, [...SET_UP_HERE, 'package.json', '.git'])) ?? from;
  if (holds(nearest, [...SET_UP_HERE, SPECS_FOLDER])) return nearest;
  const above = folders.slice(folders.indexOf(nearest) + 1);
  return above.find((folder) => holds(folder, ['.hover', ...CONFIG_FILES]) && isWorkspace(folder)) ?? nearest;
}

/** Up to the repository's top, but never into the home or temporary folder, whose stray files mark no project. */
function searchedFolders(from: string): string[] {
  const shared = [homedir(), tmpdir()].flatMap((folder) => existingFiles(folder, ['.'])).map((at) => realpathSync(at));
  const folders: string[] = [];
  for (const folder of foldersUpFrom(from)) {
    if (shared.includes(folder) && folder !== from) break;
    folders.push(folder);
    if (holds(folder, ['.git'])) break;
  }
  return folders;
}

function isWorkspace(folder: string): boolean {
  if (holds(folder, ['pnpm-workspace.yaml'])) return true;
  return holds(folder, ['package.json']) && /"workspaces"\s*:/.test(readFileSync(join(folder, 'package.json'), 'utf8'));
}
