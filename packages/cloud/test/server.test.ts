import fs from 'node:fs';
import { join } from 'node:path';
import { gzipSync } from 'node:zlib';
import fc from 'fast-check';
import { chromium } from 'playwright-core';
import { afterAll, beforeAll, describe, expect, onTestFinished, test } from 'vitest';
import { findBrowser } from '../../../src/project/browser-path.ts';
import { skipsPostgres, startPostgres } from './helpers/postgres.ts';
import { at, LOST, MAP, MARKUP, only, realReports } from './helpers/reports.ts';
import { type Cloud, clientOf, createCloud, type Server } from './helpers/server.ts';

if (skipsPostgres) console.warn('PostgreSQL is not installed, so its tests are skipped. `npm run setup` installs it.');

const [{ red, green, firstShard, secondShard }, postgres, browser] = await Promise.all([
  realReports('red', 'green', 'firstShard', 'secondShard'),
  skipsPostgres ? undefined : startPostgres(),
  chromium.launch({ executablePath: findBrowser() }),
]);
afterAll(() => Promise.all([postgres?.stop(), browser?.close()]));

const statesOf = ({ specs }) => Object.fromEntries(specs.map(({ slug, state }) => [slug, state]));
const RED = { cart: 'passed', checkout: 'drift', orders: 'bug', search: 'flaky', totals: 'passed' };

