import type { PageNode } from '../../flow/page-node.ts';

interface Index {
  /** In document order. */
  nodes: PageNode[];
  places: Map<number, { node: PageNode; parent?: PageNode; start: number; end: number }>;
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
    return id === undefined ? undefined : this.#indexed().places.get(id)?.node;
  }

  parentOf(node: PageNode): PageNode | undefined {
    return this.#indexed().places.get(node.id)?.parent;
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
    const place = this.#indexed().places.get(node.id);
    return place ? this.nodes.slice(place.start, place.end) : [];
  }

  contains(outer: PageNode, inner: PageNode): boolean {
    const { places } = this.#indexed();
    const [around, place] = [places.get(outer.id), places.get(inner.id)];
    return !!around && !!place && around.start <= place.start && place.start < around.end;
  }

  inDocumentOrder(nodes: Iterable<PageNode>): PageNode[] {
    const startOf = (node: PageNode) => this.#indexed().places.get(node.id)?.start ?? 0;
    return [...new Set(nodes)].sort((a, b) => startOf(a) - startOf(b));
  }

  /** Those of the nodes that hold none of the others. */
  innermost(nodes: PageNode[]): PageNode[] {
    return this.inDocumentOrder(nodes).filter(
      (node, index, all) => !this.contains(node, all[index + 1] ?? PageTree.EMPTY.root),
    );
  }

  #indexed(): Index {
    if (this.#index) return this.#index;
    const index: Index = { nodes: [], places: new Map() };
    const add = (node: PageNode, parent?: PageNode) => {
      const place = { node, parent, start: index.nodes.length, end: 0 };
      index.nodes.push(node);
      index.places.set(node.id, place);
      for (const child of node.children) if (typeof child !== 'string') add(child, node);
      place.end = index.nodes.length;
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
