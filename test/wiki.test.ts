import { symlinkSync } from 'node:fs';
import { describe, expect, test } from 'vitest';
import { logEntry } from '../src/wiki/log.ts';
import { readOverview } from '../src/wiki/overview.ts';
import { recordResults } from '../src/wiki/record.ts';
import { connect } from './helpers/mcp.ts';
import { hover, mustRun, run } from './helpers/processes.ts';
import { createProject, repoRoot } from './helpers/project.ts';
import { quickSpec, specFiles, startApp, verify } from './helpers/verify.ts';

const MAP = '.hover/hover-map.md';
const criterion = (title) => `await test.step('Criterion ${title}', async () => { expect(baseURL).toContain('//'); });`;
const states = ({ root }) => Object.fromEntries(readOverview(root).specs.map(({ slug, state }) => [slug, state]));
const opened = ({ root }) => ({ root, config: {} });
const result = (slug, status, kind) => ({
  file: `__vibe_tests__/${slug}.spec.ts`,
  status,
  verdict: kind && { kind, reason: `Reason: ${kind}.` },
});

describe('a wiki that Hover wrote', () => {
  const report = (statuses) =>
    JSON.stringify({
      suites: Object.entries(statuses).map(([file, status]) => ({ file, specs: [{ tests: [{ status }] }] })),
    });
  const files = {
    [MAP]: `# Business map — shop
## Cart
- [x] Checkout — /cart — checkout.spec.ts
  Note: acceptance = it is paid
- [x] Search — /search — search.spec.ts
- [x] Filter — filter.spec.ts
- [x] Wishlist — /wish — wishlist.spec.ts
- [ ] Coupons — /coupons
  Note: acceptance = first; second
## Relationships
- Coupons depends-on Checkout
`,
    ...specFiles({ checkout: quickSpec(), search: quickSpec(), filter: quickSpec() }, '__vibe_tests__/e2e'),
    ...specFiles({ 'cart.api-test': quickSpec(), stray: quickSpec() }, '__vibe_tests__/api'),
    '.hover/runs/2026-06-02T10-00-00.json': report({
      'e2e/checkout.spec.ts': 'expected',
      'e2e/search.spec.ts': 'unexpected',
    }),
    '.hover/runs/2026-06-01T10-00-00.json': report({ 'e2e/checkout.spec.ts': 'unexpected', 'filter.spec.ts': 'flaky' }),
    '.hover/memory/no-stacking.md':
      '---\nname: no-stacking\ndescription: Coupons: one each\ntype: validation\nline: Coupons\n---\n\nA second code replaces the first.\n',
    '.hover/environments.json': JSON.stringify({
      environments: [
        {
          id: 'qa',
          name: 'QA',
          url: 'https://qa.example.com',
          accounts: [{ label: 'Shop admin', username: 'a@example.com' }],
        },
      ],
    }),
    '.hover/active.json': '{ "id": "qa", "name": "QA", "url": "https://qa.example.com" }',
    '.hover/.env': 'HOVER_SHOP_ADMIN_PASS=tr0ub4dor-sample\n',
  };

  test('is linted and shown by the command line', async () => {
    const project = createProject(files);
    const lint = await run(project.root, hover('lint', '--json'));
    expect(lint.code).toBe(1);
    expect(JSON.parse(lint.stdout).findings.map(({ severity, kind, spec }) => `${severity} ${kind} ${spec}`)).toEqual([
      'error deleted-spec wishlist.spec.ts',
      'warn regressed-coverage search.spec.ts',
      'warn regressed-coverage filter.spec.ts',
      'info unbound-guard checkout.spec.ts',
      'info orphan-spec stray.spec.ts',
    ]);
    const status = await mustRun(project.root, hover('status'), { env: { NO_COLOR: '1', FORCE_COLOR: '0' } });
    expect(status).toContain('QA · https://qa.example.com');
    expect(status).toContain('1 of 5 lines covered, 3 broken, 1 pending guard');
    expect(status).toMatch(/✗ Search +\/search +search +failed/);
    expect(status).toMatch(/◐ Coupons +\/coupons\n +○ 1\. first\n +○ 2\. second\n +\/mcp__hover__build Coupons/);
    expect(JSON.parse(await mustRun(project.root, hover('status', '--json')))).toMatchObject({
      version: 1,
      counts: { lines: 5, covered: 1, broken: 3, pending: 1, open: 0 },
    });

    await recordResults(opened(project), [{ file: '__vibe_tests__/e2e/search.spec.ts', status: 'passed' }]);
    expect(states(project)).toMatchObject({ checkout: 'passed', search: 'passed', filter: 'flaky' });
  });

  test('is read by the tools, which name secrets and do not show them', async () => {
    const { ok } = await connect(createProject(files).root, { HOVER_TARGET: '' });
    expect(await ok('recall_business_knowledge', { query: 'coupons' })).toBe(
      [
        'Lines:\n[pending] Cart > Coupons — /coupons\n  criterion 1: first\n  criterion 2: second',
        'Relationships:\nCoupons depends-on Checkout',
        'Rules:\n- (validation, Coupons) Coupons: one each: A second code replaces the first.',
      ].join('\n'),
    );
    const context = await ok('cloud_context');
    expect(context).toContain('Environment QA: https://qa.example.com (active, no replay)');
    expect(context).toContain('{{env:HOVER_SHOP_ADMIN_USER}} (not set), {{env:HOVER_SHOP_ADMIN_PASS}}');
    expect(context).toContain('Last run red: search');
    expect(context).not.toContain('tr0ub4dor');
  });
});

