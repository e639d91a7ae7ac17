import { titledBy } from '../../browser/locate/fingerprint.ts';
import { isControl, type Sketch, sketchOf } from '../../browser/locate/sketch.ts';
import type { PageNode } from '../../flow/page-node.ts';
import { candidatesIn, rowFinder } from './candidates.ts';
import { type Candidate, decide, type Match, missingRow, type Search } from './match.ts';
import { compareNames, graveKinds, isWithin, lacking, meaningOf } from './names.ts';
import { read, sketchFrom } from './reading.ts';
import { BROKEN_TEXT } from './vocabulary.ts';
import { codeWords, sameMark } from './weigh.ts';

/** What stands in for a fingerprint's rivals and surroundings. */
export interface Clues {
  /** What the locator's scope still finds. */
  containers: PageNode[];
  /** The elements that the spec finds with its other locators. */
  taken: ReadonlySet<number>;
}

const CERTAIN = 6;
const LIKELY = 4;
const ENOUGH = 4;
const PAGE_FURNITURE = /^(navigation|banner|contentinfo)$/;

/**
 * Matches with only the failing locator to go by. Nothing says what else was on the page before, so any element
 * may be an old lookalike: it has to keep the name, or keep the old name in its code.
 */
export function matchLocator(search: Search, { containers, taken }: Clues): Match {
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
    if (!lostArea) return reading.keys.length === 0 || !!rowOf(node);
    return tree.ancestorsOf(node).some((above) => isSameArea(lostArea, above, search));
  };
  const nodes = candidatesIn(tree, purpose, old.kind, true).filter(isInScope);
  if (nodes.length === 0 && reading.keys.length > 0 && containers.length === 0) return missingRow(reading.keys);

  const candidates = nodes.map((node): Candidate => {
    const now = sketchOf(node, tree, run);
    const [score, evidence] = resemblance(old, now, node, reading.keys.length > 0);
    const changedKind = !!old.kind && old.kind !== now.kind;
    const objection = [
      taken.has(node.id) && 'the spec finds it with another locator',
      node.ariaHidden && 'it is behind a dialog, or hidden from assistive technology',
      BROKEN_TEXT.test(now.name) && !BROKEN_TEXT.test(old.name) && 'its name looks broken',
      old.name &&
        score < CERTAIN &&
        titledBy(node, tree) &&
        'its name picks it from a list, and that is an expected value',
      changedKind &&
        tree.closest(node, ({ role }) => PAGE_FURNITURE.test(role ?? '')) &&
        containers.length === 0 &&
        'it may always have been in the header, the footer or a menu',
      score < ENOUGH && 'nothing shows that it is new on the page',
    ].find((reason) => typeof reason === 'string' && reason);
    return {
      node,
      score: score - (changedKind ? 0.5 : 0),
      evidence: [evidence],
      objection: objection || undefined,
      keys: reading.keys,
    };
  });
  return decide(candidates, ENOUGH - 0.5);
}

function resemblance(
  old: Sketch,
  now: Sketch,
  { handler = '' }: PageNode,
  isInRow = false,
): [score: number, evidence: string] {
  const inCode = new Set([...codeWords(now), ...meaningOf(handler)]);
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
  if ([now.marks?.placeholder, now.marks?.title].some((caption) => sameMark(caption, old.name)))
    return [CERTAIN - 1, 'the old name as its placeholder or title'];
  const [was, is] = [meaningOf(old.name), meaningOf(now.name)];
  const [dropped, added] = [new Set(lacking(was, is)), lacking(is, was)];
  // The code of "Export sales" says sales. That of a renamed "Export stock" still says stock.
  const codeKeepsOldName =
    isWithin(dropped.size > 0 ? dropped : was, inCode) && !added.some((word) => inCode.has(word));
  // A page may well have both Delete and Delete account. One row hardly has.
  const isSafe = graveKinds(is).size === 0 || dropped.size > 0 || isInRow;
  if (codeKeepsOldName && isSafe && (likeness !== 'related' || dropped.size > 0))
    return [LIKELY, 'the old name in its code'];
  return [likeness === 'unrelated' ? 0 : 2, ''];
}

function isSameArea(old: Sketch, node: PageNode, { tree, run }: Search): boolean {
  if (isControl(node)) return false;
  const now = { ...sketchOf(node, tree, run), name: node.name ?? '' };
  const isDialog = (kind: string) => /dialog$/.test(kind);
  if (!old.name && old.kind) return isDialog(old.kind) && isDialog(now.kind);
  return (
    resemblance(old, now, node)[0] >= CERTAIN ||
    (old.kind === now.kind && compareNames(old.name, now.name) === 'reworded')
  );
}
