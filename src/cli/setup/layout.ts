import { existsSync, realpathSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { HoverError } from '../../project/errors.ts';
import { writeFileSafely } from '../../project/files.ts';
import { foldersUpFrom, isInside, portablePath } from '../../project/paths.ts';
import { findRoot } from '../../project/root.ts';
import { shown } from '../edit/text.ts';

/** Where the parts of a project are. Outside a monorepo all three are the same folder. */
export interface Layout {
  /** The app: its Playwright config, specs and `.hover/`. */
  root: string;
  /** Where the coding agent is started, and so where its settings go. */
  workspace: string;
  /** The top of the git repository, or the workspace where there is none. */
  repository: string;
}

/** A file's new text. Nothing is written until every edit has been worked out. */
export interface Edit {
  file: string;
  text: string;
  purpose: string;
}

/** What a part of the set-up would write, and what it leaves to the user. */
export interface Plan {
  edits: Edit[];
  notes: string[];
}

export async function writePlans(plans: Plan[]): Promise<void> {
  for (const { file, text, purpose } of plans.flatMap(({ edits }) => edits)) {
    const verb = existsSync(file) ? 'Updated' : 'Created';
    await writeFileSafely(file, text);
    console.log(`${verb} ${shown(file)}: ${purpose}`);
  }
}

/** The app's folder and those above it in the repository, nearest first. */
export function foldersToTop({ root, repository }: Pick<Layout, 'root' | 'repository'>): string[] {
  return foldersUpFrom(root).filter((folder) => isInside(repository, folder));
}

export function findLayout(rootOption: string | undefined): Layout {
  if (rootOption !== undefined && !statSync(rootOption, { throwIfNoEntry: false })?.isDirectory()) {
    throw new HoverError(`--root ${rootOption} is not a folder. Give the path of your app, such as apps/web.`);
  }
  const here = realpathSync('.');
  const root = rootOption === undefined ? findRoot(here) : realpathSync(rootOption);
  const workspace = [findRoot(here), here].find((folder) => isInside(folder, root)) ?? root;
  const repository = foldersUpFrom(workspace).find((folder) => existsSync(join(folder, '.git'))) ?? workspace;
  return { root, workspace, repository };
}

/** The command that sets this project up, as the user would type it from where they are. */
export function initCommandLine({ root, workspace }: Layout, ...flags: string[]): string {
  const path = portablePath('.', root);
  const rootFlag = root === workspace ? [] : ['--root', /^[\w./-]+$/.test(path) ? path : `"${path}"`];
  return ['hover init', ...rootFlag, ...flags].join(' ');
}
