import type { Cause, Run, RunDetails, SpecRun, State } from 'hoverweave/cloud';
import { byWorst, type Result } from '../judge.ts';
import { type Database, inBatches } from './database.ts';

/** Stored, so a letter never changes its meaning. */
const LETTERS: Record<State, string> = {
  passed: 'p',
  skipped: 's',
  flaky: 'f',
  drift: 'd',
  unclear: 'u',
  blocked: 'k',
  bug: 'b',
};
const ABSENT = '-';
const STATE_BY_LETTER = new Map(Object.entries(LETTERS).map(([state, letter]) => [letter, state as State]));

/** A run's results by the ids of their specs. */
export type Results = Map<number, Result>;

export interface SpecHistory {
  slug: string;
  file: string;
  /** Undefined for a run that did not have it. */
  stateIn: (run: Pick<Run, 'number'>) => State | undefined;
}

export const stateAt = (states: string | undefined, spec: number) => STATE_BY_LETTER.get(states?.[spec - 1] ?? ABSENT);

export const specsOf = (db: Database, project: number) =>
  db.selectFrom('specs').select(['id', 'slug', 'file']).where('project', '=', project);

export async function readResults(db: Database, project: number, run: number): Promise<Results> {
  const [row, causes] = await Promise.all([
    db
      .selectFrom('results')
      .select(['states', 'durations'])
      .where((eb) => eb.and({ project, run }))
      .executeTakeFirst(),
    db
      .selectFrom('causes')
      .select(['spec', 'cause'])
      .where((eb) => eb.and({ project, run }))
      .execute(),
  ]);
  const causeOf = new Map(causes.map(({ spec, cause }): [number, Cause] => [spec, JSON.parse(cause)]));
  const results: Results = new Map();
  for (const [index, durationMs] of (JSON.parse(row?.durations ?? '[]') as number[]).entries()) {
    const state = stateAt(row?.states, index + 1);
    if (state) results.set(index + 1, { state, durationMs, cause: causeOf.get(index + 1) });
  }
  return results;
}

/** Replaces what is stored of a run's results. */
export async function writeResults(db: Database, project: number, run: number, results: Results): Promise<void> {
  const length = [...results.keys()].reduce((last, spec) => Math.max(last, spec), 0);
  const inOrder = Array.from({ length }, (_, index) => results.get(index + 1));
  const packed = {
    states: inOrder.map((result) => (result ? LETTERS[result.state] : ABSENT)).join(''),
    durations: JSON.stringify(inOrder.map((result) => result?.durationMs ?? 0)),
  };
  await db
    .insertInto('results')
    .values({ project, run, ...packed })
    .onConflict((conflict) => conflict.columns(['project', 'run']).doUpdateSet(packed))
    .execute();
  await db
    .deleteFrom('causes')
    .where((eb) => eb.and({ project, run }))
    .execute();
  const causes = [...results].flatMap(([spec, { cause }]) =>
    cause ? { project, run, spec, cause: JSON.stringify(cause) } : [],
  );
  await inBatches(causes, (batch) => db.insertInto('causes').values(batch).execute());
}

export async function withSpecs(
  db: Database,
  project: number,
  run: Run,
  which: 'all' | 'not passed',
): Promise<RunDetails> {
  const withCause = db
    .selectFrom('causes')
    .select('spec')
    .where((eb) => eb.and({ project, run: run.number }));
  const [results, known] = await Promise.all([
    readResults(db, project, run.number),
    specsOf(db, project)
      .$if(which === 'not passed', (query) => query.where('id', 'in', withCause))
      .execute(),
  ]);
  const specs = known.flatMap(({ id, slug, file }): SpecRun | [] => {
    const result = results.get(id);
    if (!result || (which === 'not passed' && result.state === 'passed')) return [];
    return { slug, file, state: result.state, durationMs: result.durationMs, ...result.cause };
  });
  return { ...run, specs: specs.sort((a, b) => byWorst(a.state, b.state) || (a.slug < b.slug ? -1 : 1)) };
}

/** What became of each of the project's specs in some runs. */
export async function historyIn(db: Database, project: number, runs: Run[]): Promise<SpecHistory[]> {
  if (runs.length === 0) return [];
  const numbers = runs.map(({ number }) => number);
  const [rows, specs] = await Promise.all([
    db
      .selectFrom('results')
      .select(['run', 'states'])
      .where('project', '=', project)
      .where('run', 'in', numbers)
      .execute(),
    specsOf(db, project).execute(),
  ]);
  const byRun = new Map(rows.map(({ run, states }) => [run, states]));
  return specs.map(({ id, slug, file }) => ({ slug, file, stateIn: ({ number }) => stateAt(byRun.get(number), id) }));
}
