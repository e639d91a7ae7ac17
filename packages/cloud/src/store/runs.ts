import { FAILED_STATES, type Run, type RunDetails } from 'hoverweave/cloud';
import { sql } from 'kysely';
import type { Database } from './database.ts';
import { withSpecs } from './results.ts';
import type { RunRow } from './tables.ts';

const WAITS_FOR_SHARDS_MS = 3_600_000;
/** An environment that none of so many runs had is taken to be gone. */
const RECENT = 100;
const MOST_ENVIRONMENTS = 5;

export interface Filter {
  branch?: string;
  environment?: string;
}

interface RunFilter extends Filter {
  /** A commit or its beginning. */
  sha?: string;
}

/** A project's runs, on one branch and in one environment where those are named. */
export function lane(db: Database, project: number, { branch, environment }: Filter) {
  return db.selectFrom('runs').where((eb) => eb.and({ project, branch, environment }));
}

export function runRow(db: Database, project: number, number: number): Promise<RunRow | undefined> {
  return lane(db, project, {}).selectAll().where('number', '=', number).executeTakeFirst();
}

function newestFirst(db: Database, project: number, { sha = '', ...filter }: RunFilter) {
  return lane(db, project, filter)
    .$if(sha.length >= 40, (query) => query.where('sha', '=', sha))
    .$if(sha !== '' && sha.length < 40, (query) => query.where(sql`substr(sha, 1, ${sql.lit(sha.length)})`, '=', sha))
    .orderBy('started_at', 'desc')
    .orderBy('number', 'desc');
}

export async function listRuns(db: Database, project: number, filter: RunFilter, limit: number, offset = 0) {
  return (await newestFirst(db, project, filter).selectAll().limit(limit).offset(offset).execute()).map(toRun);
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
  const [ofCommit, ofBranch] = await Promise.all([
    commit ? latestInEachEnvironment(db, project, { branch, sha: commit }) : [],
    latestInEachEnvironment(db, project, { branch }),
  ]);
  // A branch that CI has not seen yet, or a detached head, is at a commit that it may have seen elsewhere.
  const elsewhere =
    commit && branch && ofBranch.length === 0 ? await latestInEachEnvironment(db, project, { sha: commit }) : [];
  return firstOfEachEnvironment([...ofCommit, ...elsewhere, ...ofBranch]).slice(0, MOST_ENVIRONMENTS);
}

async function latestInEachEnvironment(db: Database, project: number, filter: RunFilter): Promise<Run[]> {
  const recent = newestFirst(db, project, filter).selectAll().limit(RECENT).as('recent');
  const ranked = db
    .selectFrom(recent)
    .selectAll()
    .select(sql<number>`row_number() over (partition by environment order by started_at desc, number desc)`.as('place'))
    .as('ranked');
  const rows = await db.selectFrom(ranked).selectAll().where('place', '=', 1).orderBy('started_at', 'desc').execute();
  return rows.map(toRun);
}

export function firstOfEachEnvironment(runs: Run[]): Run[] {
  return runs.filter((run, index) => runs.findIndex(({ environment }) => environment === run.environment) === index);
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
