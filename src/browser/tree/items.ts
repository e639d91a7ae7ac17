import type { PageNode } from '../../flow/page-node.ts';
import { shownText } from './node-text.ts';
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

/** Whether the row around a node has taken over another row's text, or handed its own on to one. */
export function hasChangedItem(before: PageTree, after: PageTree, node: PageNode): boolean {
  const item = nearestItem(after, node);
  const was = before.get(item?.id);
  if (!item || !was || shownText(was) === shownText(item)) return false;
  const count = (tree: PageTree, member: PageNode, like: PageNode) =>
    alike(tree.parentOf(member), member).filter((row) => shownText(row) === shownText(like)).length;
  // Rows that only look alike, such as empty ones, are told apart by nothing but their place.
  const hasMoved = (like: PageNode) =>
    !!shownText(like) && count(before, was, like) === 1 && count(after, item, like) === 1;
  return hasMoved(was) || hasMoved(item);
}
