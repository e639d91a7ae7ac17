import { locatorsFor, take, unpositionedFor } from '../../browser/locate/choose.ts';
import type { Shot } from '../../browser/probes/shot.ts';
import { alike, hasItemRole } from '../../browser/tree/items.ts';
import { shownText } from '../../browser/tree/node-text.ts';
import { elementsOf } from '../../browser/tree/page-tree.ts';
import { query } from '../../browser/tree/query.ts';
import { type Locator, phrasesIn } from '../../flow/locator.ts';
import type { PageNode } from '../../flow/page-node.ts';
import { fill, literalText, type Phrase, pattern, REST, secretsIn } from '../../flow/phrase.ts';
import type { Masks } from '../../flow/probe.ts';
import { collapse, hasLetters } from '../../flow/text.ts';
import { HoverError } from '../../project/errors.ts';
import { standInText, varyingSearches } from '../../support/steady.ts';
import { differingPixels, movingIn } from './pixels.ts';

const MOST_MASKS = 30;
const CONTEXT_WORDS = 6;

/** Adds to a screenshot's masks whatever two runs showed differently, and whatever did not hold still in the replay. */
export async function inferMasks(given: Masks, replayed: Shot, recorded: Shot): Promise<Masks> {
  const masks: Masks = { texts: [...given.texts], contents: [], pixels: [], extras: [] };
  const changed = new Set<number>();
  for (const other of replayed.later ? [replayed.later, recorded] : [recorded]) {
    const differences = new Differences({ given, masks, changed }, replayed, other);
    const { twins } = differences;
    const [subject, twin] = [replayed, other].map(({ tree, subject: id }) => tree.get(id));
    if (subject && twin) differences.compare(subject, twin);
    for (const node of await differingPixels(replayed, other, twins, changed)) differences.add('pixels', node);
    if (other !== replayed.later) continue;
    // Paint would move along with it.
    for (const node of movingIn(replayed, other)) differences.add(node.tag === 'svg' ? 'pixels' : 'extras', node);
  }
  const all = [...masks.texts, ...masks.contents, ...masks.pixels, ...masks.extras];
  if (all.length > MOST_MASKS) throw tooDifferent(`in more than ${MOST_MASKS} places`);
  return masks;
}

function tooDifferent(how: string): HoverError {
  return new HoverError(
    `Its screenshot differs from the recording's ${how}, so with that masked it would check next to nothing. Take one of a part that stays the same.`,
  );
}

/** What the comparisons of one screenshot share. */
interface Found {
  given: Masks;
  masks: Masks;
  changed: Set<number>;
}

class Differences {
  readonly masks: Masks;
  /** The recording's node for each of the replay's, by id. */
  readonly twins = new Map<number, PageNode>();
  /** The replay's nodes in which a text or an element differs, so that the rest of their pixels may have moved. */
  readonly changed: Set<number>;
  readonly #given: Masks;
  readonly #replayed: Shot;
  readonly #recorded: Shot;

  constructor({ given, masks, changed }: Found, replayed: Shot, recorded: Shot) {
    this.changed = changed;
    this.masks = masks;
    this.#given = given;
    this.#replayed = replayed;
    this.#recorded = recorded;
  }

