import { type Fingerprint, isNamesake, pageMark, repeatingItem } from '../../browser/locate/fingerprint.ts';
import { isInRow } from '../../browser/locate/row-marks.ts';
import { isControl, type Sketch, sketchOf } from '../../browser/locate/sketch.ts';
import { hasItemRole } from '../../browser/tree/items.ts';
import type { PageTree } from '../../browser/tree/page-tree.ts';
import type { Run } from '../../browser/tree/query.ts';
import { CONTROL_ROLES, type PageNode } from '../../flow/page-node.ts';
import type { Purpose } from '../runner/protocol.ts';
import { candidatesIn, isOutOfReach, oneOfEachPair, rowFinder } from './candidates.ts';
import { alone, isFieldSketch, type Standards, sameMark } from './marks.ts';
import { oldRowTest } from './old-row.ts';
import { type Reading, spelled, type Wanted } from './reading.ts';
import { wasRival } from './rivals.ts';
import { type Weighing, weigh } from './weigh.ts';

/** An element that a spec has lost, and the page that it is looked for in. */
export interface Search {
  tree: PageTree;
  run: Run;
  reading: Reading;
  purpose: Purpose;
  /** Where the locator finds several elements, those. */
  among?: PageNode[];
  /** The other control that the locator finds now. */
  impostor?: PageNode;
}

export interface Candidate extends Pick<Weighing, 'score' | 'evidence' | 'objection'> {
  node: PageNode;
  /** It was there beside the old one. */
  isRival?: boolean;
  /** The texts that its new locator has to keep. */
  keys: Wanted[];
}

export type Match =
  { found: Candidate } | { found?: undefined; gone: boolean; reason: string; candidates: Candidate[] };

const ENOUGH = 6;
const WORTH_A_LOOK = 2;
export const MARGIN = 2;
const OTHER_SCREEN = 3;
const MOST_WEIGHED = 3000;
const MOST_TWINS = 50;
const MOST_SHOWN = 5;

/** The one element that is clearly the fingerprint's, or why there is none. It only looks, and tries nothing. */
export function matchFingerprint(old: Fingerprint, search: Search): Match {
  const { tree, run, reading, purpose } = search;
  const wasControl = CONTROL_ROLES.has(old.kind) || /^(clickable|editable)$/.test(old.kind) || isFieldSketch(old);
  const asserts = purpose.asserts;
  const keys = old.repeated || asserts ? [...reading.areas, ...reading.keys] : reading.keys;
  // A caption beside a field, or over a section, may be reworded. The text of a row may not.
  const keysBind = !!asserts || (!!old.repeated && !(isFieldSketch(old) && !old.name));
  const rowOf = rowFinder(tree, keys);
  const likenessOf = (node: PageNode) =>
    Number(node.tag === old.tag) + Number(sketchOf(node, tree, run).marks?.handler === old.marks?.handler);
  const all = search.among ?? oneOfEachPair(candidatesIn(tree, purpose, old.kind, wasControl), likenessOf, tree);
  const inOldRow = all.slice(0, MOST_WEIGHED).filter(oldRowTest(old, [...reading.scope, ...reading.own], tree, run));
  const pool = inOldRow.length > 0 ? inOldRow : all;
  const inRow = new Set(keys.length > 0 ? pool.filter(rowOf) : pool);
  const isOutsideRows = (node: PageNode) => !tree.closest(node, hasItemRole);
  const hasOldId = ({ attributes }: PageNode) => !!old.marks?.id && attributes?.id === old.marks.id;
  // What was no row's control may have moved into a menu's list.
  const mayHaveMoved = (node: PageNode) =>
    isOutsideRows(node) ||
    (!old.listed && !repeatingItem(node, tree)) ||
    (hasOldId(node) && (!old.listed || inRow.size > 0));
  const nodes = pool.filter((node) => inRow.has(node) || (!keysBind && mayHaveMoved(node))).slice(0, MOST_WEIGHED);
  if (inRow.size === 0 && keys.length > 0 && (keysBind || nodes.length === 0))
    return (
      (!asserts && reading.keys.length === 0 && inRenamedArea(old, pool.filter(isOutsideRows), search)) ||
      missingRow(keys)
    );

  // What is asserted of a text must not help to find it.
  const blind = (sketch: Sketch) => (asserts === 'content' && !wasControl ? { ...sketch, name: '' } : sketch);
  const sketches = new Map(nodes.map((node) => [node, blind(sketchOf(node, tree, run))]));
  const present = controlsByName(search);
  const { standards, survivors } = standardsFor(old, present);
  const twins = [...present].flatMap(([name, named]) => (isNamesake(name, old.name) ? named : []));
  const isInMovedRow = (node: PageNode) => !!old.row && inOldRow.length === 0 && isInRow(node, old.row, tree, run);
  const isOtherScreen = old.page !== pageMark(tree, run) && survivors * 2 <= old.rivals.length;
  const candidates = [...sketches].map(([node, now]): Candidate => {
    const weighing = weigh(blind(old), now, standards);
    const score = weighing.score - (isOtherScreen ? OTHER_SCREEN : 0);
    const isRival = wasRival(old, now, weighing, standards, weighing.score >= ENOUGH ? twins : []);
    const objection = isRival
      ? 'it was there before, beside the old one'
      : (weighing.objection ??
        (node === search.impostor ? 'it has taken the place of the old one' : undefined) ??
        (isInMovedRow(node) ? 'its row is no longer where the spec looks for it' : undefined) ??
        objectionInPlace(old, now, weighing, {
          node,
          tree,
          asserts,
          keyed: keys.length > 0,
          inRow: inRow.has(node),
          counted: reading.positional,
          inOldRow: inOldRow.length > 0,
          wasNamed: reading.names.length > 0,
        }));
    return { ...weighing, node, score, isRival, objection, keys: inRow.has(node) ? keys : [] };
  });
  return decide(candidates, ENOUGH);
}

