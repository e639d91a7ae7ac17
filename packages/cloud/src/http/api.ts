import { Hono } from 'hono';
import { type Cause, type Context, LIMITS, type Me, readPush } from 'hoverweave/cloud';
import type { Database } from '../store/database.ts';
import { dismiss, readQueue } from '../store/drift.ts';
import { readFlaky } from '../store/flaky.ts';
import { ingest } from '../store/ingest.ts';
import { withSpecs } from '../store/results.ts';
import { listRuns, readRun, runsFor } from '../store/runs.ts';
import type { Access } from '../store/tokens.ts';
import { rateLimit } from './rate-limit.ts';
import {
  accessByHeader,
  filterIn,
  mustRead,
  nameIn,
  numberIn,
  readJsonObject,
  refuse,
  type Signed,
} from './request.ts';

const STATUSES = ['open', 'closed', 'dismissed'] as const;
const MOST_SPECS_IN_CONTEXT = 200;

const meOf = ({ project, token }: Access): Me => ({ project: project.name, token });
const withoutMessage = <Item extends Cause>(item: Item): Item => ({ ...item, message: undefined, skipped: undefined });

/** No route takes a project: it is always the token's. */
export function api(db: Database, pushesPerMinute: number): Hono<Signed> {
  const app = new Hono<Signed>();
  app.use(async (c, next) => {
    const access = await accessByHeader(db, c);
    if (!access) {
      c.header('www-authenticate', 'Bearer');
      refuse(401, 'This needs a valid token, as "Authorization: Bearer <token>".');
    }
    c.set('project', access.project);
    c.set('token', access.token);
    await next();
  });

  app.get('/me', (c) => c.json(meOf(c.var)));

  app.post('/runs', rateLimit(pushesPerMinute), async (c) => {
    const body = await readJsonObject(c, LIMITS.reportMegabytes * 2 ** 20);
    const push = readPush('report' in body ? body : { ...c.req.query(), report: body });
    const receipt = await ingest(db, c.var.project, push);
    // Which entries it closed would tell a push-only token what the queue held.
    return c.json(c.var.token.scope === 'push' ? { ...receipt, closed: [] } : receipt, receipt.duplicate ? 200 : 201);
  });

  // The routes above are all that a push-only token reaches.
  app.use((c, next) => {
    mustRead(c.var);
    return next();
  });

  app.get('/context', async (c) => {
    const { id } = c.var.project;
    const [branch, commit] = ['branch', 'commit'].map((key) => nameIn(c.req.query(), key));
    const [queue, runs] = await Promise.all([
      readQueue(db, id, { status: 'open', first: branch }),
      runsFor(db, id, { branch, commit }).then((found) =>
        Promise.all(found.map((run) => withSpecs(db, id, run, 'not passed'))),
      ),
    ]);
    return c.json({
      ...meOf(c.var),
      queue: { ...queue, requests: queue.requests.map(withoutMessage) },
      runs: runs.map((run) => ({ ...run, specs: run.specs.slice(0, MOST_SPECS_IN_CONTEXT).map(withoutMessage) })),
    } satisfies Context);
  });

  app.get('/runs', async (c) => {
    const filter = { ...filterIn(c.req.query()), sha: nameIn(c.req.query(), 'sha')?.toLowerCase() };
    return c.json({
      runs: await listRuns(db, c.var.project.id, filter, numberIn(c, 'limit', 50, 1000), numberIn(c, 'offset', 0)),
    });
  });

  app.get('/runs/:number', async (c) => {
    return c.json(
      (await readRun(db, c.var.project.id, numberIn(c, 'number', 0))) ?? refuse(404, 'This project has no such run.'),
    );
  });

  app.get('/heal-requests', async (c) => {
    const asked = c.req.query('status') ?? 'open';
    const status = STATUSES.find((each) => each === asked);
    if (!status && asked !== 'all') refuse(400, `"status" must be ${STATUSES.join(', ')} or all.`);
    return c.json(await readQueue(db, c.var.project.id, { ...filterIn(c.req.query()), status }));
  });

  app.post('/heal-requests/dismiss', async (c) => {
    const body = await readJsonObject(c, 8192);
    const slug = nameIn(body, 'slug') ?? refuse(400, '"slug" is missing.');
    return c.json({ dismissed: await dismiss(db, c.var.project.id, slug, filterIn(body)) });
  });

  app.get('/flaky', async (c) => c.json({ specs: await readFlaky(db, c.var.project.id, filterIn(c.req.query())) }));

  app.all('*', () => refuse(404, 'There is no such route. Client and server may be of different versions.'));
  return app;
}