  compare(node: PageNode, twin: PageNode): void {
    this.twins.set(node.id, twin);
    const { pairs, onlyHere, onlyThere } = aligned(elementsOf(node), elementsOf(twin));
    const isListed = (parent: PageNode) => (item: PageNode) =>
      hasItemRole(item) || alike(parent, item).some((other) => other !== item && kindOf(other) === kindOf(item));
    const grew = !isWholePage(node) && (onlyHere.some(isListed(node)) || onlyThere.some(isListed(twin)));
    const texts = this.#textMasks(node, twin);
    if (grew || !texts || texts.length + onlyHere.length + onlyThere.length > 0)
      for (const above of [node, ...this.#replayed.tree.ancestorsOf(node)]) this.changed.add(above.id);
    if (grew || !texts) {
      this.add('contents', node);
      return;
    }

    for (const text of texts) addOnce(this.masks.texts, text);
    for (const extra of onlyHere) this.#addExtra(extra, this.#replayed, this.#recorded);
    for (const extra of onlyThere) this.#addExtra(extra, this.#recorded, this.#replayed);
    for (const [child, other] of pairs) this.compare(child, other);
  }

  add(kind: 'contents' | 'pixels' | 'extras', node: PageNode): void {
    if (isWholePage(node) || this.#isAllThereIs(node)) throw tooDifferent('as a whole');
    const twin = this.twins.get(node.id);
    const findsTwin = (locator: Locator) => {
      const found = query(this.#recorded.tree, locator, this.#recorded.run);
      return found.length === 1 && found[0] === twin;
    };
    // What varies may have another text next time.
    const text = shownText(node);
    const byText = (locator: Locator) =>
      Number(phrasesIn(locator).some((phrase) => text.includes(literalText(phrase))));
    const locator = this.#locators(node, this.#replayed)
      .sort((a, b) => byText(a) - byText(b))
      .find(findsTwin);
    const parent = this.#replayed.tree.parentOf(node);
    if (locator) addOnce(this.masks[kind], locator);
    else if (parent) this.add(kind, parent);
  }

  /** Whether the screenshot has no text and no other element beside it, as with the root of a single-page app. */
  #isAllThereIs(node: PageNode): boolean {
    const { tree, subject: id } = this.#replayed;
    const subject = tree.get(id) ?? tree.root;
    const isBeside = (other: PageNode) => !other.boxless && !tree.contains(node, other) && !tree.contains(other, node);
    return shownText(node) === shownText(subject) && !tree.subtreeOf(subject).some(isBeside);
  }

  #addExtra(node: PageNode, here: Shot, there: Shot): void {
    if (node.boxless && node.children.length === 0) return;
    const locator = this.#locators(node, here).find((it) => query(there.tree, it, there.run).length === 0);
    if (!locator) throw tooDifferent('by an element that no locator tells from the others');
    addOnce(this.masks.extras, locator);
  }

  /** Best first, and by position last. */
  #locators(node: PageNode, { tree, run }: Shot): Locator[] {
    const setting = { tree, run, hints: [], earlier: [] };
    const positioned = unpositionedFor(node, setting).flatMap((locator): Locator[] => {
      const index = query(tree, locator, run).indexOf(node);
      return index < 0 ? [] : [[...locator, { by: 'position', index }]];
    });
    return [...take(locatorsFor(node, setting), 20), ...positioned].filter(
      (locator) => phrasesIn(locator).flatMap(secretsIn).length === 0,
    );
  }

  /** Patterns for the words that differ in a node's own texts. Nothing, where no words around them stay the same. */
  #textMasks(node: PageNode, twin: PageNode): Phrase[] | undefined {
    // A field keeps its size, so its pixels are compared.
    if (node.value !== undefined && /^(input|textarea|select)$/.test(node.tag)) return [];
    const [here, there] = [this.#steadyTexts(node, this.#replayed), this.#steadyTexts(twin, this.#recorded)];
    if (node.tag === 'time') return [];
    if (here.length !== there.length) return undefined;
    const masks = here.flatMap((text, index) => (text === there[index] ? [] : [between(text, there[index] ?? '')]));
    return masks.every((mask) => mask !== undefined) ? masks : undefined;
  }

  #steadyTexts(node: PageNode, { run }: Shot): string[] {
    const searches = varyingSearches(this.#given.texts.map((text) => fill(text, run.bindings))).slice(0, -1);
    const runs = node.children.map((child) => (typeof child === 'string' ? child : '\0')).join('');
    return runs
      .split('\0')
      .map((text) => searches.reduce((rest, search) => rest.replace(search, standInText), collapse(text)))
      .filter(Boolean);
  }
}

const isWholePage = ({ tag, role }: PageNode) => /^(html|body)$/.test(tag) || role === 'main';
const kindOf = ({ tag, role, attributes }: PageNode) => `${tag} ${role} ${attributes?.class}`;

function addOnce<T>(list: T[], item: T): void {
  if (!list.some((other) => JSON.stringify(other) === JSON.stringify(item))) list.push(item);
}

/** Pairs the children of two runs in order, and sets aside those that only one run has. */
function aligned(here: PageNode[], there: PageNode[]) {
  const isSameShape = here.length === there.length && here.every(({ tag }, index) => tag === there[index]?.tag);
  const pairs: [PageNode, PageNode][] = [];
  const onlyHere: PageNode[] = [];
  const onlyThere: PageNode[] = [];
  let next = 0;
  for (const node of here) {
    const place = isSameShape ? next : there.findIndex((it, index) => index >= next && kindOf(it) === kindOf(node));
    const twin = there[place];
    if (!twin) onlyHere.push(node);
    else {
      onlyThere.push(...there.slice(next, place));
      pairs.push([node, twin]);
      next = place + 1;
    }
  }
  return { pairs, onlyHere, onlyThere: [...onlyThere, ...there.slice(next)] };
}

/** A pattern for what stands between the words that two texts start and end with. */
function between(text: string, other: string): Phrase | undefined {
  const [words, others] = [text.split(' '), other.split(' ')];
  const most = Math.min(words.length, others.length) - 1;
  let start = 0;
  let end = 0;
  while (start < most && words[start] === others[start]) start++;
  while (start + end < most && words.at(-1 - end) === others.at(-1 - end)) end++;
  const before = words.slice(Math.max(0, start - CONTEXT_WORDS), start).join(' ');
  const after = words
    .slice(words.length - end)
    .slice(0, CONTEXT_WORDS)
    .join(' ');
  if (!hasLetters(before + after)) return undefined;
  return [
    REST,
    pattern(start > CONTEXT_WORDS ? '(?<=' : '(?<=^ ?'),
    before && `${before} `,
    pattern(')\\S.*?(?='),
    after && ` ${after}`,
    pattern(end > CONTEXT_WORDS ? ')' : ' ?$)'),
    REST,
  ];
}