/**
 * One of several alike sections or frames has lost its name. Their controls are not kept as rivals, so it takes an
 * attribute that a person chose, and that the control's twins show to be its own by having another.
 */
function inRenamedArea(old: Fingerprint, pool: PageNode[], { tree, run }: Search): Match | undefined {
  const twins = pool
    .slice(0, MOST_WEIGHED)
    .map((node) => ({ node, now: sketchOf(node, tree, run) }))
    .filter(({ now }) => now.name === old.name && now.kind === old.kind);
  if (twins.length < 2) return undefined;
  const own = Object.entries(old.marks ?? {}).filter(
    ([mark, value]) =>
      /^(id|testid|name)$/.test(mark) &&
      !/[\d*#]/.test(value) &&
      twins.filter(({ now }) => now.marks?.[mark] === value).length === 1,
  );
  const candidates = twins.map(({ node, now }): Candidate => {
    const weighing = weigh(old, now, alone(old));
    const isIt = own.some(([mark, value]) => now.marks?.[mark] === value);
    const objection = isIt ? weighing.objection : 'it may belong to one of the other sections';
    return { ...weighing, node, objection, keys: [] };
  });
  return decide(candidates, ENOUGH);
}

export function missingRow(keys: Wanted[]): Match {
  const texts = keys.map((key) => JSON.stringify(spelled(key))).join(' and ');
  const reason = `Nothing with the text ${texts} holds such an element. The text that picks a row is an expected value, which a repair never changes.`;
  return { gone: true, reason, candidates: [] };
}

/** Takes the best candidate when it is good enough, has nothing against it, and clearly beats the next. */
export function decide(candidates: Candidate[], enough: number): Match {
  const ranked = candidates.toSorted((a, b) => b.score - a.score);
  const [best, next] = ranked.filter(({ objection }) => !objection);
  const newcomers = ranked.filter(({ isRival, score }) => !isRival && score >= WORTH_A_LOOK);
  const shown = [...new Set([...newcomers, ...ranked])].slice(0, MOST_SHOWN);
  if (best && best.score >= enough) {
    if (!next || best.score - next.score >= MARGIN) return { found: best };
    return { gone: false, reason: 'Several elements are about as likely to be it.', candidates: shown };
  }
  return newcomers.length > 0
    ? { gone: false, reason: 'No element is clearly the same one.', candidates: shown }
    : { gone: true, reason: 'Nothing on the page has taken its place.', candidates: shown };
}

function controlsByName({ tree, run }: Search): Map<string, Sketch[]> {
  const present = new Map<string, Sketch[]>();
  for (const node of tree.nodes.filter(isControl).slice(0, MOST_WEIGHED / 3)) {
    const sketch = sketchOf(node, tree, run);
    present.set(sketch.name, [...(present.get(sketch.name) ?? []).slice(0, MOST_TWINS), sketch]);
  }
  return present;
}

/** The old rivals that still go by their names show which marks can be relied on. */
function standardsFor(
  { rivals }: Fingerprint,
  present: Map<string, Sketch[]>,
): { standards: Standards; survivors: number } {
  const surviving = rivals.filter(({ name }) => name && present.has(name));
  const balance = new Map<string, number>();
  for (const { name, marks = {} } of surviving)
    for (const [mark, value] of Object.entries(marks)) {
      const kept = present.get(name)?.some((sketch) => sameMark(sketch.marks?.[mark], value));
      balance.set(mark, (balance.get(mark) ?? 0) + (kept ? 1 : -1));
    }
  const unreliable = new Set([...balance].flatMap(([mark, count]) => (count < 0 ? mark : [])));
  return { standards: { rivals, unreliable }, survivors: surviving.length };
}

interface Standing {
  tree: PageTree;
  node: PageNode;
  asserts?: string;
  keyed: boolean;
  inRow: boolean;
  /** The old locator picked by position. */
  counted: boolean;
  /** It is in the row that the old locator counted its way to. */
  inOldRow: boolean;
  /** The old locator had the control's name in it. */
  wasNamed: boolean;
}

function objectionInPlace(
  old: Fingerprint,
  now: Sketch,
  { likeness, identifiedBy }: Weighing,
  { node, tree, asserts, keyed, inRow, counted, inOldRow, wasNamed }: Standing,
): string | undefined {
  const keepsName = old.name === now.name;
  const identified = identifiedBy.length > 0;
  const hasOwnId = identifiedBy.includes('id');
  if (node.role && !old.ariaHidden && isOutOfReach(node, tree))
    return 'it is behind a dialog, or hidden from assistive technology';
  const hadTwins = !old.name || old.rivals.some(({ name }) => isNamesake(name, old.name));
  // The text was then only a way to a control that no locator could name.
  const isKnownByName = counted && !wasNamed && keepsName && !hadTwins && !old.listed;
  if (!inRow && !identified && !isKnownByName) return 'the text that stood beside it is gone';
  if (asserts === 'presence' && !keepsName) return 'the asserted text is not its text';
  if (asserts && asserts !== 'state' && (old.heading !== now.heading || old.inDialog !== now.inDialog))
    return 'it stands in another part of the page';
  if (old.repeated && !keyed && !hasOwnId && !inOldRow && (old.before !== now.before || old.heading !== now.heading))
    return 'it belongs to another item';
  const isOwnInRow = inOldRow && (identified || (old.before === now.before && old.place === now.place));
  if (counted && hadTwins && !hasOwnId && !isOwnInRow)
    return 'the old one was told from others like it only by its position';
  if (!old.titles || likeness === 'same') return undefined;
  // The items of a menu have ids and addresses that a person chose. Those of data have numbers.
  const isMenuEntry = identifiedBy.some(
    (mark) => /^(id|testid|href|data-(i18n|l10n-id))$/.test(mark) && !/[\d*]/.test(old.marks?.[mark] ?? ''),
  );
  const isRetitled = old.titles === 'item' && identified && (likeness !== 'unrelated' || isMenuEntry);
  return isRetitled ? undefined : 'its name is what picks it from a list, and that is an expected value';
}
