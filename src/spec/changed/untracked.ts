// What a browser loads from beyond the repository's files: build output, generated code and linked packages.
import { statSync } from 'node:fs';
import { dirname, join, posix, resolve } from 'node:path';
import { blobId } from '../../project/file-ids.ts';
import { portablePath } from '../../project/paths.ts';
import { SPECS_FOLDER } from '../../project/root.ts';
import type { Files } from './files.ts';
import type { Origins } from './origins.ts';

/** A stamp for each file, by its path from the tree's folder. A build has its time, and a source its content. */
export type Stamps = Map<string, string>;

const BUILT = 'built ';
const NOT_BUILT = new RegExp(
  String.raw`(^|/)((${SPECS_FOLDER}|\.hover|\.github)/|(playwright|hover)\.config\.|\.git\w+$|package\.json$)|\.md$|\.(test|spec)\.\w+$`,
);

export class Untracked {
  readonly #files: Files;
  readonly #root: string;
  #lastEdit?: number;

  constructor(files: Files, root: string) {
    this.#files = files;
    this.#root = root;
  }

  /** The files besides the tree's that a pass with this script depends on. */
  behind({ address, isSource, parts, strangers }: Origins): { stamps: Stamps; gap?: string } {
    const stamps: Stamps = new Map();
    if (isSource && strangers.length === 0) return { stamps };
    const served = this.#find(address);
    if (isSource && served.length === 0) return { stamps, gap: `${address} is not among the project's files` };
    for (const file of served) {
      const sources = isSource
        ? [this.#pathOf(file)]
        : strangers.map((name) => this.#pathOf(resolve(dirname(file), name)));
      const outside = sources.filter((path) => !this.#files.tree.ids.has(path) && this.#files.writtenAt(path) > 0);
      for (const path of outside) stamps.set(path, contentOf(this.#files, path));
      if (isSource || parts.length + outside.length === 0) continue;
      // A map does not show that a build lacks an edit to a style, a page or a constant. The next build has it.
      const builtAt = this.#files.writtenAt(this.#pathOf(file));
      if (this.#lastEditTime() >= builtAt || outside.some((path) => this.#files.writtenAt(path) >= builtAt))
        stamps.set(this.#pathOf(file), BUILT + builtAt);
    }
    return { stamps };
  }

  /** A server may put any folder at any address, so each end of the address is tried in each place. */
  #find(address: string): string[] {
    const { folder, ignored, ids } = this.#files.tree;
    const parts = address.split('/').filter((part) => !/^\.{0,2}$/.test(part));
    const endings = parts.map((_, at) => parts.slice(at).join('/'));
    const candidates = address.startsWith('/@fs/')
      ? [resolve('/', address.slice('/@fs/'.length))]
      : [
          ...[this.#root, folder].map((base) => join(base, ...parts)),
          ...ignored.flatMap((path) => {
            if (path.endsWith('/')) return endings.map((ending) => join(folder, path, ending));
            return posix.basename(path) === parts.at(-1) ? join(folder, path) : [];
          }),
        ];
    return [...new Set(candidates)].filter((file) => !ids.has(this.#pathOf(file)) && isFile(file));
  }

  #lastEditTime(): number {
    this.#lastEdit ??= [...this.#files.tree.ids.keys()].reduce(
      (last, path) => (NOT_BUILT.test(path) ? last : Math.max(last, this.#files.writtenAt(path))),
      0,
    );
    return this.#lastEdit;
  }

  #pathOf(file: string): string {
    return portablePath(this.#files.tree.folder, file);
  }
}

/** Why a pass with these stamps no longer holds, if it does not. */
export function whyOutdated(files: Files, stamps: Stamps): string | undefined {
  for (const [path, stamp] of stamps) {
    if (!stamp.startsWith(BUILT)) {
      if (stamp !== contentOf(files, path)) return `${path} changed, and it is not among the project's files.`;
    } else if (stamp !== BUILT + files.writtenAt(path))
      return 'The app was rebuilt, and the last pass was of a build older than some edits.';
  }
  return undefined;
}

const contentOf = (files: Files, path: string) => blobId(Buffer.from(files.text(path)));

function isFile(file: string): boolean {
  try {
    return statSync(file).isFile();
  } catch {
    return false;
  }
}
