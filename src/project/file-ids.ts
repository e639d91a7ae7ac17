import { createHash } from 'node:crypto';
import { lstatSync, readdirSync, readFileSync, readlinkSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { askGit, runGit } from './git.ts';
import { SPECS_FOLDER } from './root.ts';

/** An id for the content of each file that may bear on the specs, by its path. */
export type FileIds = Map<string, string>;

export interface Tree {
  /** Where the paths start. */
  folder: string;
  ids: FileIds;
  /** What git ignores, less packages and the tools' own output. A folder ends in a slash. */
  ignored: string[];
}

const MOST_FILES_READ = 20_000;
const LARGEST_READ = 2 * 2 ** 20;
const SUBMODULE = '160000';

/** What tools write as they run. Of `.hover/`, only the files that choose the target and the accounts count. */
const OUTPUT =
  /(^|\/)(node_modules|test-results|playwright-report|blob-report|\.git|\.claude)(\/|$)|(^|\/)\.hover\/(?!(\.env|active\.json|environments\.json)$)./;
/** Where git cannot say what is generated. */
const CACHES = /^(\.(next|nuxt|svelte-kit|turbo|cache|vite|venv)|coverage|__pycache__)$/;
const IGNORED_INPUT = new RegExp(`(^|/)(\\.env[^/]*|\\.dev\\.vars|\\.hover/.*|${SPECS_FOLDER}/.*)$`);

export const readFileIds = (root: string): FileIds | undefined => readTree(root)?.ids;

/** The whole repository counts, as an app uses its neighbours. Undefined when its files cannot all be read. */
export function readTree(root: string): Tree | undefined {
  const reader = new Reader();
  const top = askGit(root, ['rev-parse', '--show-cdup'])?.trim();
  const isKnownToGit = top !== undefined && runGit(root, ['check-ignore', '--quiet', '.']).status !== 0;
  try {
    if (isKnownToGit) reader.addRepository(resolve(root, top), '');
    else reader.addPath(root, '');
    return { folder: isKnownToGit ? resolve(root, top) : root, ids: reader.ids, ignored: reader.ignored };
  } catch {
    return undefined;
  }
}

class Reader {
  readonly ids: FileIds = new Map();
  readonly ignored: string[] = [];
  #read = 0;

  /** Git's index has the id of each unchanged file, so only the others are read, and a commit changes nothing. */
  addRepository(folder: string, prefix: string): void {
    const list = (...flags: string[]) => {
      const listing = askGit(folder, ['ls-files', '-z', ...flags]);
      if (listing === undefined) throw new Error(`git cannot list ${folder}`);
      return listing.split('\0').filter(Boolean);
    };
    const unknown = new Set(list('--modified', '--others', '--exclude-standard'));
    for (const entry of list('--stage', '-v')) {
      const [, tag, mode, id = '', path = ''] = /^(\S) (\d+) (\w+) \d\t(.*)$/s.exec(entry) ?? [];
      // Git does not look at a file that is marked assume-unchanged or skip-worktree.
      if (mode === SUBMODULE || tag !== 'H') unknown.add(path);
      else if (!unknown.has(path) && !OUTPUT.test(path)) this.ids.set(prefix + path, id);
    }
    for (const path of list('--others', '--ignored', '--exclude-standard', '--directory'))
      if (IGNORED_INPUT.test(path)) unknown.add(path);
      else if (!OUTPUT.test(path)) this.ignored.push(prefix + path);
    for (const path of unknown) this.addPath(join(folder, path), prefix + path.replace(/\/$/, ''));
  }

  addPath(file: string, path: string): void {
    const stat = OUTPUT.test(path) ? undefined : lstatSync(file, { throwIfNoEntry: false });
    if (!stat) return;
    if (++this.#read > MOST_FILES_READ) throw new Error('There are too many files to read.');
    if (stat.isDirectory()) {
      const names = readdirSync(file);
      const prefix = path && `${path}/`;
      if (path && names.includes('.git')) this.addRepository(file, prefix);
      else for (const name of names) if (!CACHES.test(name)) this.addPath(join(file, name), prefix + name);
    } else if (stat.isSymbolicLink()) this.ids.set(path, blobId(Buffer.from(readlinkSync(file))));
    else if (stat.isFile())
      this.ids.set(path, stat.size > LARGEST_READ ? `${stat.size} ${stat.mtimeMs}` : blobId(readFileSync(file)));
  }
}

export function blobId(content: Buffer): string {
  return createHash('sha1').update(`blob ${content.length}\0`).update(content).digest('hex');
}
