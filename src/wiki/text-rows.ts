/** A file's rows, each with its own line end, so that joining them gives the file back byte for byte. */
export function rowsOf(text: string): string[] {
  return text.match(/[^\r\n]*(?:\r\n?|\n)|[^\r\n]+/g) ?? [];
}

export function lineEndOf(text: string): string {
  return /\r\n?|\n/.exec(text)?.[0] ?? '\n';
}

/** Puts rows after the row `after`, which counts from 1. A file that had no last line end gets none. */
export function insertRows(text: string, after: number, added: string[]): string {
  if (added.length === 0) return text;
  const rows = rowsOf(text);
  const before = rows.slice(0, after).join('');
  const end = /\r\n$|[\r\n]$/.exec(rows[Math.min(after, rows.length) - 1] ?? '')?.[0];
  if (end) return before + added.join(end) + end + rows.slice(after).join('');
  const usual = lineEndOf(text);
  if (before.replace('\ufeff', '') !== '') return before + usual + added.join(usual);
  return text.replace(/^\ufeff?/, (mark) => mark + added.join(usual) + usual);
}

/** Changes what one row says, and keeps its line end and the file's byte order mark. */
export function changeRow(text: string, row: number, change: (content: string) => string): string {
  const rows = rowsOf(text);
  rows[row - 1] = (rows[row - 1] ?? '').replace(/^(\ufeff?)([^\r\n]*)/, (_, mark, content) => mark + change(content));
  return rows.join('');
}

export function removeRows(text: string, removed: number[]): string {
  return rowsOf(text)
    .filter((_, index) => !removed.includes(index + 1))
    .join('');
}
