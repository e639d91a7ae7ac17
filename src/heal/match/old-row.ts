import type { Fingerprint } from '../../browser/locate/fingerprint.ts';
import { isInRow, rowPlaceOf } from '../../browser/locate/row-marks.ts';
import { sketchOf } from '../../browser/locate/sketch.ts';
import type { PageTree } from '../../browser/tree/page-tree.ts';
import type { Run } from '../../browser/tree/query.ts';
import { type Chain, plainValue } from '../../flow/chain.ts';
import type { PageNode } from '../../flow/page-node.ts';

/** Tells whether a control is in the row that a locator picked by position, and that row still where it was. */
export function oldRowTest(old: Fingerprint, chain: Chain, tree: PageTree, run: Run): (node: PageNode) => boolean {
  const fromEnd = chain.some(({ name, args }) => name === 'last' || (name === 'nth' && plainValue(args[0]) === -1));
  return (node) => {
    if (!old.row || !isInRow(node, old.row, tree, run)) return false;
    // Under another heading it is in another list, such as that of archived rows.
    const { heading, within } = sketchOf(node, tree, run);
    const { index, isLast } = rowPlaceOf(node, tree);
    // Its place may be what the test is about, as after sorting.
    const isInPlace = index === undefined || (fromEnd ? !!isLast : index === old.rowIndex);
    return heading === old.heading && within === old.within && isInPlace;
  };
}
