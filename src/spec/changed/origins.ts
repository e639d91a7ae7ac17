// Follows a served script back to the repository's files, and its coverage to their units.
import { posix } from 'node:path';
import { AnyMap, decodedMappings, type TraceMap } from '@jridgewell/trace-mapping';
import { type Files, plain } from './files.ts';
import type { Range } from './trace.ts';
import { SHOWN, SOURCE_FILE, type Source, type Unit } from './units.ts';

/** A map that a tool in the chain failed to update points into the middle of words. */
const LEAST_PLAUSIBLE = 0.9;

const EXPORT = 'export default';
/** What is left of a file that holds only types. */
const NO_CODE = /^\s*(export\s*\{\s*\};?\s*)?(\/\/# sourceMappingURL=\S+\s*)?$/;
/** Some versions of Svelte's plugin add this rule to a component before they compile it. */
const ADDED_RULE = / \*\{\}(?=<\/style>)/;

/** A place in the script, and the unit that it came from. */
type Point = [offset: number, unit: number];

export interface Origins {
  /** The path in the script's URL. */
  address: string;
  length: number;
  /** It is one source file at its own address, as from a dev server, so no function was inlined into other code. */
  isSource: boolean;
  parts: { path: string; source: Source; points: Point[] }[];
  /** The sources that are neither a package's nor the repository's, as its map names them. */
  strangers: string[];
  /** Why the script may hold other code of the repository than `parts` says. */
  gap?: string;
}

export function originsOf(files: Files, url: string, script: string, mapText?: string): Origins {
  const address = pathOf(url);
  const map = mapText === undefined ? undefined : parseMap(mapText, url);
  const mapped = map?.sourcesContent && fromMap(files, address, script, map);
  // For plain JavaScript, Vite's map leads only to the text that it has rewritten.
  if (mapped && (mapped.parts.length > 0 || map.sources.length > 1)) return mapped;
  const parts = files.named(posix.basename(address)).flatMap((path) => servedAsIs(files, path, script) ?? []);
  const origins = { address, length: script.length, isSource: true, parts, strangers: [] };
  if (parts.length > 0 || NO_CODE.test(script)) return origins;
  return mapped ?? { ...origins, gap: staleAs(files, address) ?? `${address} has no source map with sources` };
}

/** The units that ran, by file. One counts as not run only if it is in the script, and all of it lies in code that did not. */
export function unitsRun({ length, isSource, parts }: Origins, ranges: Range[] | undefined): Map<string, number[]> {
  const states = ranges && statesOf(ranges, length);
  return new Map(
    parts.map(({ path, source, points }) => {
      const evidence = new Map<number, boolean>();
      for (const [offset, unit] of states ? points : []) {
        const state = states?.[offset];
        // Compilers hoist a component's constant parts, and the imports that its markup needs.
        const isHoisted = state === TOP_LEVEL && (isSource || (source.isComponent && unit === SHOWN));
        if (!isHoisted) evidence.set(unit, evidence.get(unit) || state !== IDLE);
      }
      const hasRun = (unit: Unit): boolean => evidence.get(unit.at) || unit.inner.some(hasRun);
      const collect = (unit: Unit): number[] =>
        unit.at === 0 || !evidence.has(unit.at) || hasRun(unit) ? [unit.at, ...unit.inner.flatMap(collect)] : [];
      return [path, collect(source.top)];
    }),
  );
}

const [TOP_LEVEL, RAN, IDLE] = [0, 1, 2];

/** For each character, whether the innermost function around it ran. Nothing if the ranges are of another text. */
function statesOf(ranges: Range[], length: number): Uint8Array | undefined {
  const isWhole = ([start, end]: Range) => start === 0 && end === length;
  if (!ranges.some(isWhole) || ranges.some(([, end]) => end > length)) return undefined;
  const states = new Uint8Array(length);
  const outerFirst = ranges
    .filter((range) => !isWhole(range))
    .sort((a, b) => b[1] - b[0] - (a[1] - a[0]) || Number(a[2]) - Number(b[2]));
  for (const [start, end, ran] of outerFirst) states.fill(ran ? RAN : IDLE, start, end);
  return states;
}

function parseMap(text: string, url: string): TraceMap | undefined {
  try {
    return new AnyMap(text, url);
  } catch {
    return undefined;
  }
}

function pathOf(url: string): string {
  const path = url.replace(/^[\w-]+:\/\/[^/]*/, '').replace(/\?.*/s, '');
  return path.replace(/(%[\da-f]{2})+/gi, (escaped) => Buffer.from(escaped.replaceAll('%', ''), 'hex').toString());
}

/** Bundlers name sources from roots of their own, so a file is known by its name and its content. */
function fromMap(files: Files, served: string, script: string, map: TraceMap): Origins {
  const addresses = map.resolvedSources.map((name) => pathOf(name.replaceAll('\\', '/')));
  const isSource = addresses.length === 1 && addresses[0] === served;
  const origins: Origins = { address: served, length: script.length, isSource, parts: [], strangers: [] };
  const places = placesIn(map, script);
  for (const [at, address] of addresses.entries()) {
    if (!SOURCE_FILE.test(address) || address.includes('/node_modules/')) continue;
    const content = map.sourcesContent?.[at];
    const text = typeof content === 'string' ? plain(content) : undefined;
    const texts = [text, address.endsWith('.svelte') ? text?.replace(ADDED_RULE, '') : text];
    const paths = files.named(posix.basename(address)).filter((path) => texts.includes(files.text(path)));
    if (paths.length === 0) {
      const name = (map.sources[at] ?? '').replaceAll('\\', '/');
      origins.strangers.push(name);
      origins.gap ??= staleAs(files, address) ?? (isSource ? undefined : staleAs(files, name));
    }
    for (const path of paths) {
      const source = files.source(path);
      if (source)
        origins.parts.push({ path, source, points: pointsOf(places[at] ?? [], script, files.text(path), source) });
    }
  }
  return origins;
}

type Place = [offset: number, line: number, column: number];

function placesIn(map: TraceMap, script: string): Place[][] {
  const places = map.sources.map((): Place[] => []);
  const starts = lineStarts(script);
  for (const [line, segments] of decodedMappings(map).entries())
    for (const segment of segments)
      if (segment.length > 1)
        places[segment[1] as number]?.push([
          (starts[line] ?? script.length) + segment[0],
          segment[2] as number,
          segment[3] as number,
        ]);
  return places;
}

function pointsOf(places: Place[], script: string, text: string, { owners, isComponent }: Source): Point[] {
  const starts = lineStarts(text);
  const points: Point[] = [];
  let plausible = 0;
  for (const [offset, line, column] of places) {
    const at = (starts[line] ?? Number.NaN) + column;
    if (!(at < (starts[line + 1] ?? text.length + 1))) continue;
    // Vue puts other words in place of these, and keeps their map.
    const isReplaced = isComponent && column < EXPORT.length && text.startsWith(EXPORT, at - column);
    const isAligned = column === 0 || text[at] === script[offset] || !/^(\w\w|\s\s)$/.test(text.slice(at - 1, at + 1));
    if (isAligned || isReplaced) plausible++;
    // The import of the JSX runtime is mapped to a file's first element.
    if (owners[at] && (isComponent || text[at] !== '<')) points.push([offset, owners[at]]);
  }
  return plausible >= places.length * LEAST_PLAUSIBLE ? points : [];
}

function lineStarts(text: string): number[] {
  return [0, ...[...text.matchAll(/\n/g)].map(({ index }) => index + 1)];
}

/** Matches a script with a file line by line. Lines that name modules may differ, and the first may have a preamble. */
function servedAsIs(files: Files, path: string, script: string): Origins['parts'][number] | undefined {
  const source = SOURCE_FILE.test(path) ? files.source(path) : undefined;
  if (!source || source.isComponent) return undefined;
  const linesOf = (code: string) =>
    code
      .replace(/\/\/# sourceMappingURL=\S+\s*$/, '')
      .trimEnd()
      .split('\n');
  const [lines, served] = [linesOf(files.text(path)), linesOf(script)];
  if (lines.length !== served.length) return undefined;
  const points: Point[] = [];
  let [start, offset] = [0, 0];
  for (const [at, line] of lines.entries()) {
    const twin = served[at] as string;
    const bare = twin.replace(/\r$/, '');
    const end = start + line.length;
    if (at === 0 ? bare.endsWith(line) : bare === line) {
      for (const { index } of line.matchAll(/\w+|\S/g)) {
        const unit = source.owners[start + index];
        if (unit) points.push([offset + bare.length - line.length + index, unit]);
      }
    } else if (!source.imports.some(([from, to]) => from <= end && to > start)) return undefined;
    start = end + 1;
    offset += twin.length + 1;
  }
  return { path, source, points };
}

function staleAs(files: Files, address: string): string | undefined {
  const path = files
    .named(posix.basename(address))
    .find((each) => `/${each}`.endsWith(posix.join('/', address)) || address.endsWith(`/${each}`));
  return path && `the app served another version of ${path} than the one on disk, so its build may be stale`;
}
