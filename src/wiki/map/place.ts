import { keyOf } from '../names.ts';
import { rowsOf } from '../text-rows.ts';
import { escaped } from './item.ts';
import type { BusinessMap, MapLine, Section } from './parse.ts';

/** Where a new line could go, and what has to stand around it there. */
export interface Place {
  after: number;
  above: string[];
  below: string[];
  /** What comes before the checkbox, indentation included. */
  bullet: string;
  /** The area's name as the map spells it. */
  area: string;
}

/** Best first. The later ones are for maps in which a conflict or an open code block takes the best. */
export function placesFor(text: string, map: BusinessMap, area: string): Place[] {
  const rows = rowsOf(text.replace(/^\ufeff/, ''));
  const section = map.sections.find(({ kind, name }) => kind !== 'title' && keyOf(name) === keyOf(area));
  return [...(section ? inSection(rows, map, section) : []), ...inNewSection(rows, map, section?.name ?? area)];
}

const isBlank = (row = '') => row.trim() === '';

function inSection(rows: string[], map: BusinessMap, section: Section): Place[] {
  const end = (map.sections.find(({ row }) => row > section.row)?.row ?? rows.length + 1) - 1;
  const lines = map.lines.filter(({ row }) => row > section.row && row <= end);
  let written = end;
  while (written > section.row && isBlank(rows[written - 1])) written--;
  const last = lines.reduce<MapLine | undefined>(
    (top, line) => (top && line.row <= top.lastRow ? top : line),
    undefined,
  );
  const place = { above: [], below: [], bullet: bulletLike(rows, last ?? map.lines[0], !!last), area: section.name };
  const apart = (after: number) => ({ ...place, after, above: after === section.row ? [] : [''] });
  if (!last) return [apart(written), apart(section.row)];

  // Code blocks, comments and wrapped text under the last line stay with it.
  let block = last.lastRow;
  for (let row = block + 1; row <= written; row++) {
    if (isBlank(rows[row - 1])) continue;
    if (row > block + 1 && /^\S/.test(rows[row - 1] ?? '')) break;
    block = row;
  }
  return [{ ...place, after: block }, { ...place, after: last.lastRow }, apart(written), apart(section.row)];
}

function inNewSection(rows: string[], map: BusinessMap, area: string): Place[] {
  const areas = map.sections.filter(({ kind }) => kind === 'area');
  const asides = map.sections.filter(({ kind }) => kind === 'relationships' || kind === 'notes');
  const closing = asides.find(({ row }) => row > (areas.at(-1)?.row ?? 0));
  const level = Math.max(2, Math.min(areas[0]?.level ?? 2, closing?.level ?? 6));
  const heading = `${'#'.repeat(level)} ${escaped(area).replace(/(?<=^|\s)#(?=#*$)/, '\\#')}`;
  const before = [closing?.row, rows.length + 1, map.unclosed, map.conflicts.at(-1)?.from, asides[0]?.row];
  return before.flatMap((row) =>
    row === undefined
      ? []
      : {
          after: row - 1,
          above: isBlank(rows[row - 2]) ? [heading] : ['', heading],
          below: row > rows.length ? [] : [''],
          bullet: bulletLike(rows, map.lines[0], false),
          area,
        },
  );
}

function bulletLike(rows: string[], line: MapLine | undefined, isSibling: boolean): string {
  const row = line ? (rows[line.row - 1] as string) : '';
  const [, margin = '', sign = '-', number, stop] = /^([ \t]*)(?:([*+])|(\d+)([.)]))?/.exec(row) ?? [];
  if (!isSibling) return `${sign} `;
  return `${margin}${number ? `${Number(number) + 1}${stop}` : sign} `;
}
