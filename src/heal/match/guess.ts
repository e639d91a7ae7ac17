import { titledBy } from '../../browser/locate/fingerprint.ts';
import { isControl, type Sketch, sketchOf } from '../../browser/locate/sketch.ts';
import { hasItemRole } from '../../browser/tree/items.ts';
import { isDialog } from '../../browser/tree/node-text.ts';
import type { PageNode } from '../../flow/page-node.ts';
import { candidatesIn, isOutOfReach, rowFinder } from './candidates.ts';
import { codeTexts, codeWords, isFieldSketch, sameMark } from './marks.ts';
import { type Candidate, decide, MARGIN, type Match, missingRow, type Search } from './match.ts';
import { compareNames, graveKinds, isWithin, lacking, meaningOf } from './names.ts';
import { counts, read, sketchFrom } from './reading.ts';
import { BROKEN_TEXT, SYNONYMS } from './vocabulary.ts';

/** What stands in for a fingerprint's rivals and surroundings. */
export interface Clues {
  /** What the locator's scope still finds. */
  containers: PageNode[];
  /** What it finds without the text that picks one of them. While those are there, the row has to be among them. */
  rows: PageNode[];
  /** The elements that the spec finds with its other locators. */
  taken: ReadonlySet<number>;
}

const CERTAIN = 6;
const LIKELY = 4;
const ENOUGH = 4;
const ALL_NEW = 'both its name and its role differ';
const PAGE_FURNITURE = /^(navigation|banner|contentinfo)$/;

/**
 * Matches with only the failing locator to go by. Nothing says what else was on the page before, so any element
 * may be an old lookalike: it has to keep the name, or keep the old name in its code.
 */
export function matchLocator(search: Search, { containers, rows, taken }: Clues): Match {
  const { tree, run, reading, purpose, among } = search;
  if (among) {
    const candidates = among.map((node) => ({
      node,
      score: CERTAIN,
      evidence: ['the only visible match'],
      keys: reading.keys,
    }));
    return decide(candidates, ENOUGH);
  }
  const old = sketchFrom(reading.own);
  const rowOf = rowFinder(tree, reading.keys);
  const lostArea = reading.keys.length === 0 && reading.scope.length > 0 && sketchFrom(read(reading.scope).own);
  const isInScope = (node: PageNode) => {
    if (containers.length > 0) return containers.some((container) => tree.contains(container, node));
    if (rows.length > 0 && !rows.some((row) => tree.contains(row, node))) return false;
    if (!lostArea) return reading.keys.length === 0 || !!rowOf(node);
    return tree.ancestorsOf(node).some((above) => isSameArea(lostArea, above, search));
  };
  const nodes = candidatesIn(tree, purpose, old.kind, true).filter((node) => !taken.has(node.id) && isInScope(node));
  if (nodes.length === 0 && reading.keys.length > 0 && containers.length === 0) return missingRow(reading.keys);

  // A word that is in the code of other controls too says nothing about one of them.
  const sketches = new Map(nodes.map((node) => [node, sketchOf(node, tree, run)]));
  const inCode = [...sketches].map(([node, now]) => wordsInCode(now, node));
  const common = new Set(
    [...meaningOf(old.name)].filter((word) => inCode.filter((words) => words.has(word)).length > 2),
  );
  const isCounted = counts(containers.length > 0 ? reading.own : [...reading.scope, ...reading.own]);
  const candidates = nodes.map((node): Candidate => {
    const now = sketches.get(node) as Sketch;
    const [score, evidence] = resemblance(old, now, node, { isInRow: reading.keys.length > 0, common });
    const changedKind = !!old.kind && old.kind !== now.kind;
    const objection = [
      isOutOfReach(node, tree) && 'it is behind a dialog, or hidden from assistive technology',
      BROKEN_TEXT.test(now.name) && !BROKEN_TEXT.test(old.name) && 'its name looks broken',
      isCounted && 'the old one was picked by its position, and may have been another of its kind',
      score < ENOUGH && 'nothing shows that it is new on the page',
      old.name &&
        score < CERTAIN &&
        titledBy(node, tree) &&
        'its name picks it from a list, and that is an expected value',
      changedKind && old.name !== now.name && ALL_NEW,
      changedKind && containers.length === 0 && isUsualTwin(old, node, search) && 'it may always have been there',
    ].find((reason) => typeof reason === 'string' && reason);
    return { node, score, evidence: [evidence], objection: objection || undefined, keys: reading.keys };
  });
  const match = decide(candidates, ENOUGH);
  const keepsName = !!match.found && sketches.get(match.found.node)?.name === old.name;
  // Without a fingerprint, one that cannot be taken may still be the right one, and nothing is known to be gone.
  const doubters = candidates.filter(
    ({ score, node, objection }) =>
      node !== match.found?.node && score > (match.found?.score ?? 0) - MARGIN && !(keepsName && objection === ALL_NEW),
  );
  if (!match.found)
    return { ...match, gone: false, reason: match.gone ? 'No element is clearly the same one.' : match.reason };
  return doubters.length === 0
    ? match
    : {
        gone: false,
        reason: 'Several elements are about as likely to be it.',
        candidates: [match.found, ...doubters.slice(0, 4)],
      };
}

