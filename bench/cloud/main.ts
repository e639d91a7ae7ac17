// Times every route of the team server over HTTP, and the commands that call it, on each database and at two sizes.
import { gzipSync } from 'node:zlib';
import { skipsPostgres, startPostgres } from '../../packages/cloud/test/helpers/postgres.ts';
import { clientOf, createCloud } from '../../packages/cloud/test/helpers/server.ts';
import { describeMachine, median, whole } from '../report.ts';
import { timeCommands } from './commands.ts';
import { pushOf } from './history.ts';

const SIZES = [
  { runs: 100, specs: 50 },
  { runs: 1000, specs: 500 },
];
const [SAMPLES, AT_ONCE] = [40, 20];
const TARGETS: Record<string, number> = { '`POST /api/v1/runs`': 200, '`GET /api/v1/context`': 20, '`GET /`': 300 };

const heads: string[] = [];
const rows = new Map<string, string[]>();

async function time(label: string, work: (sample: number) => Promise<unknown>, samples = SAMPLES): Promise<void> {
  const times: number[] = [];
  for (let sample = 0; sample < samples; sample++) {
    const started = performance.now();
    await work(sample);
    times.push(performance.now() - started);
  }
  if (median(times) > (TARGETS[label] ?? Number.POSITIVE_INFINITY)) process.exitCode = 1;
  rows.set(label, [...(rows.get(label) ?? []), whole(median(times))]);
}

async function measure({ runs, specs }: (typeof SIZES)[number], databaseUrl?: string) {
  const firstRunAt = Date.now() - (runs + 100) * 600_000;
  const bodyOf = (run: number) => gzipSync(JSON.stringify(pushOf(run, specs, firstRunAt)), { level: 1 });
  const cloud = createCloud(databaseUrl);
  try {
    const { token } = await cloud.addProject('acme/shop');
    const { url } = await cloud.serve();
    const api = clientOf(url, token);
    async function fetched(path: string, init?: RequestInit) {
      const response = await api.request(path, init);
      const text = await response.text();
      if (response.status >= 400) throw new Error(`${path} answered ${response.status}: ${text}`);
    }
    const push = (body?: Buffer) =>
      fetched('/api/v1/runs', { method: 'POST', body: body as BodyInit, headers: { 'content-encoding': 'gzip' } });
    for (let run = 0; run < runs; run++) await push(bodyOf(run));

    const bodies = Array.from({ length: SAMPLES + AT_ONCE }, (_, index) => bodyOf(runs + index));
    const latest = pushOf(runs + SAMPLES - 1, specs, firstRunAt);
    await time('`POST /api/v1/runs`', (sample) => push(bodies[sample]));
    const reads = [`context?branch=main&commit=${latest.commit}`, 'me', 'runs', 'runs/50', 'heal-requests', 'flaky'];
    for (const path of [...reads.map((read) => `/api/v1/${read}`), '/', '/runs/50', '/login', '/health'])
      await time(`\`GET ${path.replace(/\?.*/, '')}\``, () => fetched(path));

    await Promise.all(bodies.slice(SAMPLES).map(push));
    for (let index = 1; index <= AT_ONCE; index++)
      if ((await api.get(`/runs/${runs + SAMPLES + index}`)).specs.length !== specs)
        throw new Error(`Of ${AT_ONCE} pushes at once, one was not kept whole.`);

    const post = (path: string, form: Record<string, string>) =>
      fetched(path, { method: 'POST', body: new URLSearchParams(form) });
    await time('`POST /login`', () => post('/login', { token }));
    await time('`POST /logout`', () => post('/logout', {}));
    // Every ten runs, other specs drift.
    let run = runs + SAMPLES + AT_ONCE;
    async function driftedSlug() {
      run += 10;
      await push(bodyOf(run));
      return (await api.queue())[0]?.split(' ')[0] ?? '';
    }
    for (const [path, dismiss] of Object.entries({
      '/api/v1/heal-requests/dismiss': (slug: string) => api.post('/heal-requests/dismiss', { slug }),
      '/dismiss': (slug: string) => post('/dismiss', { slug }),
    })) {
      const slug = await driftedSlug();
      await time(`\`POST ${path}\``, () => dismiss(slug), 1);
    }
    await timeCommands({ url, token, driftedSlug, report: latest.report }, time);
  } finally {
    await cloud.remove();
  }
}

const postgres = skipsPostgres ? undefined : await startPostgres();
try {
  for (const database of postgres ? ['SQLite', 'PostgreSQL'] : ['SQLite'])
    for (const size of SIZES) {
      heads.push(`${database}, ${size.specs} specs`);
      await measure(size, database === 'SQLite' ? undefined : (await postgres?.createDatabase())?.url);
    }
} finally {
  await postgres?.stop();
}
const lines = [...rows].map(([label, figures]) => [label, `${TARGETS[label] ?? ''}`, ...figures]);
for (const cells of [['Median, in ms', 'Target', ...heads], ['---', '---:', ...heads.map(() => '---:')], ...lines])
  console.log(`| ${cells.join(' | ')} |`);
if (!postgres) console.log('PostgreSQL is not installed, so it was not measured.');
console.log(`\n${await describeMachine()}.`);
