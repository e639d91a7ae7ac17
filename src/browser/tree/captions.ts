import { isField, type PageNode, TOGGLE_ROLES } from '../../flow/page-node.ts';
import { firstTextBlock, labelOf, shownText, textBlocks } from './node-text.ts';
import type { PageTree } from './page-tree.ts';

const REACH = 7;
const LARGEST_GROUP = 120;

export function takesCaption(node: PageNode): boolean {
  return isField(node) || TOGGLE_ROLES.has(node.role ?? '');
}

/** Whether it holds one field and little more than its caption, its help and its toolbar. */
export function isFieldGroup(tree: PageTree, group: PageNode, field: PageNode): boolean {
  const nodes = tree.subtreeOf(group);
  const isRival = (node: PageNode) => !tree.contains(field, node) && (isField(node) || node.role === field.role);
  return takesCaption(field) && nodes.length <= LARGEST_GROUP && !nodes.some((node) => node.act && isRival(node));
}

/** The texts that stand by a field that no label is tied to, and by no other field. */
export function captionsOf(tree: PageTree, field: PageNode): string[] {
  if (!takesCaption(field) || (field.name && field.labels)) return [];
  const group = tree
    .ancestorsOf(field)
    .slice(0, REACH)
    .findLast((above) => isFieldGroup(tree, above, field));
  const blocks = group ? textBlocks(group, (node) => node.role === 'button') : [textBefore(tree, field, 3)];
  return blocks.flatMap((block) => (block ? shownText(block).replace(/[\s:*]+$/, '') : []));
}

/** The nearest text ahead of a node that does not repeat the node's own. */
export function textBefore(tree: PageTree, node: PageNode, reach = 200): PageNode | undefined {
  const index = tree.nodes.indexOf(node);
  return tree.nodes
    .slice(Math.max(0, index - reach), index)
    .findLast(
      (earlier) =>
        !tree.contains(earlier, node) && firstTextBlock(earlier) === earlier && shownText(earlier) !== labelOf(node),
    );
}