test('each file that cannot be read is named, hides nothing else, and is not overwritten', async () => {
  const broken = {
    [MAP]: Buffer.from('\ufeff- [ ] A\n', 'utf16le'),
    '.hover/results.json': '{ "version": 2 }',
    '.hover/runs/a.json': '[1]',
    '.hover/active.json': '{ "url": ',
    '.hover/environments.json': '{ "environments": [{ "url": "ftp://a" }] }',
    '.hover/memory/rule.md': '---\nname: rule\n---\n<<<<<<< HEAD\na\n=======\nb\n>>>>>>> topic\n',
  };
  const project = createProject({ ...broken, ...specFiles({ a: quickSpec() }) });
  const { code, stdout } = await run(project.root, hover('lint', '--json'));
  expect(code).toBe(1);
  expect(
    JSON.parse(stdout)
      .unreadable.map(({ file }) => file)
      .sort(),
  ).toEqual(Object.keys(broken).sort());

  const { fails } = await connect(project.root);
  expect(await fails('declare_guard', { area: 'A', line: 'B', criteria: ['c'] })).toContain('Save it as UTF-8');
  expect(await fails('record_fact', { title: 'Rule', rule: 'c' })).toContain('merge conflict on line 4');
  expect(await recordResults(opened(project), [result('a', 'passed')])).toEqual([expect.stringContaining('newer')]);
  for (const [file, content] of Object.entries(broken)) expect(project.read(file)).toBe(content.toString());
});

