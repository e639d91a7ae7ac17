import { readFileSync, statSync } from 'node:fs';
import { posix, resolve } from 'node:path';
import type { Tree } from '../../project/file-ids.ts';
import { readUnits, type Source } from './units.ts';

/** Editors, git and bundlers differ on these, and none changes what code does. */
export const plain = (text: string) => text.replace(/^\uFEFF/, '').replaceAll('\r\n', '\n');

/** The repository's files, each read and parsed once. */
export class Files {
  readonly tree: Tree;
  readonly #texts = new Map<string, string>();
  readonly #sources = new Map<string, Source | undefined>();
  readonly #times = new Map<string, number>();
  readonly #byName = new Map<string, string[]>();

  constructor(tree: Tree) {
    this.tree = tree;
    for (const path of tree.ids.keys()) {
      const namesakes = this.#byName.get(posix.basename(path));
      if (namesakes) namesakes.push(path);
      else this.#byName.set(posix.basename(path), [path]);
    }
  }

  named(name: string): string[] {
    return this.#byName.get(name) ?? [];
  }

  text(path: string): string {
    if (!this.#texts.has(path)) {
      try {
        this.#texts.set(path, plain(readFileSync(resolve(this.tree.folder, path), 'utf8')));
      } catch {
        // It was removed meanwhile, or links to a folder.
        this.#texts.set(path, '');
      }
    }
    return this.#texts.get(path) as string;
  }

  /** Zero when there is no such file. */
  writtenAt(path: string): number {
    if (!this.#times.has(path)) {
      try {
        this.#times.set(path, statSync(resolve(this.tree.folder, path)).mtimeMs);
      } catch {
        this.#times.set(path, 0);
      }
    }
    return this.#times.get(path) as number;
  }

  source(path: string): Source | undefined {
    if (!this.#sources.has(path)) this.#sources.set(path, readUnits(path, this.text(path)));
    return this.#sources.get(path);
  }
}
