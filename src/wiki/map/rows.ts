/** The rows of a merge conflict, from its first marker to its last. */
export interface Conflict {
  from: number;
  to: number;
}

export const ROW_END = /\r\n?|\n/;

/** The rows of a Markdown file, with code blocks, comments, front matter and conflict markers left blank. */
export function visibleRows(text: string): { rows: string[]; conflicts: Conflict[]; unclosed?: number } {
  const rows = text.replace(/^\ufeff/, '').split(ROW_END);
  const conflicts: Conflict[] = [];
  if (!/```|~~~|<!--|<<<<<<<|>>>>>>>|^\ufeff?---/.test(text)) return { rows, conflicts };

  let conflict: Conflict | undefined;
  let hidden: { row: number; ends: (row: string) => boolean } | undefined;
  if (
    rows[0]?.trim() === '---' &&
    /^[\w-]+:/.test(rows[1] ?? '') &&
    rows.slice(2).some((row) => row.trim() === '---')
  ) {
    rows[0] = '';
    hidden = { row: 1, ends: (row) => row.trim() === '---' };
  }
  for (const [index, row] of rows.entries()) {
    rows[index] = '';
    const fence = /^\s*(`{3,}(?!.*`)|~{3,})/.exec(row)?.[1];
    if (hidden) {
      if (hidden.ends(row)) hidden = undefined;
    } else if (/^<{7}(?: |$)/.test(row)) {
      if (!conflict) conflicts.push({ from: index + 1, to: index + 1 });
      conflict = conflicts.at(-1);
    } else if (/^>{7}(?: |$)/.test(row)) {
      if (conflict) conflict.to = index + 1;
      else conflicts.push({ from: index + 1, to: index + 1 });
      conflict = undefined;
    } else if (fence) {
      hidden = { row: index + 1, ends: (next) => next.trim().startsWith(fence) && /^\s*(?:`+|~+)\s*$/.test(next) };
    } else if (row.trimStart().startsWith('<!--') && !row.includes('-->')) {
      hidden = { row: index + 1, ends: (next) => next.includes('-->') };
    } else if (!conflict || !/^(?:={7}\s*$|\|{7})/.test(row)) {
      rows[index] = withoutComments(row);
    }
  }
  return { rows, conflicts, unclosed: hidden?.row };
}

/** Comments become spaces, so that columns stay what they are in the file. */
export function withoutComments(row: string): string {
  return row.replace(/<!--.*?(?:-->|$)/gs, (comment) =>
    comment.endsWith('-->') ? ' '.repeat(comment.length) : comment,
  );
}