test('rules are kept without secrets, replaced by title, and found by their words in any script', async () => {
  const index = '# Ours\r\n\r\n* [other](other.md) — kept\r\n\r\nA closing remark.\r\n';
  const project = createProject({ '.hover/.env': 'KEY=tr0ub4dor-sample\n', '.hover/memory/MEMORY.md': index });
  const { ok } = await connect(project.root);
  await ok('record_fact', { title: 'Refunds: who', rule: 'Anyone, with tr0ub4dor-sample.', type: 'access-policy' });
  expect(await ok('record_fact', { title: 'Refunds: who', rule: 'Only a manager may refund.' })).toContain(
    'It replaces: Anyone, with {{env:KEY}}.',
  );
  expect(project.read('.hover/memory/refunds-who.md')).toBe(
    '---\nname: refunds-who\ndescription: "Refunds: who"\ntype: access-policy\n---\n\nOnly a manager may refund.\n',
  );
  expect(project.read('.hover/memory/MEMORY.md')).toBe(
    index.replace('kept\r\n', 'kept\r\n* [refunds-who](refunds-who.md) — Refunds: who\r\n'),
  );
  await ok('record_fact', { title: '配送', rule: '五千円以上の注文は送料が無料です。' });
  await ok('record_fact', { title: 'Memory', rule: 'Le café est offert.' });
  expect(project.has('.hover/memory/memory.md')).toBe(false);

  const found = async (query) => (await ok('recall_business_knowledge', { query })).match(/^- \(.*?\) [^:]+/gm);
  expect(await found('can managers get orders refunded?')).toEqual(['- (access-policy) Refunds']);
  expect(await found('送料')).toEqual(['- (business-rule) 配送']);
  expect(await found('CAFE')).toEqual(['- (business-rule) Memory']);
  expect(await found('invoices')).toBeNull();
  expect(await found(undefined)).toHaveLength(3);
});

