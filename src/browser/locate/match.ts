import { isField, type PageNode } from '../../flow/page-node.ts';
import type { Target } from '../../flow/target.ts';
import { tidy } from '../../flow/text.ts';
import { captionsOf } from '../tree/captions.ts';
import { hasItemRole } from '../tree/items.ts';
import { directText, kindOf, labelOf, matchedText, shownText } from '../tree/node-text.ts';
import { isFrame, type PageTree, perNode, walk } from '../tree/page-tree.ts';
import { hintFor } from './icons.ts';

/** A target with its refs and selectors already looked up. */
export type Wanted = Exclude<Target, { by: 'ref' }> | { by: 'ids'; ids: number[] };

export interface Search {
  tree: PageTree;
  testIdAttribute: string;
}

const SAME_KIND: Record<string, string[]> = {
  textbox: ['editable'],
  dialog: ['alertdialog'],
  cell: ['gridcell'],
};

/** The nodes that a target could mean, of the best quality that there is. One is an answer, several are a question. */
export function findMatches(search: Search, on: Wanted, container?: Wanted): PageNode[] {
  const { tree } = search;
  if (!container) return inFront(tree, bestMatches(search, on, tree.nodes));
  const scopes = findContainers(search, container, on);
  return inFront(tree, bestMatches(search, on, tree.inDocumentOrder(scopes.flatMap((scope) => tree.subtreeOf(scope)))));
}

/** With `on`, a text stands for the smallest element that holds both. */
export function findContainers(search: Search, container: Wanted, on?: Wanted): PageNode[] {
  const { tree } = search;
  const found = bestMatches(search, container, tree.nodes, true);
  if (container.by !== 'text' || !on) return container.by === 'role' && !container.name ? found : tree.innermost(found);
  const holders = new Set(
    matchesByQuality(search, on, tree.nodes)
      .flat()
      .flatMap((node) => [node, ...tree.ancestorsOf(node)]),
  );
  return tree.innermost(
    inFront(tree, found).flatMap((anchor) => tree.closest(anchor, (node) => holders.has(node)) ?? []),
  );
}

function bestMatches(search: Search, wanted: Wanted, nodes: PageNode[], asContainer = false): PageNode[] {
  const best = matchesByQuality(search, wanted, nodes, asContainer).find((matches) => matches.length > 0) ?? [];
  return 'name' in wanted && wanted.name ? search.tree.innermost(best) : best;
}

/** Exact matches, then those that differ in case, then unnamed controls by a nickname, then partial ones. */
function matchesByQuality(
  { tree, testIdAttribute }: Search,
  wanted: Wanted,
  nodes: PageNode[],
  asContainer = false,
): PageNode[][] {
  if (wanted.by === 'ids') {
    const ids = new Set(wanted.ids);
    return [nodes.filter((node) => ids.has(node.id))];
  }
  const name = tidy(wanted.name ?? '').replace(/…$/, '');
  const lower = name.toLowerCase();
  const words = name.toUpperCase().split(' ');
  // Working out each text of each row is the slow part of finding one in a long table.
  const mayGoBy = (node: PageNode) => node.act || !hasItemRole(node) || holdsWords(node, words);
  const pool = wanted.by === 'role' ? nodes.filter((node) => isOfKind(node, wanted.role) && mayGoBy(node)) : nodes;
  const qualities: PageNode[][] = [[], [], [], [], []];
  for (const node of pool) {
    const [own, held] = textsOf(node, wanted, testIdAttribute, asContainer, lower);
    let quality = name ? -1 : 0;
    if (own.includes(name)) quality = 0;
    else if (held.includes(name)) quality = 1;
    else if ([...own, ...held].some((text) => text.toLowerCase() === lower)) quality = 2;
    else if (name && nicknamesOf(tree, node, wanted).some((text) => text.toLowerCase() === lower)) quality = 3;
    else if (name && [...own, ...held].some((text) => text.toLowerCase().includes(lower))) quality = 4;
    if (quality >= 0 && isShown(tree, node)) qualities[quality]?.push(node);
  }
  return qualities;
}

