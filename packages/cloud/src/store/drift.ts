import type { Cause, DriftEntry, Queue } from 'hoverweave/cloud';
import { PASSING, type Result } from '../judge.ts';
import { type Database, inBatches, withProject } from './database.ts';
import { type Results, stateAt } from './results.ts';
import type { Filter } from './runs.ts';
import type { DriftRow, RunRow } from './tables.ts';

const LONGEST_QUEUE = 500;

/** An entry with the time of its last drifted run. */
type Entry = DriftRow & { drifted_at: number };

/** What the runs that began after this one, and arrived before it, say of a spec. */
interface Later {
  passed: boolean;
  firstDrift?: number;
}

/**
 * Applies a report to the queue of its branch and environment. Runs count in the order in which they began, not in
 * that of their arrival. `reported` is this report's part of the run, and `results` all of the run so far.
 */
export async function updateQueue(db: Database, run: RunRow, reported: Results, results: Results) {
  const rows = await entriesOf(db, run.project, run).selectAll('drift').select('started_at as drifted_at').execute();
  const entries = new Map(rows.map((entry) => [entry.spec, entry]));
  const drifts = new Map([...reported].filter(([, { state }]) => state === 'drift'));
  const unsettled = rows.filter(
    (entry) => (entry.status !== 'closed' || entry.closed_by === run.number) && results.has(entry.spec),
  );
  const specs = [...new Set([...drifts.keys(), ...unsettled.map(({ spec }) => spec)])];
  const later = await laterResults(db, run, specs);

  const changed = specs.flatMap((spec) => {
    const [entry, drift] = [entries.get(spec), drifts.get(spec)];
    const after = later.get(spec) ?? { passed: false };
    const next = drift
      ? afterDrift(entry, run, { spec, cause: JSON.stringify(drift.cause) }, after)
      : afterOther(entry as Entry, run, results.get(spec) as Result, after);
    return next ? toRow(next) : [];
  });
  await inBatches(changed, (batch) =>
    db
      .insertInto('drift')
      .values(batch)
      .onConflict((conflict) =>
        conflict.columns(['project', 'branch', 'environment', 'spec']).doUpdateSet(({ ref }) => ({
          status: ref('excluded.status'),
          since: ref('excluded.since'),
          run: ref('excluded.run'),
          cause: ref('excluded.cause'),
          closed_by: ref('excluded.closed_by'),
        })),
      )
      .execute(),
  );
  const became = (status: DriftRow['status']) =>
    changed
      .filter((entry) => entry.status === status && entries.get(entry.spec)?.status !== status)
      .map(({ spec }) => spec);
  return { opened: became('open'), closed: became('closed') };
}

const toRow = ({ drifted_at: _, ...row }: DriftRow & Partial<Entry>): DriftRow => row;

function beganAfter(run: RunRow, entry: Entry): boolean {
  return run.started_at > entry.drifted_at || (run.started_at === entry.drifted_at && run.number > entry.run);
}

function afterDrift(
  entry: Entry | undefined,
  run: RunRow,
  { spec, cause }: Pick<DriftRow, 'spec' | 'cause'>,
  later: Later,
): DriftRow | undefined {
  if (later.passed || (entry?.status === 'dismissed' && !beganAfter(run, entry))) return undefined;
  const { project, branch, environment, started_at } = run;
  const opened = {
    project,
    branch,
    environment,
    spec,
    status: 'open',
    since: started_at,
    run: run.number,
    cause,
    closed_by: null,
  } as const;
  if (entry?.status !== 'open' && entry?.closed_by !== run.number) return opened;
  return {
    ...(beganAfter(run, entry) ? opened : entry),
    status: 'open',
    closed_by: null,
    since: Math.min(entry.since, started_at),
  };
}

/** Skipping the very test that drifted heals nothing, although the rest of its file passes. */
function heals({ state, cause }: Result, entry: Entry): boolean {
  const { test = '' }: Cause = JSON.parse(entry.cause);
  return PASSING.includes(state) && !cause?.skipped?.includes(test);
}

