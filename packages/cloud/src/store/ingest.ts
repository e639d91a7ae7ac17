import type { Push, Receipt, Run } from 'hoverweave/cloud';
import { errorsOf, type Judged, judge, slugsOfOthers, together, WORST_FIRST } from '../judge.ts';
import { type Database, inBatches, withProject } from './database.ts';
import { updateQueue } from './drift.ts';
import { keepMap, pictureOf } from './maps.ts';
import type { Project } from './projects.ts';
import { type Results, readResults, specsOf, writeResults } from './results.ts';
import { runRow, toRun } from './runs.ts';
import type { RunRow } from './tables.ts';
import { sha256 } from './tokens.ts';

/** Without a job's id, only their commit and their time say that shards belong together. */
const JOINS_WITHIN_MS = 6 * 3_600_000;
const MOST_ERRORS = 20;

/** Stores a report whole or not at all. When this returns, the database has committed it. */
export function ingest(db: Database, project: Project, push: Push): Promise<Receipt> {
  // The commit is left out: a report that is sent again after the checkout has moved on is still the same.
  const digest = sha256(JSON.stringify([push.branch, push.environment, push.report]));
  const judged = judge(push);
  const map = push.map === undefined ? undefined : pictureOf(push.map);

  return withProject(db, project.id, async (trx, lastRun) => {
    const known = await trx
      .selectFrom('reports')
      .select('run')
      .where('project', '=', project.id)
      .where('digest', '=', digest)
      .executeTakeFirst();
    const earlier = known && (await runRow(trx, project.id, known.run));
    if (earlier) return { project: project.name, run: toRun(earlier), duplicate: true, opened: [], closed: [] };

    const part = asRun(project.id, lastRun + 1, push);
    const rest = await runToJoin(trx, part);
    const run = rest ? joined(rest, part) : part;
    const specs = await registerSpecs(trx, project.id, judged);
    const reported: Results = new Map(judged.map((result) => [specs.ids.get(result.file) as number, result]));
    const results: Results = rest ? await readResults(trx, project.id, run.number) : new Map();
    for (const [spec, result] of reported) results.set(spec, together(result, results.get(spec)));
    await writeResults(trx, project.id, run.number, results);
    run.counts = JSON.stringify(countsOf(results));
    await trx
      .insertInto('runs')
      .values(run)
      .onConflict((conflict) => conflict.columns(['project', 'number']).doUpdateSet(run))
      .execute();
    if (!rest) await trx.updateTable('projects').set({ last_run: run.number }).where('id', '=', project.id).execute();
    await trx.insertInto('reports').values({ project: project.id, digest, run: run.number }).execute();
    if (map) await keepMap(trx, run, map);

    const { opened, closed } = await updateQueue(trx, run, reported, results);
    const slugs = (ids: number[]) => ids.map((id) => specs.slugs.get(id) as string);
    return { project: project.name, run: toRun(run), duplicate: false, opened: slugs(opened), closed: slugs(closed) };
  });
}

function asRun(project: number, number: number, push: Push): RunRow {
  const { config, stats } = push.report;
  const startedAt = Date.parse(stats.startTime);
  return {
    project,
    number,
    sha: push.commit,
    dirty: push.dirty ? 1 : 0,
    branch: push.branch,
    environment: push.environment,
    job: push.job || push.ciUrl || '',
    ci_url: push.ciUrl ?? null,
    started_at: startedAt,
    ended_at: startedAt + Math.max(Math.round(stats.duration), 0),
    received_at: Date.now(),
    shard_total: config.shard?.total ?? 1,
    shards: JSON.stringify([config.shard?.current ?? 1]),
    counts: '{}',
    errors: JSON.stringify(errorsOf(push.report)),
  };
}

/** The run of the same job that still lacks this shard. A shard that it has already is a second run of the job. */
async function runToJoin(db: Database, part: RunRow): Promise<RunRow | undefined> {
  if (part.shard_total === 1) return undefined;
  const { project, sha, branch, environment, job, shard_total } = part;
  const alike = await db
    .selectFrom('runs')
    .selectAll()
    .where((eb) => eb.and({ project, sha, branch, environment, job, shard_total }))
    .execute();
  const [shard] = JSON.parse(part.shards);
  const distance = (run: RunRow) => Math.abs(run.started_at - part.started_at);
  return alike
    .filter((run) => !JSON.parse(run.shards).includes(shard) && (job !== '' || distance(run) < JOINS_WITHIN_MS))
    .sort((a, b) => distance(a) - distance(b))[0];
}

function joined(rest: RunRow, part: RunRow): RunRow {
  const both = (key: 'shards' | 'errors') => [...new Set([...JSON.parse(rest[key]), ...JSON.parse(part[key])])];
  return {
    ...rest,
    dirty: rest.dirty || part.dirty,
    ci_url: rest.ci_url ?? part.ci_url,
    started_at: Math.min(rest.started_at, part.started_at),
    ended_at: Math.max(rest.ended_at, part.ended_at),
    received_at: part.received_at,
    shards: JSON.stringify(both('shards')),
    errors: JSON.stringify(both('errors').slice(0, MOST_ERRORS)),
  };
}

async function registerSpecs(db: Database, project: number, judged: Judged[]) {
  const known = await specsOf(db, project).execute();
  const ids = new Map(known.map(({ file, id }) => [file, id]));
  const slugs = new Map(known.map(({ id, slug }) => [id, slug]));
  const others = slugsOfOthers([...known, ...judged].map(({ file }) => file));
  const changed = judged.flatMap(({ file, slug: own }) => {
    const slug = others.get(file) ?? own;
    const id = ids.get(file) ?? ids.size + 1;
    if (slugs.get(id) === slug) return [];
    ids.set(file, id);
    slugs.set(id, slug);
    return { project, id, file, slug };
  });
  await inBatches(changed, (batch) =>
    db
      .insertInto('specs')
      .values(batch)
      .onConflict((conflict) =>
        conflict.columns(['project', 'id']).doUpdateSet((eb) => ({ slug: eb.ref('excluded.slug') })),
      )
      .execute(),
  );
  return { ids, slugs };
}

function countsOf(results: Results): Run['counts'] {
  const all = [...results.values()];
  const counts = WORST_FIRST.map((state) => [state, all.filter((result) => result.state === state).length]);
  return Object.fromEntries(counts.filter(([, count]) => count !== 0));
}
