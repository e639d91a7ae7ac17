import type { PageNode } from '../../flow/page-node.ts';
import { alike, hasItemRole, isItem } from '../tree/items.ts';
import { directText, firstTextBlock } from '../tree/node-text.ts';
import { elementsOf, type PageTree, walk } from '../tree/page-tree.ts';
import { classesOf, type Run } from '../tree/query.ts';
import {
  addressMark,
  aliasesOf,
  captionOf,
  drawingOf,
  hashOf,
  isControl,
  pictureOf,
  type Sketch,
  sketchOf,
  steadyText,
} from './sketch.ts';
import { formSubmittedBy, placeIn } from './survey.ts';

/** An element as it was when a spec worked, with the others that it could be mistaken for. */
export interface Fingerprint extends Sketch {
  /** The path of its page. */
  page: string;
  /** Its name is the title of a row or of an item in a list, so it is data and not a caption. */
  titles?: 'row' | 'item';
  /** Other items hold the same control. */
  repeated?: true;
  /** It is in a row or a list item, be that the only one. */
  listed?: true;
  /** For a locator that counts its way to a row: a short hash of what that row alone held. */
  row?: string;
  /** That row's place in its list, from 0. */
  rowIndex?: number;
  /** It was hidden from assistive technology while the spec worked. */
  ariaHidden?: true;
  rivals: Sketch[];
}

const MAX_RIVALS = 8;
export const MAX_TWINS = 3;
const MAX_ALIASES = 2;
const ADJACENT = 2;
export const ITEM_REACH = 8;
const SIBLING_REACH = 8;
const MENUS = /^(navigation|menu|menubar|tablist|toolbar|banner|contentinfo)$/;

