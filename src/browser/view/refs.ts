import type { PageNode } from '../../flow/page-node.ts';

/** The short names that replies give to elements. One is given out when it is first printed, and never again. */
export class Refs {
  readonly #byId = new Map<number, string>();
  readonly #nodes = new Map<string, PageNode>();

  of(node: PageNode): string {
    const ref = this.#byId.get(node.id) ?? `e${this.#byId.size + 1}`;
    this.#byId.set(node.id, ref);
    this.#nodes.set(ref, node);
    return ref;
  }

  /** The ref that `of` might give, for weighing a line that may not be printed. */
  guess(node: PageNode): string {
    return this.#byId.get(node.id) ?? `e${this.#byId.size + 100}`;
  }

  /** The element as it was when its ref was last printed. */
  lastSeen(ref: string): PageNode | undefined {
    return this.#nodes.get(ref);
  }
}