describe.for(['SQLite', 'PostgreSQL'])('on %s', (kind) => {
  const it = test.skipIf(kind === 'PostgreSQL' && skipsPostgres);
  let cloud: Cloud, server: Server, twin: Server, database: { name: string; url: string } | undefined;
  beforeAll(async () => {
    if (kind === 'PostgreSQL' && skipsPostgres) return;
    database = kind === 'PostgreSQL' ? await postgres.createDatabase() : undefined;
    cloud = createCloud(database?.url);
    // Two instances meet an empty database at once.
    [server, twin] = await Promise.all([cloud.serve(), cloud.serve()]);
    return cloud.remove;
  });
  async function newProject() {
    const issued = await cloud.addProject();
    return { ...issued, ...clientOf(server.url, issued.token) };
  }

  it('gives each spec the shared verdict, and takes a report only once', async () => {
    expect(server.log()).toMatch(new RegExp(`^Listening on http://127.0.0.1:\\d+ with ${kind}`));
    const api = await newProject();
    const about = { environment: 'staging', ciUrl: 'https://ci.example/1' };
    expect(await api.push(red, about)).toMatchObject({ duplicate: false, opened: ['checkout'] });
    const run = await api.get('/runs/1');
    expect(run).toMatchObject({ ...about, status: 'failed', branch: 'main', commit: 'a'.repeat(40) });
    expect(statesOf(run)).toEqual(RED);
    const queue = await api.get('/heal-requests?status=open');
    expect(queue.requests).toMatchObject([{ slug: 'checkout', locator: LOST, step: 'Pay', environment: 'staging' }]);

    expect(await api.push(red, { ...about, commit: 'b'.repeat(40) })).toMatchObject({ duplicate: true, opened: [] });
    const bare = await api.request('/api/v1/runs?branch=main&environment=staging', {
      method: 'POST',
      body: JSON.stringify(red, null, 2),
    });
    expect(await bare.json()).toMatchObject({ duplicate: true });
    expect((await api.get('/runs?sha=aaaaaaa')).runs).toHaveLength(1);
    expect((await api.get('/runs?sha=bbbbbbb')).runs).toEqual([]);
    expect([await api.get('/runs/1'), await api.get('/heal-requests')]).toEqual([run, queue]);
  });

  it('joins the shards of one job, and of no other', async () => {
    const api = await newProject();
    expect((await api.push(at(1, only('orders', firstShard)), { job: 'other' })).run.status).toBe('pending');
    await Promise.all([
      api.push(secondShard, { job: '7' }),
      clientOf(twin.url, api.token).push(firstShard, { job: '7' }),
    ]);
    const run = await api.get('/runs/2');
    expect(run).toMatchObject({ shards: { received: 2, total: 2 }, counts: { passed: 2, drift: 1, bug: 1, flaky: 1 } });
    expect(statesOf(run)).toEqual(RED);

    expect((await api.push(firstShard, { job: '7' })).duplicate).toBe(true);
    expect((await api.push(at(2, firstShard), { job: '7' })).run).toMatchObject({ number: 3, shards: { received: 1 } });
    await api.push(at(3, firstShard));
    expect((await api.push(at(3, secondShard))).run).toMatchObject({ number: 4, shards: { received: 2 } });
  });

  it('closes a drift only by a later pass on its branch and in its environment', async () => {
    const api = await newProject();
    await api.push(at(10, red));
    await api.push(at(11, green), { branch: 'feature' });
    await api.push(at(12, green), { environment: 'staging' });
    await api.push(at(13, only('cart', green)));
    await api.push(at(9, green));
    expect(await api.queue()).toEqual(['checkout main default']);

    expect(await api.push(at(20, green), { commit: 'b'.repeat(40) })).toMatchObject({ closed: ['checkout'] });
    expect(await api.push(at(15, red))).toMatchObject({ opened: [] });
    expect(await api.queue()).toEqual([]);
    expect((await api.get('/heal-requests?status=closed')).requests).toMatchObject([{ closedBy: 6 }]);
    expect(await api.push(at(21, red))).toMatchObject({ opened: ['checkout'] });

    expect(await api.post('/heal-requests/dismiss', { slug: 'checkout', branch: 'other' })).toEqual({ dismissed: 0 });
    expect(await api.post('/heal-requests/dismiss', { slug: 'checkout' })).toEqual({ dismissed: 1 });
    await api.push(at(20.5, red));
    expect(await api.queue()).toEqual([]);
    expect(await api.push(at(22, red))).toMatchObject({ opened: ['checkout'] });
  });

  it('ends with the same queue in whatever order reports arrive', async () => {
    const api = await newProject();
    let round = 0;
    const histories = fc.uniqueArray(fc.record({ minute: fc.nat(20), drifts: fc.boolean() }), {
      selector: ({ minute }) => minute,
      minLength: 2,
      maxLength: 5,
    });
    const property = fc.asyncProperty(histories, async (runs) => {
      const branch = `order-${round++}`;
      for (const { minute, drifts } of runs)
        await api.push(at(minute, only('checkout', drifts ? red : green)), { branch });
      const last = runs.toSorted((a, b) => a.minute - b.minute).at(-1);
      const { requests } = await api.get(`/heal-requests?branch=${branch}`);
      expect(requests.map(({ run }) => run.startedAt)).toEqual(
        last.drifts ? [at(last.minute, red).stats.startTime] : [],
      );
    });
    await fc.assert(property, { seed: 8, numRuns: 15 });
  });

  it('keeps a drift open when only one shard of its file passes', async () => {
    const api = await newProject();
    await api.push(at(1, red));
    const part = (report, current) => ({
      ...at(2, only('checkout', report)),
      config: { ...report.config, shard: { current, total: 2 } },
    });
    await api.push(part(green, 1));
    await api.push(part(red, 2));
    expect((await api.get('/heal-requests')).requests).toMatchObject([
      { since: at(1, red).stats.startTime, run: { number: 2 } },
    ]);
  });

  it('passes a file with a skipped test, and keeps a drift open while the skipped test is the one that drifted', async () => {
    const api = await newProject();
    const whole = only('checkout', green);
    const [pays, skipped] = whole.suites[0].specs;
    const dodged = { ...skipped, title: pays.title };
    const other = { ...pays, title: 'pays in cash' };
    const report = (minute, specs, shard) => ({
      ...at(minute, whole),
      config: { ...whole.config, shard: shard && { current: shard, total: 2 } },
      suites: [{ ...whole.suites[0], specs }],
    });
    await api.push(at(1, red));
    expect((await api.push(report(2, [dodged]))).run.counts).toEqual({ skipped: 1 });
    expect((await api.push(report(3, [dodged, other]))).run.counts).toEqual({ passed: 1 });
    await api.push(report(4, [other], 1));
    await api.push(report(4, [dodged], 2));
    expect(await api.queue()).toEqual(['checkout main default']);

    await api.push(report(5, [pays], 1));
    await api.push(report(5, [skipped], 2));
    expect((await api.get('/runs/5')).specs).toMatchObject([{ state: 'passed', skipped: ['pays by wallet'] }]);
    expect(await api.queue()).toEqual([]);
  });

  it('takes a spec for the same wherever its checkout lies, and tells files of one name apart', async () => {
    const api = await newProject();
    await api.push(at(1, red));
    const suites = green.suites.map((suite) => ({ ...suite, file: suite.file.replace(/^.*\//, '') }));
    const config = { rootDir: 'D:\\a\\shop\\__vibe_tests__' };
    expect(await api.push({ ...at(2, green), config, suites })).toMatchObject({ closed: ['checkout'] });

    const twins = ['admin', 'shop'].map((folder) => ({
      ...only('checkout', red).suites[0],
      file: `${folder}/pay.spec.ts`,
    }));
    const { opened } = await api.push({ ...at(3, red), config: { rootDir: '/ci/e2e' }, suites: twins });
    expect(opened).toEqual(['admin/pay', 'shop/pay']);
  });

  it('tells of the latest run in each environment, and prefers those of the commit', async () => {
    const api = await newProject();
    const [a, b] = ['a'.repeat(40), 'b'.repeat(40)];
    await api.push(at(1, green), { environment: 'nightly', commit: b });
    await api.push(at(2, red));
    await api.push(at(3, green), { commit: b });
    const numbers = async (query) => (await api.get(`/context?${query}`)).runs.map(({ number }) => number);
    expect(await numbers('branch=main')).toEqual([3, 1]);
    expect(await numbers(`branch=main&commit=${a}`)).toEqual([2, 1]);
    expect(await numbers(`branch=new&commit=${a}`)).toEqual([2]);
    const [{ specs }] = (await api.get(`/context?commit=${a}`)).runs;
    expect(statesOf({ specs })).toEqual({ checkout: 'drift', orders: 'bug', search: 'flaky' });
  });

  it('finds flakiness in retries and in flips on one commit', async () => {
    const api = await newProject();
    await api.push(at(1, red));
    await api.push(at(2, green), { commit: 'b'.repeat(40) });
    await api.push(at(3, green), { environment: 'staging' });
    await api.push(at(4, green), { dirty: true });
    expect((await api.get('/flaky')).specs).toMatchObject([{ slug: 'search', retries: 1, flips: 0, runs: 4 }]);
    await api.push(at(5, only('orders', green)));
    expect((await api.get('/flaky')).specs).toMatchObject([
      { slug: 'search' },
      { slug: 'orders', retries: 0, flips: 1 },
    ]);
  });

  it('refuses a malformed or oversized report with the cause, and stores nothing', async () => {
    const api = await newProject();
    const push = (report, about) => JSON.stringify({ branch: 'main', ...about, report });
    const lastIsBad = structuredClone(red);
    lastIsBad.suites.at(-1).specs[0].tests[0].results[0].status = 'fine';
    const gzip = { 'content-encoding': 'gzip' };
    const refusals = [
      [push(red).slice(0, -20), 400, 'not a JSON object'],
      ['null', 400, 'not a JSON object'],
      [push({ ...red, suites: undefined }), 400, '"report.suites" is missing'],
      [push(lastIsBad), 400, 'report.suites[4].specs[0].tests[0].results[0].status'],
      [push(at(1e6, red)), 400, 'in the future'],
      [push(red, { branch: 'a\0b' }), 400, '"branch" must be one line'],
      [push(red, { ciUrl: 'javascript:alert(1)' }), 400, 'http or https'],
      [push(red, { version: 2 }), 400, 'update the older'],
      [`{"report":${'['.repeat(50_000)}${']'.repeat(50_000)}}`, 400, 'limit of 200 levels'],
      [gzipSync(Buffer.alloc(51 * 2 ** 20, ' ')), 413, 'limit of 50 MB', gzip],
      [push(red), 400, 'not valid gzip', gzip],
    ];
    for (const [body, status, cause, headers] of refusals) {
      const response = await api.request('/api/v1/runs', { method: 'POST', body, headers });
      expect([response.status, (await response.json()).error]).toEqual([status, expect.stringContaining(cause)]);
    }
    expect(await api.get('/context')).toMatchObject({ runs: [], queue: { total: 0 } });

    const awkward = JSON.parse(
      JSON.stringify(red).replaceAll('Timeout', "'); drop table runs; -- \\u0000\\ud800 Timeout"),
    );
    await api.push(awkward, { branch: "it's; 100%_日本" });
    expect(await api.queue()).toEqual(["checkout it's; 100%_日本 default"]);
  });

  it('lets a token reach its own project, in its scope, until it is revoked', async () => {
    const [own, other] = await Promise.all([newProject(), newProject()]);
    await own.push(red, { map: MAP, branch: 'secret-plan' });
    const paths = [
      '/',
      '/runs/1',
      '/nothing',
      ...['context', 'runs', 'runs/1', 'heal-requests?status=all', 'flaky'].map((path) => `/api/v1/${path}`),
    ];
    const pusher = await cloud.admin('token', 'add', own.project, '--push-only', '--name', 'CI');
    const pushOnly = clientOf(server.url, pusher.token);
    for (const path of paths) {
      expect([path, (await fetch(server.url + path)).status]).toEqual([path, 401]);
      expect([path, (await pushOnly.request(path)).status]).toEqual([path, 403]);
      expect(await (await other.request(path)).text()).not.toMatch(/checkout\.spec|secret-plan|Coupons/);
    }
    expect(await other.post('/heal-requests/dismiss', { slug: 'checkout' })).toEqual({ dismissed: 0 });
    expect((await other.push(red, { branch: 'secret-plan' })).duplicate).toBe(false);
    for (const [path, status] of [
      ['/api/v1/me', 401],
      ['/health', 200],
      ['/login', 200],
    ])
      expect((await fetch(server.url + path)).status).toBe(status);

    expect((await pushOnly.push(green)).run.number).toBe(2);
    await cloud.admin('token', 'revoke', pusher.id);
    await expect(pushOnly.get('/me')).rejects.toThrow('401');
    const listed = await cloud.admin('token', 'list', own.project);
    expect(listed.tokens).toMatchObject([
      { scope: 'full' },
      { name: 'CI', scope: 'push', revokedAt: expect.any(String) },
    ]);
    const stored = database
      ? (await postgres.psql(database.name, 'table tokens')).stdout
      : fs
          .readdirSync(cloud.data)
          .map((file) => fs.readFileSync(join(cloud.data, file), 'latin1'))
          .join();
    expect(stored).toContain(own.id);
    expect(stored + JSON.stringify(listed)).not.toContain(own.token.slice(-64));

    await expect(cloud.admin('project', 'remove', other.project)).rejects.toThrow('--yes');
    await cloud.admin('project', 'remove', other.project, '--yes');
    await expect(other.get('/me')).rejects.toThrow('401');
    expect(await own.queue()).toEqual(['checkout secret-plan default']);
  });

  it('loses none of 20 pushes at once through two instances, one of which is then killed', async () => {
    const api = await newProject();
    const doomed = await cloud.serve('--pushes-per-minute', '20');
    const clients = [api, clientOf(doomed.url, api.token)];
    const minutes = Array.from({ length: 20 }, (_, index) => index);
    const receipts = await Promise.all(
      minutes.flatMap((minute) => clients.map((client) => client.push(at(minute, minute % 2 ? red : green)))),
    );
    const limited = await clients[1].request('/api/v1/runs', { method: 'POST', body: '{}' });
    await doomed.stop('SIGKILL');
    expect([limited.status, limited.headers.has('retry-after')]).toEqual([429, true]);
    expect(receipts.filter(({ duplicate }) => !duplicate)).toHaveLength(20);
    expect((await api.get('/runs')).runs.map(({ status }) => status)).toEqual(
      minutes.map((minute) => (minute % 2 ? 'passed' : 'failed')),
    );
    expect(await api.queue()).toEqual(['checkout main default']);
  });

  it('keeps an acknowledged report when its only server is killed, and prunes what is old', async () => {
    const alone = createCloud(database && (await postgres.createDatabase()).url);
    onTestFinished(alone.remove);
    const { token } = await alone.addProject();
    const first = await alone.serve();
    for (const report of [at(-9000, green), at(-8000, red)]) await clientOf(first.url, token).push(report);
    await first.stop('SIGKILL');
    const second = await alone.serve();
    const api = clientOf(second.url, token);
    expect(statesOf(await api.get('/runs/2'))).toEqual(RED);
    expect(await alone.admin('prune', '--days', '3')).toEqual({ deleted: 1 });
    expect(await api.queue()).toEqual(['checkout main default']);
    expect(await second.stop('SIGTERM')).toEqual([0, null]);
  });

  it('shows the dashboard after a sign-in, with report text as text', async () => {
    const api = await newProject();
    const page = await browser.newPage();
    onTestFinished(() => page.close());
    const refused = [];
    page.on('console', (message) => message.text().includes('Content Security Policy') && refused.push(message.text()));
    const signIn = async (token) => {
      await page.getByLabel('Project token').fill(token);
      await page.getByRole('button', { name: 'Sign in' }).click();
    };
    const textOf = (name) => page.getByRole('region', { name }).innerText();
    const response = await page.goto(server.url);
    expect(response.headers()['content-security-policy']).toMatch(/^default-src 'none'; style-src 'sha256-[^']+';/);
    expect(response.headers()['cache-control']).toBe('no-store');
    await signIn('wrong');
    expect(await page.getByRole('alert').innerText()).toContain('wrong');
    await signIn(api.token);
    await page.getByText(`hover cloud login ${server.url}`).waitFor();
    expect(await page.context().cookies()).toMatchObject([
      { httpOnly: true, value: expect.not.stringContaining('hwc_') },
    ]);

    await api.push(at(2, red), { map: MAP, environment: MARKUP });
    await api.push(at(1, green), { map: '## Stale\n- [ ] Stale', commit: 'b', environment: MARKUP });
    await page.reload();
    const nodes = await page
      .locator('#map .node')
      .evaluateAll((all) =>
        all.map((node) => [
          node.lastChild.textContent,
          node.classList[1],
          getComputedStyle(node.querySelector('rect')).stroke,
        ]),
      );
    expect(Object.fromEntries(nodes)).toEqual({
      Cart: 'passed',
      Checkout: 'drift',
      Coupons: 'pending',
      Orders: 'bug',
      Search: 'flaky',
      Returns: 'open',
    });
    expect(new Set(nodes.map(([, , colour]) => colour)).size).toBe(6);
    expect(await page.locator('#map .link').textContent()).toBe('Checkout depends-on Cart');
    for (const text of [LOST, MARKUP, '/mcp__hover__heal checkout'])
      expect(await textOf('Drift queue')).toContain(text);
    expect(await textOf('Flakiest specs')).toMatch(/search\s+1 of 2 runs/);
    await page.getByRole('link', { name: 'Bug in run 1' }).click();
    expect(await textOf('Not passed')).toContain('<img src=x onerror=');
    expect(await page.locator('img, script').count()).toBe(0);

    await page.goBack();
    const forged = await page.request.post(`${server.url}/dismiss`, {
      form: { slug: 'checkout' },
      headers: { origin: 'https://elsewhere.example' },
    });
    expect(forged.status()).toBe(403);
    await page.getByRole('button', { name: /^Dismiss checkout/ }).click();
    await page.getByText('Nothing to heal').waitFor();
    await cloud.admin('token', 'revoke', api.token);
    expect((await page.reload()).status()).toBe(401);
    expect(refused).toEqual([]);
  });

  if (kind === 'PostgreSQL') {
    it('outlives the loss of its database connections', async () => {
      const api = await newProject();
      await api.push(at(1, green));
      await postgres.psql(
        'postgres',
        `select pg_terminate_backend(pid) from pg_stat_activity where datname = '${database.name}'`,
      );
      await expect.poll(() => api.push(red).then(api.queue)).toEqual(['checkout main default']);
    });
  }
});
