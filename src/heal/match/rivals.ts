import { type Fingerprint, isNamesake, MAX_TWINS } from '../../browser/locate/fingerprint.ts';
import { isInRow } from '../../browser/locate/row-marks.ts';
import { controlOf, isControl, type Sketch, sketchOf } from '../../browser/locate/sketch.ts';
import type { PageTree } from '../../browser/tree/page-tree.ts';
import type { Run } from '../../browser/tree/query.ts';
import { type Chain, isPositional } from '../../flow/chain.ts';
import type { PageNode } from '../../flow/page-node.ts';
import { alone, isFieldSketch, type Standards } from './marks.ts';
import { compareNames, isCounterpart } from './names.ts';
import { oldRowTest } from './old-row.ts';
import { counts } from './reading.ts';
import { type Weighing, weigh } from './weigh.ts';

const RIVAL_MARGIN = 1.5;
const MOST_SEARCHED = 1000;

/**
 * Whether an element is at least about as likely to be one of the old rivals. A rival that one of its `twins` is
 * clearly more like is accounted for.
 */
export function wasRival(
  old: Fingerprint,
  now: Sketch,
  weighing: Weighing,
  { unreliable }: Standards,
  twins: Sketch[] = [],
): boolean {
  // Under the old name, it could also be a twin that was not kept.
  const mayEliminate =
    !isNamesake(now.name, old.name) ||
    (!old.repeated && old.rivals.filter(({ name }) => isNamesake(name, old.name)).length < MAX_TWINS);
  return old.rivals.some((rival) => {
    if (isFieldSketch(rival) !== isFieldSketch(now)) return false;
    const isTwin = isNamesake(rival.name, old.name);
    if (!isTwin && rival.name && compareNames(rival.name, now.name) === 'same') return true;
    const standards = { rivals: [old, ...old.rivals.filter((other) => other !== rival)], unreliable };
    const asRival = weigh(rival, now, standards);
    // Of a rival with another name, the surroundings are not kept, so the scores cannot be compared.
    if (!isTwin) return asRival.identifiedBy.length > weighing.identifiedBy.length && !asRival.objection;
    if (asRival.score <= weighing.score - RIVAL_MARGIN) return false;
    if (mayEliminate && !standsAsBefore(rival, now) && twins.some((twin) => standsAsBefore(rival, twin))) return false;
    // Rows repeat a rival, and only one of its copies is kept.
    if (asRival.score >= weighing.score + RIVAL_MARGIN && asRival.identifiedBy.length > weighing.identifiedBy.length)
      return true;
    return !twins.some((twin) => weigh(rival, twin, standards).score >= asRival.score + RIVAL_MARGIN);
  });
}

function standsAsBefore(was: Sketch, is: Sketch): boolean {
  return (['kind', 'within', 'heading', 'before', 'after'] as const).every((field) => was[field] === is[field]);
}

/** A locator by position, or by a part of a name, goes on finding something after its element has gone. */
export function isMistaken(
  old: Fingerprint,
  chain: Chain,
  found: PageNode,
  { tree, run }: { tree: PageTree; run: Run },
): boolean {
  const control = controlOf(tree, found);
  // The first row means whichever that is today. The third was most likely picked for what it held.
  const isInOldRow = counts(chain)
    ? (node: PageNode) => isInRow(node, old.row ?? '', tree, run)
    : oldRowTest(old, chain, tree, run);
  if (old.row && !isInOldRow(control) && tree.nodes.filter(isControl).slice(0, MOST_SEARCHED).some(isInOldRow))
    return true;
  const standards = alone(old);
  // In a row that can be clicked, a button that became a span is no longer seen as a control of its own.
  if (control !== found && weigh(old, sketchOf(found, tree, run), standards).identifiedBy.length > 0) return false;
  const now = sketchOf(control, tree, run);
  const weighing = weigh(old, now, standards);
  const changed = (mark: string) => !!now.marks?.[mark] && old.marks?.[mark] !== now.marks[mark];
  const looksOtherwise = old.name
    ? /^(unrelated|opposed)$/.test(weighing.likeness)
    : !!old.marks?.icon && changed('icon');
  // A class or a field's type is what such a locator goes by, and a control that took its place would have it too.
  const isIdentified = weighing.identifiedBy.some((mark) => !/^(class|type)$/.test(mark));
  const isReplaced = (looksOtherwise && changed('handler')) || isCounterpart(old.name, now.name);
  if (isReplaced && !isIdentified && !old.titles) return true;
  if (now.name === old.name && (now.name || !isPositional(chain))) return false;
  if (weighing.identifiedBy.length > 0) return false;
  // Counting may end on any control, and not only on one that was kept as a rival.
  const isMiscounted = counts(chain) && !!old.name && !old.titles && looksOtherwise;
  return isMiscounted || wasRival(old, now, weighing, standards);
}
