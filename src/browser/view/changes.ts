import type { PageNode } from '../../flow/page-node.ts';
import { clip } from '../../flow/text.ts';
import { diff } from '../tree/diff.ts';
import { isListOrder, nearestItem } from '../tree/items.ts';
import { firstTextBlock, isLiveRegion, shownText, textBlocks } from '../tree/node-text.ts';
import type { PageTree } from '../tree/page-tree.ts';
import { outline } from './outline.ts';
import { printLines } from './print-lines.ts';
import { fitted, snapshot, styleOf, type View, type Viewer } from './snapshot.ts';

const SMALL_ITEM = 40;
const MAX_GONE = 6;

/**
 * What is new or different in `after`, or all of it where that is no longer.
 * `typedInto` are fields whose new value the agent knows, having just put it there.
 */
export function viewChanges(
  before: PageTree,
  after: PageTree,
  viewer: Viewer,
  typedInto: Map<number, string>,
): View & { whole?: boolean } {
  if (before.root.id !== after.root.id) return { ...snapshot(after, viewer), whole: true };
  const fresh: PageNode[] = [];
  const gone: PageNode[] = [];
  for (const change of diff(before, after)) {
    if (change.kind === 'removed') gone.push(change.before);
    else if (change.kind === 'reordered')
      for (const node of isListOrder(after, change.after) ? change.after : []) fresh.push(node);
    else if (change.kind === 'added') fresh.push(inContext(after, change.after, false));
    else {
      const { id, value, password, invalid, ticking } = change.after;
      const known = typedInto.has(id) && !invalid && (password || typedInto.get(id) === value);
      if (!known && !ticking) fresh.push(inContext(after, change.after, true));
    }
  }
  const tops = outermost(after, fresh);
  const size = (tree: PageTree, nodes: PageNode[]) => nodes.reduce((sum, node) => sum + tree.subtreeOf(node).length, 0);
  const isNewPage =
    gone.length > 0 && size(after, tops) > after.nodes.length / 2 && size(before, gone) > before.nodes.length / 2;
  if (isNewPage) return { ...snapshot(after, viewer), whole: true };

  const view = fitted(
    tops.flatMap((node) => outline(after, node)),
    viewer,
    1600,
  );
  const lines = view.lines.map((line) => `+ ${line}`);
  const goneStyle = { ...styleOf(viewer), ref: () => undefined, textLength: 60 };
  const goneLines = gone.slice(0, MAX_GONE).flatMap((node) => {
    const whole = outline(before, node);
    // A panel that has been emptied is still there.
    const goneOutline = after.get(node.id)?.act === 'scroll' && whole[0]?.children.length ? whole[0].children : whole;
    const [first] = printLines(goneOutline, goneStyle);
    // A bare role does not say which article or dialog went.
    const title = first && goneOutline[0]?.headed && /^\w+$/.test(first) && firstTextBlock(node);
    return first ? [`- ${clip(title ? `${first}: ${viewer.mask(shownText(title))}` : first, 120)}`] : [];
  });
  if (gone.length > MAX_GONE) goneLines.push(`- and ${gone.length - MAX_GONE} more`);
  return { lines: [...lines, ...goneLines], note: view.note };
}

/** A changed cell means little without its row, or a word without its sentence. */
function inContext(tree: PageTree, node: PageNode, withItem: boolean): PageNode {
  const isSmall = (candidate: PageNode) => tree.subtreeOf(candidate).length <= SMALL_ITEM;
  const control = tree.closest(node, (above) => above.act && above.act !== 'scroll' && isSmall(above));
  const item = withItem || node.inline ? nearestItem(tree, node) : undefined;
  const live = tree.closest(node, isLiveRegion);
  // In a stack of toasts, the others are old news.
  const region = live && (withItem || node.inline || shownText(live) === shownText(node)) ? live : undefined;
  const sentence = node.inline && !node.act ? tree.closest(node, (above) => !above.inline) : undefined;
  return [item, region, control, sentence].find((candidate) => candidate && isSmall(candidate)) ?? node;
}

function outermost(tree: PageTree, nodes: PageNode[]): PageNode[] {
  const tops: PageNode[] = [];
  for (const node of tree.inDocumentOrder(nodes)) {
    const last = tops.at(-1);
    if (!last || !tree.contains(last, node)) tops.push(node);
  }
  return tops;
}

/** The blocks of text that `after` has and `before` had not. */
export function newTexts(before: PageTree, after: PageTree): PageNode[] {
  return diff(before, after).flatMap((change) =>
    change.kind === 'added' || change.kind === 'changed' ? textBlocks(change.after) : [],
  );
}

/** Messages that showed at some point on the way from `first` to `last`, and no longer do. */
export function passingMessages(
  first: PageTree,
  between: { tree: PageTree; settled: boolean }[],
  last: PageTree,
): string[] {
  const messages = new Set<string>();
  let previous = first;
  for (const { tree, settled } of between) {
    const texts = previous.root.id === tree.root.id && tree !== last ? newTexts(previous, tree) : [];
    for (const node of texts) {
      const isMessage =
        tree.closest(node, isLiveRegion) ||
        (!settled && texts.length <= 3 && !tree.closest(node, (above) => above.act));
      if (isMessage && !node.ticking && !shownText(last.root).includes(shownText(node))) messages.add(shownText(node));
    }
    previous = tree;
  }
  return [...messages].slice(-5);
}
