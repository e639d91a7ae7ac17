import type { Locator, LocatorPart } from '../../flow/locator.ts';
import { isField, type PageNode } from '../../flow/page-node.ts';
import { type Phrase, pattern, REST } from '../../flow/phrase.ts';
import { escapeRegExp, hasLetters, tidy } from '../../flow/text.ts';
import { directText, labelOf, matchedText, textBlocks } from '../tree/node-text.ts';
import { elementsOf, isFrame, type PageTree, walk } from '../tree/page-tree.ts';
import type { Run } from '../tree/query.ts';
import { forSourceOf, wordsOf } from './handles.ts';
import { MONEY, tellsTime, withoutCounters } from './varying.ts';

/** A page and what is known about the flow on it. */
export interface Setting {
  tree: PageTree;
  run: Run;
  /** Texts that the agent named the container by, or typed: the likeliest to say which item is meant. */
  hints: string[];
  /** The page at earlier steps, which shows what is a list although a filter has left one item of it. */
  earlier: PageTree[];
}

/** A text that tells a container from the others like it. */
export interface Key {
  node: PageNode;
  text: string;
  /** Keeps the containers that have it. */
  filters: LocatorPart[];
  /** Finds its own element, where the text has one to itself. */
  handle?: Locator;
}

const MAX_KEYS = 6;

/** Best first. The text of `except`, and of buttons, says what can be done to an item and not which one it is. */
export function keysOf(container: PageNode, setting: Setting, except?: PageNode): Key[] {
  const skip = (node: PageNode) =>
    node !== container &&
    (node === except || isFrame(node) || !!node.ticking || (node.role === 'button' && !isTitleButton(node, setting)));
  const blocks = textBlocks(container, skip).slice(0, 40);
  const keys = blocks.flatMap((block) => keysInBlock(block, setting, except));
  if (keys.length === 0) keys.push(...namedKeys(container, setting, except));
  return keys
    .map((key) => ({ key, rank: rankOf(key, container, setting) }))
    .filter(({ key, rank }) => rank > 0 && !(except && key.text === labelOf(except)))
    .sort((a, b) => b.rank - a.rank)
    .slice(0, MAX_KEYS)
    .map(({ key }) => key);
}

/** Whether an earlier run of the flow typed it: it reads as this run's value does, with another token. */
export function isLeftover(text: string, { run, hints }: Pick<Setting, 'run' | 'hints'>): boolean {
  const { unique } = run.bindings;
  const likeTyped = (typed: string) => {
    const source = typed.split(unique).map(escapeRegExp).join(`[a-z\\d]{${unique.length}}`);
    return typed.includes(unique) && typed.length > unique.length + 2 && new RegExp(`${source}(?![a-z\\d])`).test(text);
  };
  return !text.includes(unique) && hints.some(likeTyped);
}

/** A button that the agent named the item by is the item's title. */
function isTitleButton(button: PageNode, { hints }: Setting): boolean {
  return hints.includes(tidy(button.name ?? ''));
}

function keysInBlock(node: PageNode, { tree, run }: Setting, except?: PageNode): Key[] {
  const mixed =
    (except && tree.contains(node, except)) ||
    elementsOf(node).some((child) => child.act || !child.inline || tellsTime(matchedText(child)));
  if (!mixed && node.fullText === undefined) {
    const exact = wordsOf(matchedText(node), run);
    const badges = elementsOf(node)
      .map(directText)
      .filter((text) => /^\d+$/.test(text));
    const steady = /[([]\d/.test(matchedText(node)) || badges.length > 0 ? withoutCounters(exact, badges) : exact;
    return [...new Set([steady, exact])].map((phrase) => {
      const handle: Locator = [{ by: 'text', text: forSourceOf(node, phrase) }];
      return { node, text: tidy(matchedText(node)), handle, filters: [{ by: 'having', inner: handle }] };
    });
  }
  const pieces = node.children.map((child) =>
    tidy(typeof child === 'string' ? child : child.inline && !child.act && child !== except ? matchedText(child) : ''),
  );
  return pieces.filter(Boolean).map((text) => {
    const words = wordsOf(text, run).filter((piece) => piece !== REST);
    // "Member 3" is also in "Member 37".
    const bounded: Phrase = forSourceOf(node, [
      REST,
      ...words,
      pattern(/\d$/.test(text) ? '(?!\\d)' : '(?![a-z]| [a-z])'),
      REST,
    ]);
    const filters: LocatorPart[] = [words, bounded].map((phrase) => ({ by: 'containing', text: phrase }));
    return { node, text, filters: /\d$/.test(text) ? filters.slice(1) : filters };
  });
}

/** For a container without text, such as a tile with only a picture. */
function namedKeys(container: PageNode, { run }: Setting, except?: PageNode): Key[] {
  return [...walk(container, (node) => node === except)].slice(1, 60).flatMap((node) => {
    if (!node.role || !node.name || node.ariaHidden || node.role === 'button' || isField(node)) return [];
    const handle: Locator = [{ by: 'role', role: node.role, name: wordsOf(node.name, run) }];
    return [{ node, text: tidy(node.name), handle, filters: [{ by: 'having', inner: handle } as const] }];
  });
}

function rankOf({ node, text }: Key, container: PageNode, { tree, run, hints }: Setting): number {
  if (!text.isWellFormed()) return 0;
  if (text.includes(run.bindings.unique)) return 9;
  const hint = hints.findIndex((hinted) => hinted.toLowerCase() === text.toLowerCase());
  if (hint >= 0) return hint === 0 ? 8 : 7;
  if (tellsTime(text) || isLeftover(text, { run, hints })) return 0;
  if (hints.some((hinted) => hinted.length > 2 && text.toLowerCase().includes(hinted.toLowerCase()))) return 6;
  if (!hasLetters(text)) return /^#?\d+$/.test(text) ? 1 : 0;
  if (text.search(MONEY) >= 0 || text.length <= 2) return 2;
  const title = tree.closest(
    node,
    (above) => above === container || /heading|rowheader/.test(above.role ?? '') || above.tag === 'legend',
  );
  if (title !== container) return 5;
  return /^\d+ \p{L}+$/u.test(text) ? 2 : 4;
}