test('writers in three processes lose nothing', async () => {
  const slugs = ['a', 'b', 'c', 'd', 'e', 'f'];
  const project = createProject(specFiles(Object.fromEntries(slugs.map((slug) => [slug, quickSpec()]))));
  const servers = await Promise.all([connect(project.root), connect(project.root)]);
  await Promise.all(
    slugs.flatMap((slug) => [
      ...servers.map(({ ok }, at) =>
        ok('declare_guard', { area: 'Shared', line: `${slug}${at}`, criteria: ['c'], rules: [`Rule ${slug}${at}`] }),
      ),
      recordResults(opened(project), [result(slug, 'passed')]),
      logEntry(opened(project), 'heal', `${slug}\nhealed`),
    ]),
  );
  const names = slugs.flatMap((slug) => [`${slug}0`, `${slug}1`]);
  expect(
    readOverview(project.root)
      .lines.map(({ name }) => name)
      .sort(),
  ).toEqual(names);
  expect(project.read('.hover/memory/MEMORY.md').match(/^- /gm)).toHaveLength(12);
  expect(project.read('.hover/log.md')).toMatch(/^# Hover log\n\n(- \S+ · (guard · .*|heal · \w healed)\n){18}$/);
  expect(Object.values(states(project))).toEqual(slugs.map(() => 'passed'));
});

describe('results', () => {
  test('a failure outlasts a run that was blocked or that left tests out, and an edit is seen at once', async () => {
    const twoTests = `${quickSpec()}test('second', () => {});`;
    const project = createProject(specFiles({ moved: quickSpec(), fine: quickSpec(), two: twoTests }));
    const record = (results, facts) => recordResults(opened(project), results, facts);
    await record([result('moved', 'failed', 'drift'), result('fine', 'passed'), result('two', 'failed', 'bug')]);
    await record([result('moved', 'failed', 'blocked'), result('fine', 'failed', 'blocked')]);
    expect(states(project)).toEqual({ moved: 'drifted', fine: 'blocked', two: 'red' });
    await record([result('moved', 'passed'), result('two', 'passed')], { filtered: true });
    expect(states(project)).toEqual({ moved: 'passed', fine: 'blocked', two: 'red' });
    project.write('__vibe_tests__/moved.spec.ts', quickSpec('', 'test.skip'));
    expect(readOverview(project.root).findings[0]).toMatchObject({ kind: 'skipped-spec', spec: 'moved.spec.ts' });
  });

  const guarded = (folder) => ({
    [MAP]:
      '## A\n- [ ] Both — one.spec.ts — two.spec.ts\n  Note: acceptance = first; second\n- [ ] Mine — one.spec.ts\n',
    ...specFiles(
      {
        one: quickSpec(criterion('1: first')),
        two: quickSpec(`${criterion('2: second')} expect(process.env.BUG).toBeFalsy();`),
      },
      folder,
    ),
  });

  test('hover verify updates only the specs that it ran, and ticks a guard once all of it passes', async () => {
    const { url } = await startApp();
    const project = createProject(guarded());
    await verify(project.root, ['--target', url], { BUG: '1' });
    expect(states(project)).toEqual({ one: 'passed', two: 'red' });
    expect(project.read(MAP)).toBe(guarded()[MAP]);
    expect((await verify(project.root, ['two', '--target', url])).stdout).toContain('"Both" is now covered');
    expect(states(project)).toEqual({ one: 'passed', two: 'passed' });
    expect(project.read(MAP)).toBe(guarded()[MAP].replace('[ ] Both', '[x] Both'));
  });

  test('so does plain Playwright with the reporter, in a testDir of its own', async () => {
    const project = createProject({
      ...guarded('tests/e2e/__vibe_tests__'),
      '.hover/specs/two.json': '{ "version": 1, "name": "two", "proven": false }',
      'playwright.config.ts': `export default { testDir: 'tests/e2e', use: { baseURL: 'http://localhost' },
        reporter: [['line'], ['hoverweave/reporter']] };`,
    });
    symlinkSync(repoRoot, project.path('node_modules/hoverweave'), 'junction');
    const playwright = (args, env) =>
      run(project.root, [process.execPath, 'node_modules/@playwright/test/cli.js', 'test', ...args], { env });
    await playwright(['--list']);
    expect(states(project)).toEqual({ one: 'unrun', two: 'unproven' });
    expect((await playwright([], { BUG: '1' })).code).toBe(1);
    expect(states(project)).toEqual({ one: 'passed', two: 'red' });
    expect(await playwright(['two'])).toMatchObject({ code: 0, stderr: expect.stringContaining('is now covered') });
    expect(project.read(MAP)).toContain('[x] Both');
    expect(JSON.parse(project.read('.hover/specs/two.json')).proven).toBe(true);
  });
});

test('hover env adds, changes, chooses and lists, and keeps what people wrote', async () => {
  const file = '.hover/environments.json';
  const local =
    '\ufeff{\r\n  // ours\r\n  "environments": [\r\n    { "id": "local", "url": "localhost:3000", "resetRecipe": { "tier": 1 } }';
  const project = createProject({
    [file]: `${local}\r\n  ]\r\n}\r\n`,
    '.hover/.env': 'HOVER_ADMIN_PASS=tr0ub4dor-sample\n',
  });
  const env = (...args) => mustRun(project.root, hover('env', ...args));
  const refusal = async (...args) => (await run(project.root, hover('env', ...args))).stderr;

  const added = await env(
    'add',
    'Staging',
    'https://a.example.com',
    '--account',
    'admin=a@example.com',
    '--allow-replay',
    '--use',
  );
  expect(added).toMatch(/ignores:\n {2}HOVER_ADMIN_USER=a@example.com\n$/);
  expect(await env('list')).toMatch(
    /● Staging +https:\/\/a.example.com +replay allowed\n +admin +a@example.com +set HOVER_ADMIN_USER/,
  );

  await env('add', 'staging', 'https://b.example.com', '--account', 'Admin=b@example.com', '--account', 'buyer');
  expect(project.read(file).startsWith(local)).toBe(true);
  expect(readOverview(project.root).environment).toMatchObject({ name: 'Staging', url: 'https://b.example.com' });
  expect(JSON.parse(await env('list', '--json')).environments[1]).toMatchObject({
    active: true,
    allowReplay: false,
    accounts: [{ label: 'admin', email: 'b@example.com' }, { label: 'buyer' }],
  });

  const before = project.read(file);
  expect(await refusal('use', 'stagin')).toContain('Did you mean "Staging"');
  expect(await refusal('add', 'qa')).toContain('needs a URL');
  expect(await refusal('add', 'qa', 'https://a:pw@qa.example.com')).toContain('holds a password');
  expect(project.read(file)).toBe(before);
  expect(await env('use', 'local')).toContain('http://localhost:3000');
  await env('use', '--none');
  expect(project.has('.hover/active.json')).toBe(false);
});
