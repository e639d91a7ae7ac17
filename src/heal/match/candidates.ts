import { repeatingItem } from '../../browser/locate/fingerprint.ts';
import { captionOf, controlOf, isControl } from '../../browser/locate/sketch.ts';
import { hasItemRole, isItem } from '../../browser/tree/items.ts';
import { directText, matchedText, textBlocks } from '../../browser/tree/node-text.ts';
import { elementsOf, isFrame, type PageTree } from '../../browser/tree/page-tree.ts';
import { classesOf } from '../../browser/tree/query.ts';
import { type PageNode, TOGGLE_ROLES } from '../../flow/page-node.ts';
import type { Purpose } from '../runner/protocol.ts';
import { fits, type Wanted } from './reading.ts';

const KEY_REACH = 7;
const NEW_WRAPPERS = 2;
const LARGEST_ITEM = 400;

function suits(node: PageNode, purpose: Purpose): boolean {
  const method = purpose.does ?? '';
  if (/^(fill|clear)$/.test(method)) return node.act === 'edit';
  if (/^(type|pressSequentially)$/.test(method)) return node.act === 'edit' || node.role === 'combobox';
  if (/^(check|uncheck|setChecked)$/.test(method)) return TOGGLE_ROLES.has(node.role ?? '');
  if (method === 'selectOption') return node.tag === 'select';
  if (method === 'setInputFiles') return node.attributes?.type === 'file';
  return !node.boxless || node.standIn !== undefined;
}

/** The elements that the spec could do the same with. A text or a container counts only where the old one was such. */
export function candidatesIn(tree: PageTree, purpose: Purpose, oldKind: string, wasControl: boolean): PageNode[] {
  const onlyActs = !!purpose.does;
  return tree.nodes.filter((node) => {
    if (node.unseen || !suits(node, purpose)) return false;
    if (isControl(node)) return true;
    if (wasControl || (onlyActs && controlOf(tree, node) !== node)) return false;
    return node.role === oldKind || node.act === 'scroll' || !!directText(node) || isItem(node, tree.parentOf(node));
  });
}

/** A wrapper and the one control in it are one candidate: the wrapper, only if it is more like the old element. */
export function oneOfEachPair(nodes: PageNode[], likenessOf: (node: PageNode) => number, tree: PageTree): PageNode[] {
  const all = new Set(nodes);
  const spare = new Set(
    nodes.filter(isControl).flatMap((wrapper) => {
      const [inner, another] = tree.subtreeOf(wrapper).slice(1).filter(isControl);
      if (!inner || another || !all.has(inner) || !captionOf(inner) || captionOf(inner) !== captionOf(wrapper))
        return [];
      return likenessOf(wrapper) > likenessOf(inner) ? inner : wrapper;
    }),
  );
  return nodes.filter((node) => !spare.has(node));
}

const titleOf = (node: PageNode) => node.name ?? (isFrame(node) ? node.attributes?.title : undefined) ?? '';

/** Finds the row that each key picks around an element. It gives the innermost, or nothing when one is missing. */
export function rowFinder(tree: PageTree, keys: Wanted[]): (node: PageNode) => PageNode | undefined {
  const holdersOf = (key: Wanted) => {
    const says = (node: PageNode) =>
      (!!titleOf(node) && fits(key, titleOf(node))) ||
      (fits(key, matchedText(node)) && !elementsOf(node).some((child) => fits(key, matchedText(child))));
    const anchors = tree.nodes.filter((node) => !node.unseen && says(node));
    const ways = anchors.map((anchor) => [anchor, ...tree.ancestorsOf(anchor).slice(0, KEY_REACH)]);
    // Each holder, with the way down from it to the key.
    return new Map(ways.flatMap((way) => way.map((holder, height) => [holder, way.slice(0, height).reverse()])));
  };
  const holders = keys.map(holdersOf).reverse();
  return (node) => {
    let innermost: PageNode | undefined;
    let from = node;
    for (const holding of holders) {
      const way = [from, ...tree.ancestorsOf(from).slice(0, KEY_REACH + NEW_WRAPPERS)];
      const holder = way.find((above) => holding.has(above));
      if (!holder || /^(body|html|main)$/.test(holder.tag)) return undefined;
      // On the way up to the key, a row with other text is another row.
      const repeating = repeatingItem(from, tree);
      const isOtherRow = (above: PageNode) =>
        (hasItemRole(above) || above === repeating) &&
        textBlocks(above, (inner) => inner === node || inner.role === 'button').length > 0;
      const between = way.slice(1, way.indexOf(holder));
      // An outer key is above the row that the inner one has picked, so the first row on its way is that one.
      const own = innermost && !hasItemRole(from) ? between.find(hasItemRole) : undefined;
      if (between.some((above) => above !== own && isOtherRow(above))) return undefined;
      if (!innermost && hasOwnKey(between.at(-1), holding.get(holder) ?? [], node)) return undefined;
      if (!innermost && tree.subtreeOf(holder).length > LARGEST_ITEM) return undefined;
      innermost ??= holder;
      from = holder;
    }
    return innermost;
  };
}

/** Whether a row, a section or a frame has a text just where its sibling has the key. The sibling may have lost its control. */
function hasOwnKey(row: PageNode | undefined, wayToKey: PageNode[], control: PageNode): boolean {
  const makeOf = (node: PageNode) => `${node.tag} ${node.role} ${classesOf(node)[0]}`;
  // Bare cells and lines of one row look alike too.
  const isDistinct = wayToKey.some((node) => classesOf(node).length > 0) || !/^(div|span|p)$/.test(row?.tag ?? '');
  if (!row || !isDistinct || /^t[dh]$/.test(row.tag) || /cell|header$/.test(row.role ?? '')) return false;
  const reached = wayToKey.reduce(
    (nodes, step, depth) => (depth > 0 ? nodes.flatMap(elementsOf) : nodes).filter((it) => makeOf(it) === makeOf(step)),
    [row],
  );
  return reached.some((node) => node !== control && !!(directText(node) || titleOf(node)));
}

/** An input that a label or a button stands in for is hidden by design, so it is within reach if that one is. */
export function isOutOfReach(node: PageNode, tree: PageTree): boolean {
  return node.attributes?.type !== 'file' && !!(tree.get(node.standIn) ?? node).ariaHidden;
}
