import { existsSync, readFileSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { HoverError } from '../project/errors.ts';
import { withProjectLock, writeFileSafely } from '../project/files.ts';
import { portablePath } from '../project/paths.ts';
import type { Project } from '../project/project.ts';
import type { SpecResult } from '../verdict/index.ts';
import { judgeLine } from './coverage.ts';
import type { MapLine } from './map/parse.ts';
import { MapFile } from './map/store.ts';
import { RESULTS_FILE } from './read.ts';
import { type LastRun, NewerResults, type Results, readResults, stateOf } from './results.ts';
import { isClaimed } from './spec-text.ts';
import { SpecIndex, type SpecOverview, sourceToKeep } from './specs.ts';

export type Judged = Pick<SpecResult, 'file' | 'status' | 'verdict' | 'failure'>;

export interface RunFacts {
  /** When the run began. A spec that was edited after that has not passed as it is now. */
  startedAt?: Date;
  specsDir?: string;
  /** A filter may have left out some of a file's tests. */
  filtered?: boolean;
  /** The slugs that were unproven until this run. */
  promoted?: string[];
}

/**
 * Keeps the verdicts of these specs, leaves all others, and ticks the guards that are now met. Takes the project lock.
 * It gives notes for the user, also in place of an error: a run's verdict stands even if it cannot be kept.
 */
export async function recordResults(project: Project, results: Judged[], run: RunFacts = {}): Promise<string[]> {
  if (results.length === 0) return [];
  try {
    return await withProjectLock(project, async () => {
      await writeResults(project, results, run);
      return tickMetLines(project, results, run);
    });
  } catch (error) {
    if (!(error instanceof HoverError)) throw error;
    return [`The wiki was not brought up to date. ${error.message}`];
  }
}

/** The caller holds the project lock. */
export async function writeResults(project: Project, results: Judged[], run: RunFacts): Promise<void> {
  const { root } = project;
  const at = (run.startedAt ?? new Date()).toISOString();
  const known = knownResults(root);
  const specs = new Map(Object.entries(known?.specs ?? {}).filter(([file]) => existsSync(join(root, file))));
  for (const { file, status, verdict, failure } of results) {
    const next: LastRun = { status, verdict: verdict?.kind, reason: verdict?.reason, step: failure?.step, at };
    const last = specs.get(file);
    // Stopping the app must not wipe out a failure, nor may running only the test that passes.
    if (last && stateOf(next) === 'blocked' && ['red', 'drifted', 'flaky'].includes(stateOf(last))) continue;
    if (status === 'passed' && run.filtered && hasSeveralTests(join(root, file))) continue;
    specs.set(file, { ...next, ...sourceToKeep(join(root, file)) });
  }
  const specsDir = run.specsDir ? portablePath(root, run.specsDir) : known?.specsDir;
  const updated: Results = { version: 1, specsDir, specs: Object.fromEntries(specs) };
  await writeFileSafely(join(root, RESULTS_FILE), `${JSON.stringify(updated)}\n`);
}

/** Results can always be had again, so a damaged file is simply replaced. */
function knownResults(root: string): Results | undefined {
  try {
    return readResults(root);
  } catch (error) {
    if (error instanceof NewerResults) throw error;
    return undefined;
  }
}

function hasSeveralTests(file: string): boolean {
  const source = existsSync(file) ? readFileSync(file, 'utf8') : '';
  return (source.match(/(?<![.\w])test(?:\.only)?\s*\(/g)?.length ?? 0) !== 1 || /^\S.*\n\s+test\(`/m.test(source);
}

async function tickMetLines(project: Project, results: Judged[], run: RunFacts): Promise<string[]> {
  const map = new MapFile(project);
  const waiting = [...map.lines.entries()].filter(([, { ticked, specs }]) => !ticked && specs.length > 0);
  if (waiting.length === 0) return [];
  const index = new SpecIndex(project.root, run.specsDir, []);
  const ran = new Set(results.map(({ file }) => file));
  const notes: string[] = [];
  for (const [at, line] of waiting) {
    const specs = judgeLine(line, index).specs.filter(({ file }) => ran.has(file));
    // Any other line without a tick is a person's choice.
    const isOurs = specs.some(({ slug }) => line.criteria.length > 0 || run.promoted?.includes(slug));
    if (isOurs && isMet(project.root, line, index))
      notes.push(`"${map.change(at, { ticked: true }).name}" is now covered.`);
  }
  await map.save();
  return notes;
}

/** Whether a line has earned its tick: each criterion has an assertion in a spec that passed as it is now. */
export function isMet(root: string, line: MapLine, index: SpecIndex): boolean {
  const { specs, state } = judgeLine({ ...line, ticked: true }, index);
  const passing = specs.filter((spec) => hasPassed(root, spec));
  const claims = passing.flatMap((spec) => spec.claims);
  return (
    state === 'covered' && passing.length > 0 && line.criteria.every((text, at) => isClaimed(claims, text, at + 1))
  );
}

function hasPassed(root: string, { file, state, lastRun }: SpecOverview): boolean {
  return state === 'passed' && Math.floor(statSync(join(root, file)).mtimeMs) <= Date.parse(lastRun?.at ?? '');
}
