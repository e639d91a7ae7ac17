import { lineEndOf } from './text.ts';

export interface Span {
  start: number;
  end: number;
}

export function replaceSpan(text: string, { start, end }: Span, replacement: string): string {
  return text.slice(0, start) + replacement + text.slice(end);
}

function lineBefore(text: string, offset: number): string {
  return text.slice(text.lastIndexOf('\n', offset) + 1, offset);
}

/**
 * Adds a last item to a bracketed list in JSON or JavaScript, in the list's own layout. It only inserts, so comments
 * and the formatting of other items stay. `item` marks each level of indentation with a tab.
 */
export function appendItem(text: string, list: Span, last: Span | undefined, item: string): string {
  const close = list.end - 1;
  const tail = text.slice(last?.end ?? list.start + 1, close);
  const trailingComma = tail.replace(/\/\*[\s\S]*?\*\/|\/\/.*/g, '').includes(',') ? ',' : '';
  const comma = last && !trailingComma ? ',' : '';
  const content = tail.trimEnd();
  const space = tail.slice(content.length);
  const insert = (added: string) =>
    replaceSpan(text, { start: close - tail.length, end: close }, comma + content + added);

  const onOneLine = !text.slice(list.start, close).includes('\n');
  if (onOneLine && (last || !item.includes('\n'))) {
    return insert(`${last ? ' ' : ''}${item.replace(/\n\t*/g, ' ')}${trailingComma}${space}`);
  }
  const lineEnd = lineEndOf(text);
  const level = /^(\t| +)(?=[^\s*])/m.exec(text)?.[0] ?? '  ';
  const outer = /^[ \t]*/.exec(lineBefore(text, list.start))?.[0] ?? '';
  const beforeLast = last && lineBefore(text, last.start);
  const indent = beforeLast?.trim() === '' ? beforeLast : outer + level;
  const lines = `\n${item}`.replaceAll('\t', level).replaceAll('\n', lineEnd + indent);
  return insert(lines + trailingComma + (space.includes('\n') ? space : lineEnd + outer));
}
