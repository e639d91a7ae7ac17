import { basename } from 'node:path';
import { HoverError } from '../project/errors.ts';
import { withProjectLock } from '../project/files.ts';
import { readPlaywrightSettings } from '../project/playwright-config.ts';
import type { Project } from '../project/project.ts';
import { judgeLine, type LineOverview } from './coverage.ts';
import { appendToLog } from './log.ts';
import { asRoute } from './map/item.ts';
import type { MapLine } from './map/parse.ts';
import { didYouMean, fullName, lineNamed, linesNamed, MapFile, splitName } from './map/store.ts';
import { counted } from './names.ts';
import { isMet, writeResults } from './record.ts';
import { shareable } from './shareable.ts';
import { SpecIndex } from './specs.ts';

/** A spec that is about to be saved. */
export interface Arrival {
  /** The test's title. */
  name: string;
  /** Its path from the project's root. */
  file: string;
  /** The map's line, as the agent named it. */
  line?: string;
  /** Where the flow starts. */
  route?: string;
  /** The numbers of the criteria that its steps name. */
  criteria: number[];
}

/** The words of the criteria of the line that a spec will go on. Refuses a criterion that the line does not have. */
export function criteriaFor(project: Project, arrival: Arrival): string[] {
  if (arrival.criteria.length === 0 && arrival.line === undefined) return [];
  const { lines } = new MapFile(project);
  const line = lineFor(lines, { ...arrival, line: arrival.line && shareable(project)(arrival.line) });
  const highest = Math.max(0, ...arrival.criteria);
  if (highest <= (line?.criteria.length ?? 0)) return line?.criteria ?? [];

  const guards = lines.filter(({ criteria, ticked }) => criteria.length > 0 && !ticked);
  const pending = guards.slice(0, 10).map(({ name }) => `"${name}"`);
  const advice = guards.length > 0 ? `Pending guards: ${pending.join(', ')}.` : 'Call declare_guard first.';
  const problem = line?.criteria.length
    ? `"${line.name}" has ${counted(line.criteria.length, 'criterion', 'criteria')}. Drop that step, and state it again with the right number.`
    : line
      ? `"${line.name}" has no criteria. ${advice}`
      : arrival.line === undefined
        ? `no line is named. Pass line. ${advice}`
        : `the map has no line "${arrival.line}".${didYouMean(lines, arrival.line)} ${advice}`;
  throw new HoverError(`Not saved: a step names criterion ${highest}, but ${problem}`);
}

function lineFor(lines: MapLine[], { name, file, line, criteria }: Arrival): MapLine | undefined {
  if (line !== undefined) return lineNamed(lines, line);
  const holding = lines.filter(({ specs }) =>
    specs.some((spec) => spec === basename(file) || `/${file}`.endsWith(`/${spec}`)),
  );
  const namesakes = linesNamed(lines, name);
  const candidates = [...holding, ...(namesakes.length === 1 ? namesakes : [])];
  if (criteria.length === 0) return candidates[0];
  const pending = lines.filter((each) => each.criteria.length > 0 && !each.ticked);
  return candidates.find((each) => each.criteria.length > 0) ?? (pending.length === 1 ? pending[0] : undefined);
}

export interface Placement {
  /** Absent when the map could not be changed. */
  line?: LineOverview;
  isNew?: boolean;
  notes: string[];
}

/** Keeps a saved spec's verdict, puts it on its line, and logs it. `unproven` says why it has no proof. Takes the lock. */
export async function placeSpec(project: Project, arrival: Arrival, unproven?: string): Promise<Placement> {
  const { specsDir } = await readPlaywrightSettings(project);
  const verdict = unproven ? ({ kind: 'unclear', reason: unproven } as const) : undefined;
  const result = { file: arrival.file, status: unproven ? 'unproven' : 'passed', verdict } as const;
  const notes: string[] = [];
  const noting = (preface: string) => (error: unknown) => {
    if (!(error instanceof HoverError)) throw error;
    notes.push(`${preface} ${error.message}`);
    return undefined;
  };
  return withProjectLock(project, async () => {
    await writeResults(project, [result], { specsDir }).catch(noting('Its verdict was not kept.'));
    const placed = await putOnMap(project, arrival, specsDir, notes).catch(noting('It is not on the map.'));
    const summary = `${basename(result.file)}${placed ? ` on ${fullName(placed.line)}` : ''}`;
    await appendToLog(project, 'crystallize', unproven ? `${summary} (unproven)` : summary).catch(
      noting('It is not in the log.'),
    );
    return { ...placed, notes };
  });
}

async function putOnMap(project: Project, arrival: Arrival, specsDir: string, notes: string[]) {
  const clean = shareable(project);
  const typed = arrival.line && clean(arrival.line);
  const map = new MapFile(project);
  const index = new SpecIndex(project.root, specsDir, []);
  const isThis = (written: string) => index.named(written).some(({ file }) => file === arrival.file);
  const fileName = basename(arrival.file);
  const written = index.named(fileName).length > 1 ? arrival.file : fileName;

  const existing = lineFor(map.lines, { ...arrival, line: typed });
  const hint = !existing && typed ? didYouMean(map.lines, typed) : '';
  if (hint) notes.push(`The map had no line "${typed}".${hint}`);
  const route = arrival.route === undefined ? undefined : asRoute(clean(arrival.route));
  const { area = areaFor(map.lines, route), name } = typed ? splitName(typed) : { name: clean(arrival.name) };
  const own = existing ?? map.add({ area, name, route, specs: [written], ticked: false, criteria: [] });
  const at = map.lines.indexOf(own);

  const { missingSpecs } = judgeLine(own, index);
  const kept = own.specs.filter((spec) => !missingSpecs.includes(spec));
  map.change(at, { specs: kept.some(isThis) ? kept : [...kept, written] });
  if (missingSpecs.length > 0) notes.push(`It takes the place of ${missingSpecs.join(', ')}, which did not exist.`);

  // A spec that was replaced may no longer prove what other lines relied on.
  for (const [position, line] of map.lines.entries()) {
    if (!line.specs.some(isThis)) continue;
    const { criteria, specs, unbound } = judgeLine(line, index);
    const isProven = specs.some(({ file, state }) => file === arrival.file && state === 'passed');
    const stays = line.ticked && isProven && (unbound || criteria.every(({ asserted }) => asserted));
    const ticked = stays || (position === at && isMet(project.root, line, index));
    if (ticked !== line.ticked) map.change(position, { ticked });
    if (line.ticked && !ticked) notes.push(`"${line.name}" is no longer covered.`);
  }
  await map.save();
  return { line: judgeLine(map.lines[at] as MapLine, index), isNew: !existing };
}

/** The area that has this part of the app already, or one named after it. */
function areaFor(lines: MapLine[], route = '/'): string {
  const firstPart = (path: string) => /^(?:https?:\/\/[^/]*)?[/#]*([^/?#.]*)/.exec(path)?.[1] ?? '';
  const part = firstPart(route);
  const neighbour = lines.find((line) => line.area !== '' && line.route && firstPart(line.route) === part);
  if (neighbour) return neighbour.area;
  if (!/^\p{L}[\p{L}_-]{2,}$/u.test(part) || part === 'index') return 'General';
  return part
    .replace(/[_-]+/g, ' ')
    .trim()
    .replace(/^./u, (letter) => letter.toUpperCase());
}