export function pageMark(tree: PageTree, run: Run): string {
  const { pathname = '', hash = '' } = URL.parse(tree.url) ?? {};
  const route = pathname + (/^#[/!]/.test(hash) ? hash.replace(/\?.*/, '') : '');
  return steadyText(addressMark(route) ?? '', run).replace(/\d+/g, '#');
}

export function fingerprintOf(node: PageNode, tree: PageTree, run: Run): Fingerprint {
  const item = repeatingItem(node, tree);
  const own = sketchOf(node, tree, run);
  const rivals = rivalsOf(node, tree, item);
  return {
    ...own,
    aliases: ownAliases(own, node, rivals, tree),
    page: pageMark(tree, run),
    titles: titledBy(node, tree),
    repeated: !!item || undefined,
    listed: !!tree.closest(node, hasItemRole) || undefined,
    ariaHidden: (tree.get(node.standIn) ?? node).ariaHidden,
    rivals: rivals.map((rival) => {
      const sketch = sketchOf(rival, tree, run);
      // Only a rival of the same name has to be told apart by where it stands.
      const { kind, tag, name, marks, classes, detail } = sketch;
      return isNamesake(name, own.name)
        ? { ...sketch, aliases: undefined }
        : { kind, tag, name, marks, classes, detail };
    }),
  };
}

/** Those that it was given for what it is called. One that is just its caption will change along with that. */
function ownAliases({ name, aliases = [] }: Sketch, node: PageNode, rivals: PageNode[], tree: PageTree) {
  const echoes = (alias: string) =>
    alias !== name && [...wordsIn(node)].some((word) => alias.toLowerCase().includes(word));
  // A link and a menu's entry may be keyed alike, which does no harm where the one is known as the other's rival.
  const isConfusable = (other: PageNode) =>
    captionOf(other) !== captionOf(node) && (other.role === node.role || !rivals.includes(other));
  const isAnothers = (alias: string) =>
    tree.nodes.some((other) => isControl(other) && aliasesOf(other).includes(alias) && isConfusable(other));
  const own = aliases.filter((alias) => echoes(alias) && !isAnothers(alias));
  return own.length > 0 ? own.slice(0, MAX_ALIASES).map(aliasMark) : undefined;
}

/** A key or a prop may be a person's name or a token, so only a hash of its letters is kept. */
export const aliasMark = (alias: string) => hashOf(alias.toLowerCase().replace(/\P{L}/gu, '')) ?? '';

export function isNamesake(one: string, other: string): boolean {
  return one.toLowerCase() === other.toLowerCase();
}

/** The nearest container whose siblings hold a control of the same name. */
export function repeatingItem(node: PageNode, tree: PageTree): PageNode | undefined {
  const label = captionOf(node);
  // Icons without a name are not the same control for that.
  const look = ({ icon, act, attributes }: PageNode) => (label || act === 'edit' ? '' : `${icon} ${attributes?.type}`);
  const isTwin = (other: PageNode) =>
    other.tag === node.tag &&
    captionOf(other) === label &&
    look(other) === look(node) &&
    (!!label || other.handler === node.handler || classesOf(other)[0] === classesOf(node)[0]);
  return tree
    .ancestorsOf(node)
    .slice(0, ITEM_REACH)
    .find((item) => {
      const siblings = alike(tree.parentOf(item), item);
      const start = Math.max(siblings.indexOf(item) - SIBLING_REACH, 0);
      return siblings
        .slice(start, start + 2 * SIBLING_REACH)
        .some((other) => other !== item && [...walk(other)].some(isTwin));
    });
}

export function titledBy(node: PageNode, tree: PageTree): Fingerprint['titles'] {
  const around = [node, ...tree.ancestorsOf(node)];
  if (node.act === 'edit' || around.some(({ role, tag }) => MENUS.test(role ?? '') || tag === 'thead'))
    return undefined;
  if (node.role === 'option' || node.role === 'treeitem') return 'row';
  const item = around.slice(0, 5).find(hasItemRole) ?? around.slice(0, 2).find((it) => isItem(it, tree.parentOf(it)));
  const title = item && firstTextBlock(item);
  if (!item || !title || repeatingItem(node, tree)) return undefined;
  if (item.role === 'row' && spansTable(item, tree)) return undefined;
  if (item.role === 'row') return node.role === 'button' && !tree.contains(node, title) ? undefined : 'row';
  return tree.contains(node, title) && (hasItemRole(item) || node.role !== 'button') ? 'item' : undefined;
}

/** A row such as Load more comes last, with one cell and no address. A wide row further up is the title of a group. */
function spansTable(row: PageNode, tree: PageTree): boolean {
  const rows = alike(tree.parentOf(row), row);
  const others = rows.filter((other) => other !== row);
  const leadsAway = tree.subtreeOf(row).some(({ attributes }) => addressMark(attributes?.href));
  return (
    rows.at(-1) === row &&
    elementsOf(row).length === 1 &&
    !leadsAway &&
    others.length > 1 &&
    others.every((other) => elementsOf(other).length > 1)
  );
}

const wordsIn = (node: PageNode) =>
  new Set(
    captionOf(node)
      .slice(0, 200)
      .toLowerCase()
      .match(/\p{L}{3,}/gu)
      ?.map((word) => word.replace(/(?<=...)s$/, '')),
  );

/** Its neighbours, and the controls anywhere that share a word or a trait with it. Other rows' copies are left out. */
function rivalsOf(node: PageNode, tree: PageTree, item: PageNode | undefined): PageNode[] {
  const label = captionOf(node);
  const words = wordsIn(node);
  const classes = classesOf(node);
  const list = item && tree.parentOf(item);
  const isInOtherItem = (other: PageNode) =>
    !!item && !!list && tree.contains(list, other) && !tree.contains(item, other);
  const place = placeIn(tree, node);
  const others = tree.nodes
    .filter((other) => (isControl(node) ? isControl(other) : directText(other) && captionOf(other) === label))
    .filter((other) => !tree.contains(other, node) && !tree.contains(node, other) && !isInOtherItem(other))
    .sort((a, b) => Math.abs(placeIn(tree, a) - place) - Math.abs(placeIn(tree, b) - place));
  const shares = (other: PageNode, name: string) =>
    node.attributes?.[name] !== undefined && node.attributes[name] === other.attributes?.[name];
  const likeness = (other: PageNode, nearness: number) =>
    (isNamesake(captionOf(other), label) ? 8 : [...wordsIn(other)].filter((word) => words.has(word)).length * 3) +
    (['href', 'name', 'title'].some((name) => shares(other, name)) ? 5 : 0) +
    (node.handler && node.handler === other.handler ? 3 : 0) +
    (pictureOf(node) && pictureOf(node) === pictureOf(other) ? 3 : 0) +
    (drawingOf(node) && drawingOf(node) === drawingOf(other) ? 3 : 0) +
    (formSubmittedBy(node, tree) && formSubmittedBy(other, tree) ? 3 : 0) +
    (classesOf(other).some((name) => classes.includes(name)) ? 1 : 0) +
    (nearness < ADJACENT ? 9 : nearness < 3 * ADJACENT && other.act === node.act ? 2 : 0);

  const counts = new Map<string, number>();
  const ranked = others
    .map((other, nearness) => ({ other, likeness: likeness(other, nearness) }))
    .filter(({ likeness }) => likeness >= 2)
    .sort((a, b) => b.likeness - a.likeness)
    .filter(({ other }) => {
      const name = captionOf(other);
      counts.set(name, (counts.get(name) ?? 0) + 1);
      return (counts.get(name) ?? 0) <= (isNamesake(name, label) ? MAX_TWINS : 1);
    });
  return tree.inDocumentOrder(ranked.slice(0, MAX_RIVALS).map(({ other }) => other));
}
