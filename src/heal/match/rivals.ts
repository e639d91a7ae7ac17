import { type Fingerprint, isNamesake } from '../../browser/locate/fingerprint.ts';
import { controlOf, type Sketch, sketchOf } from '../../browser/locate/sketch.ts';
import type { PageTree } from '../../browser/tree/page-tree.ts';
import type { Run } from '../../browser/tree/query.ts';
import type { Chain } from '../../flow/chain.ts';
import type { PageNode } from '../../flow/page-node.ts';
import { compareNames } from './names.ts';
import { counts, read } from './reading.ts';
import { isFieldSketch, type Standards, type Weighing, weigh } from './weigh.ts';

const RIVAL_MARGIN = 1.5;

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
  return old.rivals.some((rival) => {
    if (isFieldSketch(rival) !== isFieldSketch(now)) return false;
    const isTwin = isNamesake(rival.name, old.name);
    if (!isTwin && rival.name && compareNames(rival.name, now.name) === 'same') return true;
    const standards = { rivals: [old, ...old.rivals.filter((other) => other !== rival)], unreliable };
    const asRival = weigh(rival, now, standards);
    // Of a rival with another name, the surroundings are not kept, so the scores cannot be compared.
    if (!isTwin) return asRival.identifiedBy.length > weighing.identifiedBy.length && !asRival.objection;
    if (asRival.score <= weighing.score - RIVAL_MARGIN) return false;
    // Rows repeat a rival, and only one of its copies is kept.
    if (asRival.score >= weighing.score + RIVAL_MARGIN && asRival.identifiedBy.length > weighing.identifiedBy.length)
      return true;
    return !twins.some((twin) => weigh(rival, twin, standards).score >= asRival.score + RIVAL_MARGIN);
  });
}

/** A locator by position, or by a part of a name, goes on finding something after its element has gone. */
export function isMistaken(
  old: Fingerprint,
  chain: Chain,
  found: PageNode,
  { tree, run }: { tree: PageTree; run: Run },
): boolean {
  const now = sketchOf(controlOf(tree, found), tree, run);
  if (now.name === old.name && (now.name || !read(chain).positional)) return false;
  const standards = { rivals: old.rivals, unreliable: new Set<string>() };
  const weighing = weigh(old, now, standards);
  if (weighing.identifiedBy.length > 0) return false;
  // Counting may end on any control, and not only on one that was kept as a rival.
  const isMiscounted = counts(chain) && !!old.name && !old.titles && /^(unrelated|opposed)$/.test(weighing.likeness);
  return isMiscounted || wasRival(old, now, weighing, standards);
}
