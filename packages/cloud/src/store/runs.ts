import { FAILED_STATES, type Run, type RunDetails, type SpecRun, type State } from 'hoverweave/cloud';
import { sql } from 'kysely';
import { byWorst } from '../judge.ts';
import type { Database } from './database.ts';
import type { RunRow } from './tables.ts';

const WAITS_FOR_SHARDS_MS = 3_600_000;
const RECENT = 30;
const MOST_ENVIRONMENTS = 5;

export interface Filter {
  branch?: string;
  environment?: string;
}

/** A project's runs, on one branch and in one environment where those are named. */
export function lane(db: Database, project: number, { branch, environment }: Filter) {
  return db.selectFrom('runs').where((eb) => eb.and({ project, branch, environment }));
}

export function runRow(db: Database, project: number, number: number): Promise<RunRow | undefined> {
  return lane(db, project, {}).selectAll().where('number', '=', number).executeTakeFirst();
}

/** Newest first. `sha` is a commit or its beginning. */
export async function listRuns(
  db: Database,
  project: number,
  filter: Filter & { sha?: string },
  limit: number,
  offset = 0,
): Promise<Run[]> {
  const { sha = '' } = filter;
  const rows = await lane(db, project, filter)
    .selectAll()
    .$if(sha.length >= 40, (query) => query.where('sha', '=', sha))
    .$if(sha !== '' && sha.length < 40, (query) => query.where(sql`substr(sha, 1, ${sql.lit(sha.length)})`, '=', sha))
    .orderBy('started_at', 'desc')
    .orderBy('number', 'desc')
    .limit(limit)
    .offset(offset)
    .execute();
  return rows.map(toRun);
}

export function toRun(row: RunRow): Run {
  const run = {
    number: row.number,
    commit: row.sha,
    dirty: row.dirty === 1,
    branch: row.branch,
    environment: row.environment,
    ciUrl: row.ci_url ?? undefined,
    startedAt: new Date(row.started_at).toISOString(),
    durationMs: row.ended_at - row.started_at,
    shards: { received: JSON.parse(row.shards).length, total: row.shard_total },
    counts: JSON.parse(row.counts),
    errors: JSON.parse(row.errors),
  };
  return { ...run, status: statusOf(run, row.received_at) };
}

function statusOf({ counts, errors, shards }: Omit<Run, 'status'>, receivedAt: number): Run['status'] {
  if (errors.length > 0 || FAILED_STATES.some((state) => counts[state])) return 'failed';
  if (shards.received < shards.total) return Date.now() - receivedAt < WAITS_FOR_SHARDS_MS ? 'pending' : 'partial';
  if (counts.flaky) return 'flaky';
  return counts.passed ? 'passed' : 'empty';
}

export async function withSpecs(
  db: Database,
  project: number,
  run: Run,
  which: 'all' | 'not passed',
): Promise<RunDetails> {
  const rows = await db
    .selectFrom('results')
    .innerJoin('specs', (join) =>
      join.onRef('specs.project', '=', 'results.project').onRef('specs.id', '=', 'results.spec'),
    )
    .select(['slug', 'file', 'state', 'duration_ms as durationMs', 'cause'])
    .where('results.project', '=', project)
    .where('run', '=', run.number)
    .$if(which === 'not passed', (query) => query.where('state', '<>', 'passed'))
    .execute();
  const specs = rows.map(({ cause, ...spec }): SpecRun => ({ ...spec, ...JSON.parse(cause ?? '{}') }));
  return { ...run, specs: specs.sort((a, b) => byWorst(a.state, b.state) || (a.slug < b.slug ? -1 : 1)) };
}

export async function readRun(db: Database, project: number, number: number): Promise<RunDetails | undefined> {
  const row = await runRow(db, project, number);
  return row && withSpecs(db, project, toRun(row), 'all');
}

/** For each environment the run of a checkout's commit, else the latest of its branch. */
export async function runsFor(
  db: Database,
  project: number,
  { branch, commit }: { branch?: string; commit?: string },
): Promise<Run[]> {
  const ofCommit = commit ? await listRuns(db, project, { sha: commit }, RECENT) : [];
  const ofBranch = await listRuns(db, project, { branch }, RECENT);
  const own = ofCommit.filter((run) => run.branch === branch);
  const candidates = [...own, ...(ofBranch.length > 0 && branch ? [] : ofCommit), ...ofBranch];
  return firstOfEachEnvironment(candidates).slice(0, MOST_ENVIRONMENTS);
}

export function firstOfEachEnvironment(runs: Run[]): Run[] {
  return runs.filter((run, index) => runs.findIndex(({ environment }) => environment === run.environment) === index);
}

export interface SpecHistory {
  slug: string;
  file: string;
  /** By the run's number. */
  states: Map<number, State>;
}

/** What became of each spec in some runs. One row for each run, as drivers are slow to hand over thousands. */
export async function historyIn(db: Database, project: number, runs: Run[]): Promise<SpecHistory[]> {
  if (runs.length === 0) return [];
  const rows = await db
    .selectFrom('results')
    .select(['run', sql<string>`string_agg(cast(spec as text) || ':' || state, ',')`.as('states')])
    .where('project', '=', project)
    .where(
      'run',
      'in',
      runs.map(({ number }) => number),
    )
    .groupBy('run')
    .execute();
  const specs = await db.selectFrom('specs').select(['id', 'slug', 'file']).where('project', '=', project).execute();
  const byId = new Map(
    specs.map(({ id, slug, file }): [string, SpecHistory] => [`${id}`, { slug, file, states: new Map() }]),
  );
  for (const { run, states } of rows) {
    for (const pair of states.split(',')) {
      const [id = '', state] = pair.split(':');
      byId.get(id)?.states.set(run, state as State);
    }
  }
  return [...byId.values()].filter(({ states }) => states.size > 0);
}

/** The branches and environments that have runs, the latest first. */
export async function lanesOf(db: Database, project: number) {
  const rows = await lane(db, project, {})
    .select(['branch', 'environment'])
    .groupBy(['branch', 'environment'])
    .orderBy((eb) => eb.fn.max('started_at'), 'desc')
    .execute();
  return {
    branches: [...new Set(rows.map(({ branch }) => branch))],
    environments: [...new Set(rows.map(({ environment }) => environment))],
  };
}
