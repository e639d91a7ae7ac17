// Times the team server over HTTP, on each database, with 1,000 runs of 500 specs stored.
import { cpus, loadavg } from 'node:os';
import { gzipSync } from 'node:zlib';
import { skipsPostgres, startPostgres } from '../../packages/cloud/test/helpers/postgres.ts';
import { clientOf, createCloud } from '../../packages/cloud/test/helpers/server.ts';
import { pushOf } from './history.ts';

const [RUNS, SPECS, SAMPLES, AT_ONCE] = [1000, 500, 40, 20];
const FIRST_RUN_AT = Date.now() - (RUNS + SAMPLES + AT_ONCE) * 600_000;

const bodyOf = (run: number) => gzipSync(JSON.stringify(pushOf(run, SPECS, FIRST_RUN_AT)), { level: 1 });

/** Gives the median and the 95th percentile, and notes a median over its target. */
async function timed(targetMs: number, work: (sample: number) => Promise<unknown>): Promise<string> {
  const times: number[] = [];
  for (let sample = 0; sample < SAMPLES; sample++) {
    const started = performance.now();
    await work(sample);
    times.push(performance.now() - started);
  }
  times.sort((a, b) => a - b);
  const [median = 0, slow = 0] = [0.5, 0.95].map((share) => times[Math.ceil(share * SAMPLES) - 1]);
  if (median > targetMs) process.exitCode = 1;
  return `${median.toFixed(1)} (${slow.toFixed(1)})${median > targetMs ? `, over ${targetMs}` : ''}`;
}

async function measure(databaseUrl?: string) {
  const cloud = createCloud(databaseUrl);
  try {
    const { token } = await cloud.addProject('acme/shop');
    const api = clientOf((await cloud.serve()).url, token);
    async function fetched(path: string, init?: RequestInit) {
      const response = await api.request(path, init);
      const text = await response.text();
      if (!response.ok) throw new Error(`${path} answered ${response.status}: ${text}`);
    }
    const push = (body?: Buffer) =>
      fetched('/api/v1/runs', { method: 'POST', body: body as BodyInit, headers: { 'content-encoding': 'gzip' } });
    for (let run = 0; run < RUNS; run++) await push(bodyOf(run));

    const bodies = Array.from({ length: SAMPLES + AT_ONCE }, (_, index) => bodyOf(RUNS + index));
    const { commit } = pushOf(RUNS + SAMPLES - 1, 1, FIRST_RUN_AT);
    const figures = {
      'health check, ms': await timed(20, () => fetched('/health')),
      'ingest, ms': await timed(200, (sample) => push(bodies[sample])),
      "hook's query, ms": await timed(20, () => fetched(`/api/v1/context?branch=main&commit=${commit}`)),
      'dashboard, ms': await timed(300, () => fetched('/')),
      "run's page, ms": await timed(300, () => fetched(`/runs/${RUNS}`)),
    };
    await Promise.all(bodies.slice(SAMPLES).map(push));
    let whole = 0;
    for (let index = 1; index <= AT_ONCE; index++) {
      if ((await api.get(`/runs/${RUNS + SAMPLES + index}`)).specs.length === SPECS) whole++;
    }
    if (whole < AT_ONCE) process.exitCode = 1;
    return { ...figures, 'kept at once': `${whole} of ${AT_ONCE}`, load: loadavg()[0]?.toFixed(1) };
  } finally {
    await cloud.remove();
  }
}

console.log(
  `Median (95th percentile) of ${SAMPLES}. ${cpus().length} × ${cpus()[0]?.model}, Node ${process.versions.node}`,
);
console.table({ SQLite: await measure() });
if (skipsPostgres) console.log('PostgreSQL is not installed, so it was not measured.');
else {
  const postgres = await startPostgres();
  try {
    console.table({ PostgreSQL: await measure((await postgres.createDatabase()).url) });
  } finally {
    await postgres.stop();
  }
}
