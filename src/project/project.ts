import { readFileSync, realpathSync, statSync } from 'node:fs';
import { resolve } from 'node:path';
import type { HoverConfig } from '../sdk/config.ts';
import { HoverError } from './errors.ts';
import { existingFiles } from './paths.ts';
import { CONFIG_FILES, findRoot } from './root.ts';

export interface Project {
  root: string;
  config: HoverConfig;
  /** The origin of the page that a widget is on, where there is one. Flows are recorded there. */
  appOrigin?: string;
}

/**
 * Opens the project that holds the folder `from`. With `exact`, as for `--root`, that folder is the root.
 * With `onlyPlugins`, a config that cannot name any is not evaluated, which keeps a server's start quick.
 */
export async function openProject(from: string, { exact = false, onlyPlugins = false } = {}): Promise<Project> {
  const root = findProjectRoot(from, exact);
  const [file, rival] = existingFiles(root, CONFIG_FILES);
  if (rival) throw new HoverError(`${root} has both ${CONFIG_FILES.join(' and ')}. Keep one of them.`);
  if (file && onlyPlugins && !mayNamePlugins(readFileSync(file, 'utf8'))) return { root, config: {} };
  if (file) return { root, config: await (await import('./load-config.ts')).loadConfig(file) };

  const [unread] = existingFiles(
    root,
    ['js', 'cjs', 'mts', 'cts', 'json'].map((end) => `hover.config.${end}`),
  );
  if (unread) throw new HoverError(`${unread} would not be read. Make it ${CONFIG_FILES.join(' or ')}.`);
  return { root, config: {} };
}

export function findProjectRoot(from: string, exact: boolean): string {
  if (!statSync(from, { throwIfNoEntry: false })?.isDirectory()) {
    throw new HoverError(`${resolve(from)} is not a folder. Name the folder of your project.`);
  }
  const folder = realpathSync(from);
  return exact ? folder : findRoot(folder);
}

/** It takes the word itself, or settings from another module. */
function mayNamePlugins(source: string): boolean {
  return /\b(plugins|from|require)\b|\bimport\s*\(/.test(source.replace(/\bfrom\s*['"]hoverweave['"]/g, ''));
}
