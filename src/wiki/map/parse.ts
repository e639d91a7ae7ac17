import { DASHES } from '../names.ts';
import { MAP_FILE, type Unreadable } from '../read.ts';
import { type Item, namesSpec, parseItem, plain } from './item.ts';
import { type Conflict, visibleRows } from './rows.ts';

/** Rows count from 1, as an editor's lines do. "Line" always means a business line. */
export interface MapLine extends Item {
  area: string;
  ticked: boolean;
  /** A line with criteria is a guard. */
  criteria: string[];
  row: number;
  /** The last row of what is written under it. */
  lastRow: number;
  /** The rows that hold the criteria. */
  criteriaRows: number[];
}

export interface Section {
  name: string;
  kind: 'title' | 'area' | 'relationships' | 'notes';
  level: number;
  row: number;
}

export interface Relationship {
  from: string;
  kind: string;
  to: string;
  row: number;
}

export interface BusinessMap {
  sections: Section[];
  lines: MapLine[];
  relationships: Relationship[];
  conflicts: Conflict[];
  /** The row of a code fence or comment that never ends. */
  unclosed?: number;
  unreadable: Unreadable[];
}

const MAX_ROW_LENGTH = 20_000;
const TIDY_ROW =
  /^(?:- \[([ x])\] ([a-zA-Z0-9]+(?:(?:,? |['/-])[a-zA-Z0-9]+)*)(?: — (\/[\w/:-]*))?(?: — ([\w-]+\.spec\.ts))?| {2}Note: acceptance = (.*))$/;
const BULLET = `(?:[*+•${DASHES}]|\\d{1,9}[.)])`;
export const CHECKBOX = new RegExp(`^(?:${BULLET}\\s*)?[[［]\\s*([xXхХｘ×✓✔]?)\\s*[\\]］](?!\\(\\S*\\))\\s*(.*)`, 's');
const LIST_ITEM = new RegExp(`^${BULLET}\\s+(.*)`, 's');
const BROKEN_CHECKBOX = new RegExp(`^${BULLET}\\s*(?:\\[[^\\]]{1,2}\\](?![(:])|\\[[xX ]\\s|[xX]?\\]|\\([xX ]\\))`);
const ACCEPTANCE = new RegExp(
  `^(?:${BULLET}\\s+|>\\s*)?[*_]*(?:note[*_]*\\s*[:：][*_]*\\s*)?acceptance(?: criteria)?[*_]*\\s*[=:＝：](?:\\*\\*(?=\\s|$))?(.*)`,
  'is',
);
const RELATIONSHIP = new RegExp(
  `^(.+?)\\s[\`*]*(depends[ ${DASHES}]on|shares[ ${DASHES}]state|navigates[ ${DASHES}]to)[\`*]*\\s(.+)`,
  'i',
);

export function parseMap(text: string): BusinessMap {
  const reader = new MapReader();
  const { rows, conflicts, unclosed } = visibleRows(text);
  for (let index = 0; index < rows.length; index++) reader.read(rows, index);
  reader.endCriteria();
  for (const { from, to } of conflicts)
    reader.report(
      from,
      from < to
        ? `A merge conflict runs from here to line ${to}. Keep one side and delete the markers.`
        : 'This marker is left over from a merge conflict. Delete it.',
    );
  if (unclosed) reader.report(unclosed, 'This code block or comment never ends, so it hides the rest of the map.');
  const { sections, lines, relationships, unreadable } = reader;
  unreadable.sort((a, b) => (a.row ?? 0) - (b.row ?? 0));
  return { sections, lines, relationships, conflicts, unclosed, unreadable };
}

class MapReader {
  readonly sections: Section[] = [];
  readonly lines: MapLine[] = [];
  readonly relationships: Relationship[] = [];
  readonly unreadable: Unreadable[] = [];
  #area = '';
  /** Relationships or Notes, while we are in it or in a heading below it. */
  #aside?: Section;
  /** The line being read, after the lines that it is nested in. */
  #open: { line: MapLine; indent: number }[] = [];
  /** Criteria are written after the `=`, where they may wrap, or as a list below it. */
  #note?: { line: MapLine; row: number; indent: number; inline: string; listed: string[] };

  report(row: number, reason: string): void {
    this.unreadable.push({ file: MAP_FILE, row, reason });
  }

  read(rows: string[], index: number): void {
    const row = index + 1;
    const whole = rows[index] as string;
    const text = whole.trim();
    if (text === '') return;
    if (text.length > MAX_ROW_LENGTH) {
      this.report(row, `This line is longer than ${MAX_ROW_LENGTH} characters.`);
      return;
    }
    if (!this.#aside && this.#readTidy(whole, row)) return;
    const margin = whole.slice(0, whole.indexOf(text[0] as string));
    const indent = margin === '' ? 0 : margin.replaceAll('\t', '    ').length;
    if (this.#note && this.#continuesCriteria(text, row, indent)) return;
    this.endCriteria();

    const box = text[0] === '#' ? null : CHECKBOX.exec(text);
    if (box && (!this.#aside || isMoreThanAToDo(box[2] ?? '', rows[index + 1]))) this.#line(box, row, indent);
    else if (this.#heading(text, rows[index + 1], row, indent)) this.#open = [];
    else if (this.#aside && !(this.#open.length > 0 && (indent > 0 || ACCEPTANCE.test(text))))
      this.#asideRow(text, row, indent);
    else this.#other(text, row, indent);
  }

  /** Rows as we write them, which most are, take one pattern instead of a dozen. Hooks need that on a long map. */
  #readTidy(text: string, row: number): boolean {
    const found = TIDY_ROW.exec(text);
    if (!found) return false;
    const { 2: name, 4: spec, 5: inline } = found;
    const last = this.#open[0];
    if (name !== undefined) {
      this.endCriteria();
      this.#open = [];
      this.#add({ name, route: found[3], specs: spec ? [spec] : [] }, found[1] === 'x', row, 0);
    } else if (inline !== undefined && this.#open.length === 1 && last?.indent === 0 && !this.#note) {
      last.line.lastRow = row;
      this.#startCriteria(last.line, inline, row, 2);
    } else return false;
    return true;
  }

  #line([, mark, text = '']: RegExpExecArray, row: number, indent: number): void {
    this.#enter(row, indent);
    const { name, route, specs } = parseItem(text);
    if (name === '') {
      this.report(row, 'This line has no name. Write it as "- [ ] Name — /route — name.spec.ts".');
      return;
    }
    if (specs.length === 0 && namesSpec(text))
      this.report(row, 'The spec is not set apart from the name. Put " — " before it.');
    this.#add({ name, route, specs }, mark !== '', row, indent);
  }

  #add({ name, route, specs }: Item, ticked: boolean, row: number, indent: number): void {
    const area = this.#area;
    const line = { name, route, specs, area, ticked, criteria: [], row, lastRow: row, criteriaRows: [] };
    this.lines.push(line);
    this.#open.push({ line, indent });
  }

  /** Closes the lines that a row is not indented under, and counts it to the others. */
  #enter(row: number, indent: number): void {
    while (indent <= (this.#open.at(-1)?.indent ?? -1)) this.#open.pop();
    for (const { line } of this.#open) line.lastRow = row;
  }

  #heading(text: string, next: string | undefined, row: number, indent: number): boolean {
    const marked = text[0] === '#' && /^(#{1,6})(?:\s+|(?<=##)(?!#))(.*?)(?:\s#+)?$/s.exec(text);
    const underline = !marked && indent === 0 && /^(?:=+|-{2,})\s*$/.exec(next ?? '')?.[0];
    if (!marked && (!underline || LIST_ITEM.test(text) || ACCEPTANCE.test(text))) return false;
    const level = marked ? (marked[1] as string).length : underline && underline[0] === '=' ? 1 : 2;
    const name = plain(marked ? (marked[2] as string) : text);
    if (this.#aside && level > this.#aside.level) return true;
    const kind = asideNamed(name) ?? (level === 1 && this.sections.length === 0 ? 'title' : 'area');
    const section: Section = { name, kind, level, row };
    this.sections.push(section);
    this.#aside = kind === 'notes' || kind === 'relationships' ? section : undefined;
    this.#area = kind === 'title' ? '' : name;
    return true;
  }

  #asideRow(text: string, row: number, indent: number): void {
    this.#open = [];
    const item = this.#aside?.kind === 'relationships' && LIST_ITEM.exec(text)?.[1];
    if (!item) return;
    const [, from = '', kind, to = ''] = RELATIONSHIP.exec(item) ?? [];
    if (kind)
      this.relationships.push({ from: plain(from), kind: kind.toLowerCase().replace(/\W/, '-'), to: plain(to), row });
    else if (indent === 0)
      this.report(row, 'Write a relationship as "- A depends-on B", shares-state or navigates-to.');
  }

  #other(text: string, row: number, indent: number): void {
    const inline = ACCEPTANCE.exec(text)?.[1];
    // Criteria that lost their indentation still belong to the line right above them.
    const above = this.#open.at(-1);
    if (inline !== undefined && above?.line.lastRow === row - 1 && indent === above.indent)
      this.#enter(row, indent + 1);
    else this.#enter(row, indent);
    const line = this.#open.at(-1)?.line;

    if (inline !== undefined && line) {
      this.#startCriteria(line, inline, row, indent);
    } else if (inline !== undefined) {
      this.report(row, 'These criteria belong to no line. Indent them under one.');
    } else if (BROKEN_CHECKBOX.test(text)) {
      this.report(row, 'This checkbox is neither "[ ]" nor "[x]".');
    } else if (line && /^note\s*:\s*accept/i.test(text)) {
      this.report(row, 'Write criteria as "Note: acceptance = first; second".');
    } else if (!line) {
      const { route, specs } = parseItem(LIST_ITEM.exec(text)?.[1] ?? '');
      if (route || specs.length > 0) this.report(row, 'This line has no checkbox. Start it with "- [ ]".');
    }
  }

  #startCriteria(line: MapLine, inline: string, row: number, indent: number): void {
    line.criteriaRows.push(row);
    this.#note = { line, row, indent, inline: inline.trim(), listed: [] };
  }

  #continuesCriteria(text: string, row: number, indent: number): boolean {
    const note = this.#note;
    const owner = this.#open.at(-1);
    if (!note || !owner || indent <= owner.indent || indent < note.indent) return false;
    const item = LIST_ITEM.exec(text)?.[1];
    if (item !== undefined || CHECKBOX.test(text)) {
      if (note.inline !== '' || ACCEPTANCE.test(text)) return false;
      note.listed.push(CHECKBOX.exec(text)?.[2] ?? item ?? '');
    } else {
      // An editor wraps in the middle of a sentence. A remark starts with a capital or a label.
      const wraps = indent > note.indent || /(?:^|[;,])$/.test(note.inline) || !/^(?:[A-Z>]|\S+[:：])/.test(text);
      if (!wraps || note.line.criteriaRows.at(-1) !== row - 1 || ACCEPTANCE.test(text)) return false;
      if (note.listed.length > 0) note.listed.push(`${note.listed.pop()} ${text}`);
      else note.inline += ` ${text}`;
    }
    note.line.criteriaRows.push(row);
    this.#enter(row, indent);
    return true;
  }

  endCriteria(): void {
    if (!this.#note) return;
    const { line, row, inline, listed } = this.#note;
    this.#note = undefined;
    const criteria = (
      /[\\；]/.test(inline) ? (inline.match(/(?:\\.?|[^;；\\])+/gs) ?? ([] as string[])) : inline.split(';')
    )
      .concat(listed)
      .map(plain)
      .filter(Boolean);
    if (criteria.length === 0) this.report(row, 'No criteria follow "acceptance". Write "acceptance = first; second".');
    line.criteria.push(...criteria);
  }
}

/** Notes hold to-dos, but an app may also have an area of that name. */
function isMoreThanAToDo(item: string, nextRow = ''): boolean {
  const { route, specs } = parseItem(item);
  return route !== undefined || specs.length > 0 || ACCEPTANCE.test(nextRow.trim());
}

function asideNamed(heading: string): 'relationships' | 'notes' | undefined {
  return /^relationships:?$/i.test(heading) ? 'relationships' : /^notes:?$/i.test(heading) ? 'notes' : undefined;
}
