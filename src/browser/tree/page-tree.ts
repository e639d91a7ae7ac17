import type { PageNode } from '../../flow/page-node.ts';

/** Lists by place in document order, since an object for each node would keep the garbage collector busy. */
interface Index {
  nodes: PageNode[];
  parents: (PageNode | undefined)[];
  /** The place after the last node that it holds. */
  ends: number[];
  placesById: Map<number, number>;
}

export function isFrame(node: PageNode): boolean {
  return node.tag === 'iframe' || node.tag === 'frame';
}

export function elementsOf(node: PageNode): PageNode[] {
  return node.children.filter((child) => typeof child !== 'string');
}

/** A node and what it holds, in document order, without going into the nodes that `skip` picks. */
export function* walk(node: PageNode, skip?: (node: PageNode) => boolean): Generator<PageNode> {
  const stack = [node];
  for (let next = stack.pop(); next; next = stack.pop()) {
    if (skip?.(next)) continue;
    yield next;
    for (let index = next.children.length; index-- > 0; ) {
      const child = next.children[index];
      if (typeof child === 'object') stack.push(child);
    }
  }
}

/** A page with all its frames at one moment. Trees share the nodes that did not change between them. */
export class PageTree {
  readonly root: PageNode;
  readonly url: string;
  readonly title: string;
  readonly truncated: boolean;
  #index?: Index;

  constructor(root: PageNode, { url = 'about:blank', title = '', truncated = false } = {}) {
    this.root = root;
    this.url = url;
    this.title = title;
    this.truncated = truncated;
  }

  static readonly EMPTY = new PageTree({ id: -1, tag: 'html', children: [] });

  get nodes(): PageNode[] {
    return this.#indexed().nodes;
  }

  get(id: number | undefined): PageNode | undefined {
    return id === undefined ? undefined : this.nodes[this.#placeOf(id)];
  }

  parentOf(node: PageNode): PageNode | undefined {
    return this.#indexed().parents[this.#placeOf(node.id)];
  }

  /** Nearest first. */
  ancestorsOf(node: PageNode): PageNode[] {
    const ancestors: PageNode[] = [];
    for (let parent = this.parentOf(node); parent; parent = this.parentOf(parent)) ancestors.push(parent);
    return ancestors;
  }

  closest(node: PageNode, test: (node: PageNode) => unknown): PageNode | undefined {
    return [node, ...this.ancestorsOf(node)].find(test);
  }

  /** The node itself comes first. */
  subtreeOf(node: PageNode): PageNode[] {
    const place = this.#placeOf(node.id);
    return place < 0 ? [] : this.nodes.slice(place, this.#indexed().ends[place]);
  }

  contains(outer: PageNode, inner: PageNode): boolean {
    const [around, place] = [this.#placeOf(outer.id), this.#placeOf(inner.id)];
    return around >= 0 && around <= place && place < (this.#indexed().ends[around] ?? 0);
  }

  inDocumentOrder(nodes: Iterable<PageNode>): PageNode[] {
    return [...new Set(nodes)].sort((a, b) => this.#placeOf(a.id) - this.#placeOf(b.id));
  }

  /** Those of the nodes that hold none of the others. */
  innermost(nodes: PageNode[]): PageNode[] {
    return this.inDocumentOrder(nodes).filter(
      (node, index, all) => !this.contains(node, all[index + 1] ?? PageTree.EMPTY.root),
    );
  }

  /** -1 for a node that is not in this tree. */
  #placeOf(id: number): number {
    return this.#indexed().placesById.get(id) ?? -1;
  }

  #indexed(): Index {
    if (this.#index) return this.#index;
    const index: Index = { nodes: [], parents: [], ends: [], placesById: new Map() };
    const add = (node: PageNode, parent?: PageNode) => {
      const place = index.nodes.push(node) - 1;
      index.parents.push(parent);
      index.ends.push(0);
      index.placesById.set(node.id, place);
      for (const child of node.children) if (typeof child !== 'string') add(child, node);
      index.ends[place] = index.nodes.length;
    };
    add(this.root);
    this.#index = index;
    return index;
  }
}

// A weak map would slow every garbage collection on a large page.
const KEPT = Symbol();
const UNDEFINED = Symbol();
let slots = 1;

/** Nodes never change, so what is worked out from one can be kept with it. For functions of a module's top level. */
export function perNode<T>(compute: (node: PageNode) => T): (node: PageNode) => T {
  const slot = slots++;
  return (node: PageNode & { [KEPT]?: unknown[] }) => {
    // The first slot holds the owner, since a node that is spread into another takes the values along.
    if (node[KEPT]?.[0] !== node) node[KEPT] = [node];
    const values = node[KEPT];
    values[slot] ??= compute(node) ?? UNDEFINED;
    return (values[slot] === UNDEFINED ? undefined : values[slot]) as T;
  };
}
