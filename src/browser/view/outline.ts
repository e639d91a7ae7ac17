import { isField, type PageNode } from '../../flow/page-node.ts';
import { tidy } from '../../flow/text.ts';
import { isItem } from '../tree/items.ts';
import { isDialog, labelOf, shownText } from '../tree/node-text.ts';
import { elementsOf, isFrame, type PageTree, perNode } from '../tree/page-tree.ts';

/** Text, or a node that is printed with its role and name. */
export type Part = string | PageNode;

/** One line of a snapshot and the lines indented under it. */
export interface Line {
  node: PageNode;
  /** Whether it starts with its node's role and name. */
  headed: boolean;
  parts: Part[];
  children: Line[];
}

export const GAP = '|';

const HEADED_ROLES = new Set(
  'dialog alertdialog navigation main banner contentinfo complementary search form region group radiogroup menu menubar listbox tablist tabpanel toolbar table grid treegrid tree status alert log tooltip article row listitem heading progressbar'.split(
    ' ',
  ),
);
const MAX_PARTS = 24;
const LONG_LINE = 450;

const holdsControls: (node: PageNode) => boolean = perNode((node) =>
  elementsOf(node).some((child) => child.act || holdsControls(child)),
);

/** The lines for a node and what it holds, without wrappers. Nodes that `skip` picks are left out. */
export function outline(tree: PageTree, top: PageNode, skip?: (node: PageNode) => boolean): Line[] {
  function linesOf(node: PageNode, muted: boolean): Line[] {
    if (isAtom(node)) return [{ node, headed: false, parts: [node], children: [] }];
    const lines: Line[] = [];
    let parts: Part[] = [];
    const endLine = () => {
      const kept = parts.map((part) => (typeof part === 'string' ? tidy(part) : part)).filter(Boolean);
      if (kept.length > 0) lines.push({ node, headed: false, parts: kept, children: [] });
      parts = [];
    };
    const flow = (parent: PageNode, silent: boolean) => {
      // A label's text is already the name of its control.
      const quiet = silent || parent.unseen === 'faded' || !!tree.get(parent.labelOf)?.name;
      for (const child of parent.children) {
        if (typeof child === 'string') {
          if (!quiet) parts.push(typeof parts.at(-1) === 'string' ? `${parts.pop()}${child}` : child);
        } else if (isLeftOut(child) || skip?.(child)) continue;
        else if (child.inline && isAtom(child)) {
          if (parts.length >= MAX_PARTS || lengthOf(parts) > LONG_LINE) endLine();
          parts.push(child);
        } else if (child.inline && child.tag !== 'br' && !isHeaded(child)) flow(child, quiet);
        else {
          endLine();
          const inner = linesOf(child, quiet);
          for (const line of isItem(child, parent) && !isHeaded(child) ? joined(child, inner) : inner) lines.push(line);
        }
      }
    };
    flow(node, muted);
    endLine();
    return isHeaded(node) ? headed(node, lines) : lines;
  }
  return linesOf(top, false);
}

function isLeftOut(node: PageNode): boolean {
  const hiddenInput = node.boxless && node.tag === 'input' && node.standIn === undefined;
  return (
    node.unseen === 'collapsed' ||
    !!hiddenInput ||
    node.tag === 'legend' ||
    (node.tag === 'caption' && !holdsControls(node))
  );
}

/** Printed as one role and name, with nothing under it. */
function isAtom(node: PageNode): boolean {
  if (node.role === 'img') return !!node.name && !node.ariaHidden;
  if (node.act === 'scroll' || node.framed) return false;
  if (node.act === 'edit' || node.tag === 'select') return true;
  if (holdsControls(node)) return false;
  return node.role === 'heading'
    ? !!shownText(node)
    : !!node.act && (isField(node) || !!node.name || shownText(node).length <= 150);
}

function isHeaded(node: PageNode): boolean {
  const isUnnamedWrapper = !node.name && /^(group|region|form)$/.test(node.role ?? '');
  return (
    !!node.act ||
    isFrame(node) ||
    (HEADED_ROLES.has(node.role ?? '') && !isUnnamedWrapper) ||
    (!!node.name && node.role === 'list')
  );
}

function headed(node: PageNode, lines: Line[]): Line[] {
  if (lines.length === 0 && !node.act && !isFrame(node) && !node.name) return [];
  const isRow = node.role === 'row' || node.role === 'listitem' || node.role === 'heading' || node.act === 'click';
  const inner = isRow ? joined(node, lines, node.role === 'row' ? 60 : MAX_PARTS) : lines;
  const [only] = inner;
  if (inner.length !== 1 || !only || only.headed || isDialog(node))
    return [{ node, headed: true, parts: [], children: inner }];
  const isBareControl =
    node.role === 'listitem' && !node.act && only.parts.length === 1 && typeof only.parts[0] !== 'string';
  return [{ node, headed: !isBareControl, parts: only.parts, children: [] }];
}

/** The lines of a small item as one. */
function joined(node: PageNode, lines: Line[], limit = 12): Line[] {
  if (lines.length === 0 || lines.length > limit || lines.some((line) => line.headed)) return lines;
  const parts = lines.flatMap((line, index) => (index === 0 ? line.parts : [GAP, ...line.parts]));
  return parts.length > limit || (lines.length > 1 && lengthOf(parts) > LONG_LINE * 2)
    ? lines
    : [{ node, headed: false, parts, children: [] }];
}

/** Roughly, as printed. */
function lengthOf(parts: Part[]): number {
  const lengths = parts.map((part) => (typeof part === 'string' ? part.length : labelOf(part).length + 16));
  return lengths.reduce((sum, length) => sum + Math.min(length, 300), 0);
}