function afterOther(entry: Entry, run: RunRow, result: Result, later: Later): DriftRow | undefined {
  if (!heals(result, entry)) {
    // One shard's part of the file passed and closed the entry. Another's part did not.
    return entry.status === 'closed' && !later.passed ? { ...entry, status: 'open', closed_by: null } : undefined;
  }
  if (beganAfter(run, entry)) return { ...entry, status: 'closed', closed_by: run.number };
  return entry.since < run.started_at ? { ...entry, since: later.firstDrift ?? entry.drifted_at } : undefined;
}

async function laterResults(db: Database, run: RunRow, specs: number[]): Promise<Map<number, Later>> {
  if (specs.length === 0) return new Map();
  const { project, branch, environment } = run;
  const rows = await db
    .selectFrom('runs')
    .innerJoin('results', (join) =>
      join.onRef('results.project', '=', 'runs.project').onRef('results.run', '=', 'runs.number'),
    )
    .select(['number', 'started_at', 'states'])
    .where((eb) => eb.and({ 'runs.project': project, branch, environment }))
    .where('started_at', '>=', run.started_at)
    .orderBy('started_at')
    .execute();
  const later = rows.filter((other) => other.started_at > run.started_at || other.number > run.number);
  return new Map(
    specs.map((spec) => [
      spec,
      {
        passed: later.some(({ states }) => PASSING.some((state) => state === stateAt(states, spec))),
        firstDrift: later.find(({ states }) => stateAt(states, spec) === 'drift')?.started_at,
      },
    ]),
  );
}

function entriesOf(db: Database, project: number, { branch, environment }: Filter) {
  let query = db
    .selectFrom('drift')
    .innerJoin('runs', (join) =>
      join.onRef('runs.project', '=', 'drift.project').onRef('runs.number', '=', 'drift.run'),
    )
    .where('drift.project', '=', project);
  if (branch) query = query.where('drift.branch', '=', branch);
  return environment ? query.where('drift.environment', '=', environment) : query;
}

interface QueueFilter extends Filter {
  status?: DriftEntry['status'];
  /** The branch whose entries come first. */
  first?: string;
}

/** The entries that drifted last come first. */
export async function readQueue(
  db: Database,
  project: number,
  { status, first = '', ...filter }: QueueFilter,
): Promise<Queue> {
  const rows = await entriesOf(db, project, filter)
    .innerJoin('specs', (join) =>
      join.onRef('specs.project', '=', 'drift.project').onRef('specs.id', '=', 'drift.spec'),
    )
    .select(['slug', 'file', 'drift.branch', 'drift.environment', 'status', 'since', 'cause', 'closed_by'])
    .select(['number', 'sha', 'started_at', 'ci_url'])
    .select((eb) => eb.fn.countAll<number>().over().as('total'))
    .$if(status !== undefined, (query) => query.where('status', '=', status ?? 'open'))
    .orderBy((eb) => eb('drift.branch', '=', first), 'desc')
    .orderBy('started_at', 'desc')
    .orderBy('slug')
    .limit(LONGEST_QUEUE)
    .execute();
  const requests = rows.map(({ since, cause, closed_by, number, sha, started_at, ci_url, total: _, ...entry }) => ({
    ...entry,
    ...JSON.parse(cause),
    since: new Date(since).toISOString(),
    run: { number, commit: sha, startedAt: new Date(started_at).toISOString(), ciUrl: ci_url ?? undefined },
    closedBy: closed_by ?? undefined,
  }));
  return { requests, total: rows[0]?.total ?? 0 };
}

/** For drift that no run will close, as that of a deleted spec or a merged branch. Gives how many entries it ended. */
export function dismiss(db: Database, project: number, slug: string, { branch, environment }: Filter): Promise<number> {
  return withProject(db, project, async (trx) => {
    const specs = trx.selectFrom('specs').select('id').where('project', '=', project).where('slug', '=', slug);
    const dismissed = await trx
      .updateTable('drift')
      .set({ status: 'dismissed' })
      .where((eb) => eb.and({ project, status: 'open', branch, environment }))
      .where('spec', 'in', specs)
      .returning('spec')
      .execute();
    return dismissed.length;
  });
}
