import { MAX_ELEMENTS, type PageNode } from '../../flow/page-node.ts';
import { clip, tidy } from '../../flow/text.ts';
import { isDialog, labelOf, shownText } from '../tree/node-text.ts';
import type { PageTree } from '../tree/page-tree.ts';
import { type Line, outline } from './outline.ts';
import { FOLD_MARK, printLines, type Style } from './print-lines.ts';
import type { Refs } from './refs.ts';
import { estimateTokens } from './tokens.ts';

export interface Viewer {
  refs: Refs;
  mask(text: string): string;
}

/** Text from the page, and our own words about it. */
export interface View {
  lines: string[];
  note?: string;
}

const BUDGET = 2000;
const LONGEST_LINE = 1500;
const LONGEST_VIEW = 11_000;
const WRAP_AT = 300;
const WRAPPED_PIECE = new RegExp(`\\S.{0,${WRAP_AT}}(?=\\s|$)|\\S{1,${WRAP_AT}}`, 'gsu');
const DETAIL = [
  { repeats: 10, textLength: 300 },
  { repeats: 5, textLength: 120 },
  { repeats: 3, textLength: 60 },
];
const EVERYTHING = { repeats: Number.POSITIVE_INFINITY, textLength: 1000 };

export function styleOf({ refs, mask }: Viewer): Style {
  return { ref: (node) => refs.of(node), mask, repeats: 10, textLength: 300 };
}

/** An open dialog comes first, since nothing else may be usable until it closes. */
function pageLines(tree: PageTree): Line[] {
  const dialogs = tree.nodes.filter((node) => isDialog(node) && !node.ariaHidden && shownText(node)).reverse();
  const skip = (node: PageNode) => dialogs.includes(node) || (dialogs.length > 0 && !!node.ariaHidden);
  return [...dialogs, tree.root].flatMap((top) => outline(tree, top, skip));
}

export function snapshot(
  tree: PageTree,
  viewer: Viewer,
  asked: { within?: PageNode[]; find?: string; page?: number } = {},
): View {
  const all = asked.within?.flatMap((node) => outline(tree, node)) ?? pageLines(tree);
  const sought = asked.find === undefined ? undefined : tidy(asked.find).toLowerCase();
  const lines = sought === undefined ? all : linesHolding(all, sought, viewer);
  if (lines.length === 0)
    return { lines: [], note: sought === undefined ? 'Nothing shows.' : 'Nothing that shows holds that text.' };
  const view =
    asked.page || sought !== undefined ? paged(lines, viewer, asked.page ?? 1, sought) : fitted(lines, viewer);
  if (!tree.truncated) return view;
  return { ...view, note: `${view.note ?? ''} Only the page's first ${MAX_ELEMENTS} elements were read.`.trim() };
}

/** As much detail as the budget allows. */
export function fitted(lines: Line[], viewer: Viewer, budget = BUDGET): View {
  let chosen = { detail: {}, end: 0, more: true };
  for (const detail of DETAIL) {
    const [end = 0, next] = pageEnds(printLines(lines, weighing(viewer, detail)), budget);
    chosen = { detail, end, more: next !== undefined };
    if (!chosen.more) break;
  }
  const printed = printRange(lines, { ...styleOf(viewer), ...chosen.detail }, 0, chosen.end);
  const folded = printed.some((line) => line.trimStart().startsWith(FOLD_MARK));
  const clipped = printed.some((line) => /.{58}…/.test(line));
  if (!chosen.more && !folded && !clipped) return { lines: printed };
  return {
    lines: printed,
    note: `${chosen.more || !folded ? 'Cut short' : 'Repeats are folded'}: browser_snapshot with find, in or page (from 1) shows the rest.`,
  };
}

/** Long texts go on in the next line, so that every word is on some page. Masked first, or a secret could be split. */
function wrapped(line: Line, viewer: Viewer): Line[] {
  const lines: Line[] = [{ ...line, parts: [] }];
  for (const part of line.parts) {
    const isLong = typeof part === 'string' && part.length > WRAP_AT;
    const pieces = isLong ? (viewer.mask(part).match(WRAPPED_PIECE) ?? []) : [part];
    for (const [index, piece] of pieces.entries())
      if (index > 0) lines.push({ ...line, headed: false, parts: [piece], children: [] });
      else lines.at(-1)?.parts.push(piece);
  }
  return lines.with(0, { ...(lines[0] as Line), children: line.children.flatMap((child) => wrapped(child, viewer)) });
}

function paged(whole: Line[], viewer: Viewer, page: number, sought?: string): View {
  const lines = sought === undefined ? whole.flatMap((line) => wrapped(line, viewer)) : whole;
  const detail = { ...EVERYTHING, ...(sought !== undefined && { sought, textLength: 300 }) };
  const pages = pageEnds(printLines(lines, weighing(viewer, detail)), BUDGET);
  let [start, end, number] = [0, 0, 0];
  let more = false;
  for (const next of pages) {
    more = number === page;
    if (more) break;
    [start, end, number] = [end, next, number + 1];
  }
  if (number < page) return { lines: [], note: `There is no page ${page}: the last is ${number}.` };
  const printed = printRange(lines, { ...styleOf(viewer), ...detail }, start, end);
  return { lines: printed, note: more ? `Cut short: page ${page + 1} has more.` : undefined };
}

function weighing(viewer: Viewer, detail: Partial<Style>): Style {
  return { ...styleOf(viewer), ...detail, ref: (node) => viewer.refs.guess(node) };
}

/** The number of lines up to the end of each page. */
function* pageEnds(printed: Iterable<string>, budget: number): Generator<number> {
  let [count, tokens, length] = [0, 0, 0];
  for (const whole of printed) {
    const line = cut(whole);
    const cost = estimateTokens(line) + 2;
    if (length > 0 && (tokens + cost > budget || length + line.length > LONGEST_VIEW)) {
      yield count;
      [tokens, length] = [0, 0];
    }
    [count, tokens, length] = [count + 1, tokens + cost, length + line.length + 1];
  }
  yield count;
}

function cut(line: string): string {
  const short = clip(line, LONGEST_LINE);
  return estimateTokens(short) > BUDGET / 2 ? clip(short, BUDGET / 4) : short;
}

function printRange(lines: Line[], style: Style, start: number, end: number): string[] {
  const printed: string[] = [];
  let index = 0;
  // Lines before the range are not shown, so their elements get no refs.
  const sparing: Style = { ...style, ref: (node) => (index >= start ? style.ref(node) : undefined) };
  for (const line of printLines(lines, sparing)) {
    if (index >= start) printed.push(cut(line));
    if (++index >= end) break;
  }
  return printed;
}

/** The lines that hold a text, under the heads that they stand beneath. */
function linesHolding(lines: Line[], sought: string, viewer: Viewer): Line[] {
  const holds = (text: string) =>
    text.toLowerCase().includes(sought) && viewer.mask(text).toLowerCase().includes(sought);
  const textOf = (part: string | PageNode) =>
    typeof part === 'string' ? part : `${labelOf(part)} ${part.value ?? shownText(part)}`;
  return lines.flatMap((line, index) => {
    if (line.headed && holds(line.node.name ?? '')) return [line];
    if (holds(line.parts.map(textOf).join(' '))) {
      // A caption on a line of its own is of little use without the unnamed field under it.
      const next = lines[index + 1];
      const field = next?.parts.length === 1 && next.parts[0];
      return field && typeof field !== 'string' && field.act && !labelOf(field) ? [line, next] : [line];
    }
    const children = linesHolding(line.children, sought, viewer);
    return children.length > 0 ? [{ ...line, children }] : [];
  });
}
