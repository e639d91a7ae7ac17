import { type Fingerprint, repeatingItem } from '../../browser/locate/fingerprint.ts';
import { isInRow } from '../../browser/locate/row-marks.ts';
import { sketchOf } from '../../browser/locate/sketch.ts';
import { alike } from '../../browser/tree/items.ts';
import type { PageTree } from '../../browser/tree/page-tree.ts';
import type { Run } from '../../browser/tree/query.ts';
import { type Chain, plainValue } from '../../flow/chain.ts';
import type { PageNode } from '../../flow/page-node.ts';
import { counts } from './reading.ts';

/** Tells whether a control is in the row that a locator picked by position, and that row still where it may be. */
export function oldRowTest(old: Fingerprint, chain: Chain, tree: PageTree, run: Run): (node: PageNode) => boolean {
  const fromEnd = chain.some(({ name, args }) => name === 'last' || (name === 'nth' && plainValue(args[0]) === -1));
  const isAtEnd = (node: PageNode) => {
    const item = repeatingItem(node, tree);
    return !item || alike(tree.parentOf(item), item).at(fromEnd ? -1 : 0) === item;
  };
  return (node) => {
    if (!old.row || !isInRow(node, old.row, tree, run)) return false;
    // Under another heading it is in another list, such as that of archived rows.
    const { heading, within } = sketchOf(node, tree, run);
    // To come first or last may be what the test is about, as after sorting.
    return heading === old.heading && within === old.within && (counts(chain) || isAtEnd(node));
  };
}
