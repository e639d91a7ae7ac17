import type { PageNode } from '../../flow/page-node.ts';
import { elementsOf, type PageTree, perNode } from './page-tree.ts';

const ITEM_ROLES = new Set(['row', 'listitem', 'article']);
const CELL_ROLES = new Set(['cell', 'gridcell', 'columnheader', 'rowheader']);

export function hasItemRole(node: PageNode): boolean {
  return ITEM_ROLES.has(node.role ?? '');
}

/** Siblings of one shape were most likely drawn by one template. */
export const shapeOf = perNode((node) => {
  const firstClass = node.attributes?.class?.trim().split(/\s+/)[0] ?? '';
  return hasItemRole(node) ? `${node.role}` : `${node.tag} ${node.role} ${firstClass} ${elementsOf(node)[0]?.tag}`;
});

const childrenByShape = perNode((parent) => {
  const groups = new Map<string, PageNode[]>();
  for (const child of elementsOf(parent)) {
    const group = groups.get(shapeOf(child)) ?? [];
    group.push(child);
    groups.set(shapeOf(child), group);
  }
  return groups;
});

/** The children of `parent` that are shaped like `node`. */
export function alike(parent: PageNode | undefined, node: PageNode): PageNode[] {
  return (parent && childrenByShape(parent).get(shapeOf(node))) ?? [];
}

/** Whether it is one of a kind of things that a page lists: a row, a list item, a card. */
export function isItem(node: PageNode, parent: PageNode | undefined): boolean {
  if (hasItemRole(node)) return true;
  return !CELL_ROLES.has(node.role ?? '') && elementsOf(node).length > 0 && alike(parent, node).length > 1;
}

/** Whether the order of these siblings is one that people see. Pages also move whole layers to put one in front. */
export function isListOrder(tree: PageTree, siblings: PageNode[]): boolean {
  const isLayer = (node: PageNode) => tree.subtreeOf(node).length > Math.max(100, tree.nodes.length / 2);
  return !siblings.some(isLayer);
}

export function nearestItem(tree: PageTree, node: PageNode): PageNode | undefined {
  const chain = [node, ...tree.ancestorsOf(node)].slice(0, 7);
  return chain.find(hasItemRole) ?? chain.find((candidate) => isItem(candidate, tree.parentOf(candidate)));
}
