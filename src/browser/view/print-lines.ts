import { isField, type PageNode } from '../../flow/page-node.ts';
import { clip, hasLetters, tidy } from '../../flow/text.ts';
import { hintFor } from '../locate/icons.ts';
import { takesCaption } from '../tree/captions.ts';
import { isLiveRegion, kindOf, labelOf, shownText } from '../tree/node-text.ts';
import { isFrame } from '../tree/page-tree.ts';
import type { Line, Part } from './outline.ts';

export interface Style {
  /** Gives nothing for elements that are no longer on the page. */
  ref(node: PageNode): string | undefined;
  mask(text: string): string;
  /** The longest text that is printed whole. */
  textLength: number;
  /** How many of a run of like lines are printed. */
  repeats: number;
  /** When searching: the text to keep in view and to put a ref after. */
  sought?: string;
}

/** Masks before cutting, or the start of a secret would get through. */
function shown(text: string, style: Style, length = style.textLength): string {
  const masked = style.mask(text.length > length + 5000 && !style.sought ? text.slice(0, length + 5000) : text);
  const at = style.sought ? masked.toLowerCase().indexOf(style.sought) : 0;
  const start = masked.length > length && at > length / 2 ? at - Math.floor(length / 4) : 0;
  return (start ? '…' : '') + clip(masked.slice(start), length);
}

/** A node as a target would name it, with its ref and state. */
export function printNode(
  node: PageNode,
  style: Style,
  { asHead = false, withRef = !!node.act, captioned = false } = {},
): string {
  const words = [node.attributes?.type === 'file' ? 'button' : kindOf(node)];
  const unnamedEditor = node.act === 'edit' && !node.role && !labelOf(node);
  const own = tidy(node.name ?? (isFrame(node) ? (node.attributes?.title ?? '') : ''));
  // A message that is named by its own text would be said twice.
  const head = isLiveRegion(node) && own === shownText(node) ? '' : own;
  const label = asHead ? head : unnamedEditor ? tidy(node.value ?? '') : labelOf(node);
  if (label) words.push(JSON.stringify(shown(label, style, Math.min(style.textLength, 120))));
  const ref = withRef && style.ref(node);
  if (ref) words.push(`[${ref}]`);
  const hint =
    !label && node.act && !captioned && !(asHead && node.act === 'click' && shownText(node)) && hintFor(node);
  if (hint) words.push(`(${shown(hint, style, 40)})`);
  words.push(...statesOf(node));
  const value = unnamedEditor ? undefined : shownValue(node);
  if (value) words.push(`= ${JSON.stringify(shown(value, style))}`);
  if (node.options) {
    const labels = node.options.slice(0, Math.min(style.repeats, 12)).map(([option]) => shown(option, style, 40));
    const more = node.options.length - labels.length;
    words.push(`(options: ${labels.join(', ')}${more > 0 ? `, and ${more} more` : ''})`);
  }
  return words.join(' ');
}

function statesOf(node: PageNode): string[] {
  const type = node.tag === 'input' ? (node.attributes?.type ?? '') : '';
  const states = [
    /^(date|time|month|week|color|file)/.test(type) && type,
    node.password && (node.password === 'filled' ? 'password, filled' : 'password'),
    node.checked && (node.checked === 'mixed' ? 'mixed' : 'checked'),
    ...Object.entries(node.states ?? {}).map(([name, value]) => value === 'true' && name.replace('aria-', '')),
    node.disabled && 'disabled',
    node.readOnly && 'read-only',
    node.invalid && 'invalid',
    node.act === 'scroll' && node.role && 'scrolls',
  ];
  return states.filter((state) => typeof state === 'string');
}

function shownValue(node: PageNode): string | undefined {
  if (node.options) return node.options.find(([, value]) => value === node.value)?.[0];
  return node.value ?? (isField(node) && !node.password ? shownText(node) : undefined);
}

function printLine(line: Line, style: Style): string {
  const isSought = (text: string) => !!style.sought && text.toLowerCase().includes(style.sought);
  const hasWords = line.parts.some((part) =>
    typeof part === 'string' ? hasLetters(part) : !part.role && labelOf(part),
  );
  const printPart = (part: Part) =>
    typeof part === 'string'
      ? shown(part, style)
      : printNode(part, style, {
          withRef: !!part.act || isSought(labelOf(part)),
          captioned: hasWords && takesCaption(part),
        });
  const words = line.parts.map(printPart);
  if (line.parts.some((part) => typeof part === 'string' && isSought(part))) words.push(`[${style.ref(line.node)}]`);
  const head = line.headed
    ? printNode(line.node, style, { asHead: true, withRef: !!line.node.act || isSought(line.node.name ?? '') })
    : '';
  return head && words.length > 0 ? `${head}: ${words.join(' ')}` : head || words.join(' ');
}

/** Lines that differ only in their data. A form's fields differ in their names, and are not alike. */
function likeness(line: Line, strictly: boolean): string {
  const controls = line.parts.filter((part) => typeof part !== 'string').filter((part) => part.act);
  const names = strictly && !line.headed ? controls.map(labelOf) : [];
  return `${line.node.tag} ${line.node.role} ${line.children.length > 0} ${strictly ? controls.length : ''} ${names}`;
}

/** Prints lazily, so that a caller who stops early has given out no more refs than it shows. */
export function* printLines(lines: Line[], style: Style, indent = ''): Generator<string> {
  const strictly = style.repeats >= 10 && lines.length <= 60;
  for (let start = 0; start < lines.length; ) {
    const first = lines[start] as Line;
    const kind = likeness(first, strictly);
    let end = start + 1;
    while (end < lines.length && likeness(lines[end] as Line, strictly) === kind) end++;
    const kept = end - start > style.repeats + 2 ? style.repeats : end - start;
    for (const line of lines.slice(start, start + kept)) {
      yield indent + printLine(line, style);
      yield* printLines(line.children, style, `${indent} `);
    }
    const noun = first.node.role === 'row' ? 'rows' : 'like these';
    if (kept < end - start) yield `${indent}${FOLD_MARK} ${end - start - kept} more ${noun}`;
    start = end;
  }
}

export const FOLD_MARK = '⋯';
