import { changeRow, insertRows, lineEndOf, removeRows, rowsOf } from './text-rows.ts';

// Not a YAML parser: other tools write `description: Refunds: admins only` unquoted, which YAML refuses.

interface Field {
  key: string;
  /** Its first row and those that continue it, counted from 1. */
  rows: number[];
  text: string;
}

export interface FrontMatter {
  /** The file up to and including the second `---`. Empty when it has no front matter. */
  head: string;
  fields: Map<string, string>;
  body: string;
  problems: { row: number; reason: string }[];
}

const isFence = (row: string) => /^(?:-{3,}|—-?)$/.test(row.trim());

export function readFrontMatter(text: string): FrontMatter {
  const rows = rowsOf(text);
  const open = rows.findIndex((row) => row.trim() !== '');
  const hasOpening = open >= 0 && isFence(rows[open] as string);
  const close = hasOpening ? rows.findIndex((row, index) => index > open && isFence(row)) : -1;
  const head = rows.slice(0, close + 1).join('');
  const { fields, problems } = fieldsIn(head);
  if (hasOpening && close < 0) problems.push({ row: open + 1, reason: 'This "---" has no second one to end it.' });
  const body = text.slice(head.length).replace(/\r\n?/g, '\n').replaceAll('\u00a0', ' ').trim();
  return { head, fields: new Map(fields.map(({ key, text }) => [key, unquoted(text)])), body, problems };
}

function fieldsIn(head: string): { fields: Field[]; problems: FrontMatter['problems'] } {
  const fields: Field[] = [];
  const problems: FrontMatter['problems'] = [];
  for (const [index, whole] of rowsOf(head).entries()) {
    const row = whole.trim();
    const last = fields.at(-1);
    const [, key, text = ''] = /^([\w-]+)\s*[:：](.*)/s.exec(row) ?? [];
    // Keys that are indented under an empty one, such as `metadata:`, count as keys.
    const continues = last && (/^- /.test(row) || (/^\s/.test(whole) && !(key && isNested(fields, head))));
    if (row === '' || isFence(row) || whole.startsWith('#')) continue;
    if (continues) {
      last.rows.push(index + 1);
      last.text += ` ${row}`;
    } else if (key) fields.push({ key: key.toLowerCase(), rows: [index + 1], text });
    else problems.push({ row: index + 1, reason: 'Front matter is written as "key: value".' });
  }
  return { fields, problems };
}

function isNested(fields: Field[], head: string): boolean {
  const { text, rows } = fields.at(-1) as Field;
  return text.trim() === '' || (/^\s/.test(rowsOf(head)[(rows[0] as number) - 1] as string) && !/^\s*[>|]/.test(text));
}

function unquoted(written: string): string {
  const text = written.trim().replace(/^[>|][+-]?(?:\s+|$)/, '');
  if (/^'.*'$/s.test(text)) return text.slice(1, -1).replaceAll("''", "'");
  if (/^“[^“”]*”$/s.test(text)) return text.slice(1, -1);
  return /^"(?:[^"\\]|\\["\\])*"$/s.test(text) ? text.slice(1, -1).replace(/\\(.)/g, '$1') : text;
}

/** Sets single-row values. Other fields and comments stay as they are. */
export function setFields(head: string, values: Record<string, string>): string {
  let text = head === '' ? '---\n---\n' : head.replace(/(?<![\r\n])$/, lineEndOf(head));
  for (const [key, value] of Object.entries(values)) {
    const field = fieldsIn(text).fields.findLast((each) => each.key === key);
    const isPlain = /^\p{L}(?!.*(?:: | #|:$))/u.test(value) && !/^(?:true|false|null|yes|no|on|off)$/i.test(value);
    const row = `${key}: ${isPlain ? value : JSON.stringify(value)}`;
    const [first, ...more] = field?.rows ?? [];
    if (!field || !first) text = insertRows(text, rowsOf(text).length - 1, [row]);
    else if (unquoted(field.text) !== value)
      text = changeRow(removeRows(text, more), first, (old) => /^\s*/.exec(old) + row);
  }
  return text;
}
