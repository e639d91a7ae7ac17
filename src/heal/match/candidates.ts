import { repeatingItem } from '../../browser/locate/fingerprint.ts';
import { controlOf, isControl } from '../../browser/locate/sketch.ts';
import { hasItemRole, isItem } from '../../browser/tree/items.ts';
import { directText, matchedText, textBlocks } from '../../browser/tree/node-text.ts';
import { elementsOf, type PageTree } from '../../browser/tree/page-tree.ts';
import { type PageNode, TOGGLE_ROLES } from '../../flow/page-node.ts';
import type { Purpose } from '../runner/protocol.ts';
import { fits, type Wanted } from './reading.ts';

const KEY_REACH = 7;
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

/** Finds the row that each key picks around an element. It gives the innermost, or nothing when one is missing. */
export function rowFinder(tree: PageTree, keys: Wanted[]): (node: PageNode) => PageNode | undefined {
  const holdersOf = (key: Wanted) => {
    const says = (node: PageNode) =>
      (!!node.name && fits(key, node.name)) ||
      (fits(key, matchedText(node)) && !elementsOf(node).some((child) => fits(key, matchedText(child))));
    const anchors = tree.nodes.filter((node) => !node.unseen && says(node));
    return new Set(anchors.flatMap((anchor) => [anchor, ...tree.ancestorsOf(anchor).slice(0, KEY_REACH)]));
  };
  const holders = keys.map(holdersOf).reverse();
  return (node) => {
    let innermost: PageNode | undefined;
    let from = node;
    for (const holding of holders) {
      const way = [from, ...tree.ancestorsOf(from).slice(0, KEY_REACH)];
      const holder = way.find((above) => holding.has(above));
      if (!holder || /^(body|html|main)$/.test(holder.tag)) return undefined;
      // On the way up to the key, a row with other text is another row.
      const repeating = repeatingItem(from, tree);
      const isOtherRow = (above: PageNode) =>
        (hasItemRole(above) || above === repeating) &&
        textBlocks(above, (inner) => inner === node || inner.role === 'button').length > 0;
      if (way.slice(1, way.indexOf(holder)).some(isOtherRow)) return undefined;
      if (!innermost && tree.subtreeOf(holder).length > LARGEST_ITEM) return undefined;
      innermost ??= holder;
      from = holder;
    }
    return innermost;
  };
}

/** An input that a label or a button stands in for is hidden by design, so it is within reach if that one is. */
export function isOutOfReach(node: PageNode, tree: PageTree): boolean {
  return node.attributes?.type !== 'file' && !!(tree.get(node.standIn) ?? node).ariaHidden;
}
