import { linesNamed, type MapLine, parseMap } from 'hoverweave/map';
import type { Database } from './database.ts';
import type { RunRow } from './tables.ts';

const MOST_LINES = 5000;
const MOST_LINKS = 200;

/** What the dashboard draws of a business map. */
export interface StoredMap {
  lines: (Pick<MapLine, 'area' | 'name' | 'route' | 'ticked' | 'specs'> & { isGuard: boolean })[];
  /** Between places in `lines`. */
  links: { from: number; to: number; kind: string }[];
}

export function pictureOf(text: string): StoredMap {
  const map = parseMap(text);
  const lines = map.lines.slice(0, MOST_LINES);
  const placeOf = (name: string) => lines.indexOf(linesNamed(lines, name)[0] as MapLine);
  return {
    lines: lines.map(({ area, name, route, ticked, specs, criteria }) => ({
      area,
      name,
      route,
      ticked,
      specs,
      isGuard: criteria.length > 0,
    })),
    links: map.relationships
      .slice(0, MOST_LINKS)
      .map(({ from, to, kind }) => ({ from: placeOf(from), to: placeOf(to), kind }))
      .filter(({ from, to }) => from >= 0 && to >= 0 && from !== to),
  };
}

/** A late report's map does not replace a newer one. */
export async function keepMap(db: Database, { project, branch, started_at }: RunRow, map: StoredMap): Promise<void> {
  const content = JSON.stringify(map);
  await db
    .insertInto('maps')
    .values({ project, branch, started_at, content })
    .onConflict((conflict) =>
      conflict
        .columns(['project', 'branch'])
        .doUpdateSet({ started_at, content })
        .where('maps.started_at', '<=', started_at),
    )
    .execute();
}

/** A branch's map, else the project's latest. */
export async function readMap(db: Database, project: number, branch: string): Promise<StoredMap | undefined> {
  const row = await db
    .selectFrom('maps')
    .select('content')
    .where('project', '=', project)
    .orderBy((eb) => eb('branch', '=', branch), 'desc')
    .orderBy('started_at', 'desc')
    .limit(1)
    .executeTakeFirst();
  return row && JSON.parse(row.content);
}
