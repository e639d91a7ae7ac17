import { HoverError } from '../../project/errors.ts';
import { MAP_FILE } from '../read.ts';
import { changeRow, insertRows, removeRows } from '../text-rows.ts';
import { readsAsPlanned } from './compare.ts';
import { printCriteria, printItem, rewriteItem } from './item.ts';
import { CHECKBOX, type MapLine, parseMap } from './parse.ts';
import { placesFor } from './place.ts';
import { withoutComments } from './rows.ts';

export type NewLine = Pick<MapLine, 'area' | 'name' | 'route' | 'specs' | 'ticked' | 'criteria'>;
export type LineChange = Partial<Pick<MapLine, 'route' | 'specs' | 'ticked' | 'criteria'>>;

/** The map with one more line, at the end of its area. No other row changes. */
export function addLine(text: string, line: NewLine): string {
  const map = parseMap(text);
  for (const { after, above, below, bullet, area } of placesFor(text, map, line.area)) {
    const item = `${bullet}[${line.ticked ? 'x' : ' '}] ${printItem(line)}`;
    const edited = insertRows(text, after, [...above, item, ...criteriaRows(bullet, line.criteria), ...below]);
    if (readsAsPlanned(map, parseMap(edited), { ...line, area, row: after + above.length + 1 })) return edited;
  }
  throw new HoverError(`"${line.name}" cannot be put in ${MAP_FILE} as it is now. \`hover lint\` says what to mend.`);
}

/** The map with one line changed. Only that line's row and the rows of its criteria are touched. */
export function changeLine(text: string, line: MapLine, change: LineChange): string {
  const map = parseMap(text);
  const wanted = { ...line, ...change };
  const newCriteria = JSON.stringify(wanted.criteria) !== JSON.stringify(line.criteria);
  let bullet = '';
  let edited = changeRow(text, line.row, (row) => {
    const visible = withoutComments(row).trimEnd();
    const item = CHECKBOX.exec(visible.trimStart())?.[2] ?? '';
    const start = visible.length - item.length;
    const box = visible.search(/[[［]/);
    bullet = visible.slice(0, box);
    const mark = `[${wanted.ticked ? 'x' : ' '}]`;
    const head = row.slice(box, start);
    return [
      row.slice(0, box),
      wanted.ticked === line.ticked ? head : head.replace(/^.*?[\]］]/s, mark),
      rewriteItem(row.slice(start, visible.length), line, wanted),
      row.slice(visible.length),
    ].join('');
  });
  if (newCriteria)
    edited = insertRows(removeRows(edited, line.criteriaRows), line.row, criteriaRows(bullet, wanted.criteria));
  if (edited === text) return text;

  const rows = [line.row, ...(newCriteria ? line.criteriaRows : [])];
  const conflict = map.conflicts.find(({ from, to }) => rows.some((row) => from <= row && row <= to));
  if (conflict)
    throw new HoverError(
      `"${line.name}" is inside the merge conflict at ${MAP_FILE}:${conflict.from}. Resolve that, then try again.`,
    );
  if (readsAsPlanned(map, parseMap(edited), wanted, line)) return edited;
  // What is written under the line would be taken for more criteria, unless an empty row ends them.
  const spaced = newCriteria ? insertRows(edited, line.row + 1, ['']) : edited;
  if (readsAsPlanned(map, parseMap(spaced), wanted, line)) return spaced;
  throw new HoverError(
    `${MAP_FILE}:${line.row} cannot be changed safely. Write it as "- [ ] Name — /route — name.spec.ts", then try again.`,
  );
}

function criteriaRows(bullet: string, criteria: string[]): string[] {
  const [margin = ''] = /^\s*/.exec(bullet) ?? [];
  const indent = margin + ' '.repeat(Math.max(2, bullet.length - margin.length));
  return criteria.length > 0 ? [indent + printCriteria(criteria)] : [];
}
