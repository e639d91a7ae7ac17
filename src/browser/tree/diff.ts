import { isField, type PageNode } from '../../flow/page-node.ts';
import { iconOf } from '../locate/icons.ts';
import { hasItemRole, isItem, shapeOf } from './items.ts';
import { directText, firstTextBlock, isDialog, shownText } from './node-text.ts';
import { elementsOf, type PageTree, perNode } from './page-tree.ts';

export type Change =
  | { kind: 'added'; after: PageNode }
  | { kind: 'removed'; before: PageNode }
  | { kind: 'changed'; before: PageNode; after: PageNode }
  /** The children that stayed, in their old order and in their new one. */
  | { kind: 'reordered'; before: PageNode[]; after: PageNode[] };

/** What a person would notice about a node, apart from its text. */
export function stateOf(node: PageNode): string {
  const { checked, disabled, invalid, password, states, value } = node;
  // A panel starts to scroll when its content grows, and is still the same panel.
  if ((!node.act || node.act === 'scroll') && !node.name) return '';
  return JSON.stringify([
    shownText(node) ? '' : (node.name ?? iconOf(node)?.name),
    checked,
    disabled,
    invalid,
    password,
    states,
    value,
  ]);
}

/** Equal for nodes that look the same, even when the page has drawn them anew. */
const contentOf: (node: PageNode) => string = perNode((node) => {
  if (node.unseen) return '';
  return (
    stateOf(node) + node.children.map((child) => (typeof child === 'string' ? child.trim() : contentOf(child))).join('')
  );
});

const keyOf = perNode((node) => {
  const first = firstTextBlock(node, (inner) => inner !== node && inner.role === 'button');
  return first ? shownText(first) : '';
});

export function diff(before: PageTree, after: PageTree): Change[] {
  const changes: Change[] = [];
  compare(before.root, after.root, changes);
  return changes;
}

function compare(before: PageNode, after: PageNode, changes: Change[]): void {
  if (before === after || contentOf(before) === contentOf(after)) return;
  const speaks = (node: PageNode) => !!directText(node) && elementsOf(node).every((child) => child.inline);
  const isLeaf = isField(after) || speaks(before) || speaks(after);
  const textDiffers = isLeaf ? shownText(before) !== shownText(after) : directText(before) !== directText(after);
  if (textDiffers || stateOf(before) !== stateOf(after)) {
    if (!contentOf(before)) changes.push({ kind: 'added', after });
    else if (!contentOf(after)) changes.push({ kind: 'removed', before });
    else changes.push({ kind: 'changed', before, after });
    if ((isLeaf && textDiffers) || !contentOf(before) || !contentOf(after)) return;
  }
  if (after.act !== 'edit') compareChildren(before, after, changes);
}

function compareChildren(oldParent: PageNode, newParent: PageNode, changes: Change[]): void {
  const [olds, news] = [oldParent, newParent].map((parent) => elementsOf(parent).filter(contentOf)) as [
    PageNode[],
    PageNode[],
  ];
  const partners = new Map<PageNode, PageNode>();
  const unmatched = new Set(olds);

  function pairBy(keyFor: (node: PageNode, parent: PageNode) => unknown): void {
    if (unmatched.size === 0 || partners.size === news.length) return;
    const waiting = new Map<unknown, PageNode[]>();
    for (const old of [...unmatched].reverse()) {
      const key = keyFor(old, oldParent);
      if (key) waiting.get(key)?.push(old) ?? waiting.set(key, [old]);
    }
    for (const node of news) {
      const old = partners.has(node) ? undefined : waiting.get(keyFor(node, newParent))?.pop();
      if (old && unmatched.delete(old)) partners.set(node, old);
    }
  }
  // Frameworks reuse a row's element for another row, so an item goes by what it says and not by which element it is.
  const standsAlone = (node: PageNode) => hasItemRole(node) || isDialog(node);
  pairBy((node) => node);
  pairBy(contentOf);
  pairBy((node) => keyOf(node) && `${shapeOf(node)} ${keyOf(node)}`);
  pairBy((node) => !hasItemRole(node) && node.id + 1);
  pairBy((node, parent) => !standsAlone(node) && !isItem(node, parent) && shapeOf(node));

  for (const before of unmatched) changes.push({ kind: 'removed', before });
  for (const after of news) {
    const before = partners.get(after);
    if (before) compare(before, after, changes);
    else changes.push({ kind: 'added', after });
  }
  const stayed = news.filter((node) => partners.has(node));
  const earlier = olds.filter((node) => !unmatched.has(node));
  const moved = stayed.some(
    (node, index) => contentOf(partners.get(node) ?? node) !== contentOf(earlier[index] ?? node),
  );
  if (moved) changes.push({ kind: 'reordered', before: earlier, after: stayed });
}