/** What a snapshot shows beside a control that has no name: its caption, or the hint in brackets. */
function nicknamesOf(tree: PageTree, node: PageNode, { by }: Wanted): string[] {
  if (!node.act || (by !== 'role' && by !== 'label')) return [];
  const hint = by === 'role' && !tidy(node.name ?? '') && hintFor(node);
  return [...captionsOf(tree, node), ...(hint ? [hint] : [])];
}

/** The texts that a node goes by, and those that it only holds. */
function textsOf(
  node: PageNode,
  wanted: Exclude<Wanted, { by: 'ids' }>,
  testIdAttribute: string,
  asContainer: boolean,
  lower: string,
): [string[], string[]] {
  const given = (...texts: (string | undefined)[]) => texts.filter((text) => text !== undefined).map(tidy);
  switch (wanted.by) {
    case 'role': {
      if (!lower) return [[], []];
      const own = [labelOf(node), ...(node.act === 'edit' && !labelOf(node) ? given(node.value) : [])];
      if (isFrame(node)) own.push(...given(node.attributes?.title));
      const isControl = node.act && node.role && !asContainer;
      if (isControl) return [own, isField(node) ? given(node.attributes?.placeholder) : [shownText(node)]];
      const mayHold = asContainer || shownText(node).toLowerCase().includes(lower);
      return [own, mayHold ? [shownText(node), ...[...walk(node)].flatMap(heldTexts)] : []];
    }
    case 'text':
      return [node.children.length > 0 ? [shownText(node), directText(node)] : [matchedText(node)], []];
    case 'label':
      return [given(...(node.labels ?? [])), []];
    case 'placeholder':
      return [given(node.attributes?.placeholder), []];
    case 'testid':
      return [given(node.attributes?.[testIdAttribute]), []];
    default:
      return [[], []];
  }
}

function holdsWords(item: PageNode, words: string[]): boolean {
  const texts = allTextsOf(item);
  return words.every((word) => texts.includes(word));
}

/** Every word that an item or anything in it can go by. In upper case, which does not depend on the next letter. */
const allTextsOf: (item: PageNode) => string = perNode((item) => {
  let [running, apart] = ['', ''];
  const add = (node: PageNode) => {
    const { name, value, labels, attributes } = node;
    if (name || value || labels || attributes)
      apart += ` ${name} ${value} ${labels} ${attributes?.title} ${attributes?.alt}`;
    for (const child of node.children)
      if (typeof child === 'string') running += child;
      else if (child.unseen) apart += ` ${allTextsOf(child)}`;
      else add(child);
  };
  add(item);
  return tidy(running + apart).toUpperCase();
});

function heldTexts(node: PageNode): string[] {
  const texts = directText(node) ? [shownText(node), directText(node)] : [];
  if (node.name) texts.push(tidy(node.name));
  if (node.act === 'edit' && node.value) texts.push(tidy(node.value));
  return texts;
}

function isOfKind(node: PageNode, role: string): boolean {
  const kind = kindOf(node);
  if (node.role === role || kind === role || SAME_KIND[role]?.includes(kind)) return true;
  return (
    (role === 'scrollable' && node.act === 'scroll') || (role === 'clickable' && node.act === 'click' && !node.role)
  );
}

function isShown(tree: PageTree, node: PageNode): boolean {
  const isEmpty =
    node.boxless &&
    node.standIn === undefined &&
    node.attributes?.type !== 'file' &&
    node.children.every((child) => typeof child === 'string');
  return !isEmpty && !tree.closest(node, (above) => above.unseen === 'collapsed');
}

/** Narrows matches to those that a person would take to be meant, as long as any are left. */
function inFront(tree: PageTree, matches: PageNode[]): PageNode[] {
  const preferences = [
    (node: PageNode) => !node.boxless || node.standIn !== undefined,
    (node: PageNode) => !node.ariaHidden && !tree.closest(node, (above) => above.inert),
    (node: PageNode) => !!tree.closest(node, (above) => above.modal),
    (node: PageNode) => !tree.closest(node, (above) => above.unseen),
  ];
  return preferences.reduce(
    (left, prefers) => (left.length > 1 && left.some(prefers) ? left.filter(prefers) : left),
    matches,
  );
}
