import type { BusinessMap, MapLine } from './parse.ts';

type Planned = Pick<MapLine, 'area' | 'name' | 'route' | 'specs' | 'ticked' | 'criteria' | 'row'>;

const meaning = ({ area, name, route, specs, ticked, criteria }: Planned) =>
  JSON.stringify([area, name, route, specs.toSorted(), ticked, criteria]);

/** Whether an edited map holds the planned line, in place of `replaced` if given, and means the same in all else. */
export function readsAsPlanned(before: BusinessMap, after: BusinessMap, planned: Planned, replaced?: MapLine): boolean {
  const written = after.lines.find(({ row }) => row === planned.row);
  const others = (map: BusinessMap, except?: MapLine) =>
    JSON.stringify([
      map.lines.filter(({ row }) => row !== except?.row).map(meaning),
      map.relationships.map(({ from, kind, to }) => [from, kind, to]),
    ]);
  return (
    written !== undefined &&
    meaning(written) === meaning(planned) &&
    others(after, written) === others(before, replaced) &&
    after.unreadable.length <= before.unreadable.length &&
    !after.conflicts.some(({ from, to }) => from <= planned.row && planned.row <= to)
  );
}
