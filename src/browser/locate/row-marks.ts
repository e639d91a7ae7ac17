import { isField, type PageNode } from '../../flow/page-node.ts';
import { alike } from '../tree/items.ts';
import { shownText, textBlocks } from '../tree/node-text.ts';
import type { PageTree } from '../tree/page-tree.ts';
import type { Run } from '../tree/query.ts';
import { ITEM_REACH, repeatingItem } from './fingerprint.ts';
import { hashOf, isControl, steadyText } from './sketch.ts';

const LARGEST_ROW = 200;
const LONGEST_LIST = 500;

const marks = new WeakMap<PageNode, string | undefined>();

/** A hash of a row's texts and values. The captions of its controls are left out, since they may be reworded. */
function rowMark(row: PageNode, tree: PageTree, run: Run): string | undefined {
  if (marks.has(row)) return marks.get(row);
  const nodes = tree.subtreeOf(row);
  const values = () => nodes.flatMap((node) => (isField(node) && node.value) || []);
  const texts = nodes.length > LARGEST_ROW ? [] : [...textBlocks(row, isControl).map(shownText), ...values()];
  const steady = texts.map((text) => steadyText(text, run));
  marks.set(row, hashOf(steady.sort().join('\n')) || undefined);
  return marks.get(row);
}

/** The mark of a control's row, if no other row of its list has the same. */
export function ownRowMark(node: PageNode, tree: PageTree, run: Run): string | undefined {
  const item = repeatingItem(node, tree);
  const rows = item ? alike(tree.parentOf(item), item) : [];
  if (!item || rows.length > LONGEST_LIST) return undefined;
  const mark = rowMark(item, tree, run);
  return rows.some((other) => other !== item && rowMark(other, tree, run) === mark) ? undefined : mark;
}

/** Where a control's row stands in its list, if it is in one. */
export function rowPlaceOf(node: PageNode, tree: PageTree): { index?: number; isLast?: boolean } {
  const item = repeatingItem(node, tree);
  if (!item) return {};
  const rows = alike(tree.parentOf(item), item);
  return { index: rows.indexOf(item), isLast: rows.at(-1) === item };
}

export function isInRow(node: PageNode, mark: string, tree: PageTree, run: Run): boolean {
  const around = tree.ancestorsOf(node).slice(0, ITEM_REACH);
  return around.some((above) => rowMark(above, tree, run) === mark);
}