/** A form's button often has a link of the same name in the header, and that link a button. A title or an outline repeats either. */
function isUsualTwin(old: Sketch, node: PageNode, { tree }: Search): boolean {
  const isTitleOrEntry = (above: PageNode) => hasItemRole(above) || (isDialog(above) && above.name === old.name);
  if (!node.role && (!node.handler || tree.closest(node, isTitleOrEntry))) return true;
  if (old.kind === 'link') return !!node.submits;
  return node.role === 'link' && !!tree.closest(node, ({ role }) => PAGE_FURNITURE.test(role ?? ''));
}

function wordsInCode(sketch: Sketch, { handler = '' }: PageNode): Set<string> {
  return new Set([...codeWords(sketch), ...meaningOf([handler, ...(sketch.aliases ?? [])].join(' '))]);
}

function resemblance(
  old: Sketch,
  now: Sketch,
  node: PageNode,
  { isInRow = false, common = new Set<string>() } = {},
): [score: number, evidence: string] {
  const inCode = new Set(lacking(wordsInCode(now, node), common));
  if (!old.name) {
    const handles = [...Object.values(old.marks ?? {}), ...(old.classes ?? [])];
    const others = [...Object.values(now.marks ?? {}), ...(now.classes ?? []), now.name];
    const isKept = handles.length > 0 && handles.every((handle) => others.some((other) => sameMark(handle, other)));
    if (isKept) return [CERTAIN, 'the same words in its attributes or name'];
    return [handles.some((handle) => compareNames(handle, now.name) !== 'unrelated') ? 2 : 0, ''];
  }
  const likeness = compareNames(old.name, now.name);
  if (likeness === 'same' || likeness === 'equivalent') return [CERTAIN, `${likeness} name`];
  if (likeness === 'opposed') return [0, ''];
  if ([now.marks?.placeholder, now.marks?.title].some((caption) => sameMark(caption, old.name))) {
    // A button with a name of its own may always have had that tooltip.
    const isNamedOtherwise = !isFieldSketch(now) && meaningOf(now.name).size > 0;
    return isNamedOtherwise ? [3, ''] : [CERTAIN - 1, 'the old name as its placeholder or title'];
  }
  const [was, is] = [meaningOf(old.name), meaningOf(now.name)];
  const [dropped, added] = [new Set(lacking(was, is)), lacking(is, was)];
  // The code of "Export sales" says sales. That of a renamed "Export stock" still says stock.
  const codeKeepsOldName =
    isWithin(dropped.size > 0 ? dropped : was, inCode) && !added.some((word) => inCode.has(word));
  // A page may well have both Delete and Delete account. One row hardly has.
  const isSafe = graveKinds(is).size === 0 || dropped.size > 0 || isInRow;
  // Of a long name, some word is in any address by chance. A control without a name has to have it in its attributes.
  const isSmallChange =
    was.size <= 3 &&
    added.length <= 2 &&
    !added.some((word) => SYNONYMS.has(word)) &&
    (!!now.name || (old.kind === now.kind && isCalled(was, graveKinds(was).size > 0 ? withoutIcon(now) : now)));
  if (codeKeepsOldName && isSafe && isSmallChange && (likeness !== 'related' || dropped.size > 0))
    return [LIKELY, 'the old name in its code'];
  return [{ unrelated: 0, related: 2 }[likeness as string] ?? 3, ''];
}

/** Code names a thing by its last word: `header-deploy` deploys, and `deploy-options` does not. */
function isCalled(name: Set<string>, sketch: Sketch): boolean {
  const codes = codeTexts(sketch)
    .map(meaningOf)
    .filter((words) => isWithin(name, words));
  const lastOf = (words: Set<string>) => [...words].findLast((word) => word !== 'icon') ?? '';
  return codes.length > 0 && codes.every((words) => name.has(lastOf(words)));
}

/** A page has many crosses and bins. */
function withoutIcon({ marks: { icon, ...marks } = {}, ...sketch }: Sketch): Sketch {
  return { ...sketch, marks };
}

function isSameArea(old: Sketch, node: PageNode, { tree, run }: Search): boolean {
  if (isControl(node)) return false;
  const now = { ...sketchOf(node, tree, run), name: node.name ?? '' };
  if (!old.name && old.kind) return old.kind.endsWith('dialog') && isDialog(node);
  return (
    resemblance(old, now, node)[0] >= CERTAIN ||
    (old.kind === now.kind && compareNames(old.name, now.name) === 'reworded')
  );
}
