import { isField, type PageNode } from '../../flow/page-node.ts';
import { collapse, tidy } from '../../flow/text.ts';
import { isFrame, perNode, walk } from './page-tree.ts';

/** The text that Playwright tries a regular expression on. */
export const sourceText: (node: PageNode) => string = perNode((node) => {
  if (node.tag === 'input') return /^(submit|button)$/.test(node.attributes?.type ?? '') ? (node.name ?? '') : '';
  if (isFrame(node)) return '';
  return (
    node.fullText ?? node.children.map((child) => (typeof child === 'string' ? child : sourceText(child))).join('')
  );
});

/** The text that Playwright compares a string with. */
export const matchedText = perNode((node) => collapse(sourceText(node)));

const spacedText: (node: PageNode) => string = perNode((node) => {
  if (node.unseen) return '';
  const text = node.children.map((child) => (typeof child === 'string' ? child : spacedText(child))).join('');
  return node.inline && node.tag !== 'br' && !node.act ? text : ` ${text} `;
});

/** The text that a person sees. */
export const shownText = perNode((node) => tidy(spacedText(node)));

/** The text that stands directly in a node, and not in an element inside it. */
export const directText = perNode((node) => tidy(node.children.filter((child) => typeof child === 'string').join(' ')));

/** What a snapshot calls a node. */
export function labelOf(node: PageNode): string {
  const given = tidy(node.name ?? '') || node.labels?.[0];
  const content = isField(node) ? node.attributes?.placeholder : shownText(node);
  return given || content || tidy(node.attributes?.title ?? node.attributes?.alt ?? '');
}

/** Its role, or the word that stands for one when it has none. */
export function kindOf(node: PageNode): string {
  if (isFrame(node)) return 'iframe';
  if (node.role && node.role !== 'paragraph') return node.role;
  return node.act ? { click: 'clickable', edit: 'editable', scroll: 'scrollable' }[node.act] : 'text';
}

/** The outermost nodes with text of their own: each is one sentence, cell or caption. Fields are left out. */
export function textBlocks(node: PageNode, skip?: (node: PageNode) => boolean): PageNode[] {
  return [...eachTextBlock(node, skip)];
}

export function firstTextBlock(node: PageNode, skip?: (node: PageNode) => boolean): PageNode | undefined {
  const [first] = eachTextBlock(node, skip);
  return first;
}

function* eachTextBlock(node: PageNode, skip?: (node: PageNode) => boolean): Generator<PageNode> {
  const inline = new Set<PageNode>();
  for (const candidate of walk(
    node,
    (inner) => isField(inner) || !!inner.unseen || inline.has(inner) || !!skip?.(inner),
  )) {
    if (!directText(candidate)) continue;
    yield candidate;
    for (const child of candidate.children)
      if (typeof child !== 'string' && child.inline && !child.act) inline.add(child);
  }
}

export function isLiveRegion(node: PageNode): boolean {
  return (
    node.role === 'status' || node.role === 'alert' || /polite|assertive/.test(node.attributes?.['aria-live'] ?? '')
  );
}

export function isDialog(node: PageNode): boolean {
  return node.role === 'dialog' || node.role === 'alertdialog';
}
