import fs from 'node:fs';
import { networkInterfaces } from 'node:os';
import { dirname } from 'node:path';
import { describe, expect, test } from 'vitest';
import { openProject } from '../src/project/project.ts';
import { proveDraft } from '../src/spec/run.ts';
import { describeVerification, verifySpecs } from '../src/spec/verify.ts';
import { createProject } from './helpers/project.ts';
import {
  deadAddress,
  PAGE,
  quickSpec,
  spec,
  specFiles,
  startApp,
  startVerify,
  verify,
  verifyJson,
} from './helpers/verify.ts';

const SAVES = spec(
  `await page.goto('/'); await page.getByText('Save').click(); await expect(page.getByText('Saved')).toBeVisible();`,
);
const VISITS = quickSpec(`await expect(await request.get('/')).toBeOK();`);
const sidecar = (fields) => JSON.stringify({ version: 1, name: 'Flow', proven: false, ...fields });
const config = (settings) => ({ 'playwright.config.ts': `export default ${JSON.stringify(settings)};` });
const server = (port) => `require('fs').writeFileSync('server.pid', String(process.pid));
  require('http').createServer((_, response) => response.setHeader('content-type', 'text/html').end(${JSON.stringify(PAGE)})).listen(${port}, '127.0.0.1');`;

function isRunning(pid) {
  try {
    process.kill(pid, 0);
    // Containers often have nothing that reaps an orphan.
    return process.platform !== 'linux' || !/\) Z /.test(fs.readFileSync(`/proc/${pid}/stat`, 'utf8'));
  } catch {
    return false;
  }
}

describe('hover verify', () => {
  test('runs a spec where it was recorded, with no config or Playwright, and promotes it', async () => {
    const app = await startApp();
    const project = createProject(
      {
        ...specFiles({ save: SAVES }),
        '.hover/specs/save.json': sidecar({ origin: app.url, later: [1] }),
        'hover.config.mjs':
          'console.log("hello"); setTimeout(() => process.stdout.write("later"), 50); export default {};',
      },
      { playwright: false },
    );
    const run = await verifyJson(project.path('__vibe_tests__'));
    expect(run).toMatchObject({ code: 0, green: true, statuses: { save: 'passed' }, promoted: ['save'] });
    expect(run.stderr).toMatch(/hello\nlater.*\[1\/1\] passed: flow/s);
    expect(JSON.parse(project.read('.hover/specs/save.json'))).toMatchObject({ proven: true, later: [1] });
  });

  test('counts only a real pass as green, and one broken file stops no other', async () => {
    const app = await startApp();
    const project = createProject({
      ...config({ retries: 1, use: { baseURL: app.url } }),
      '.hover/specs/pending.json': sidecar(),
      '.hover/specs/flaky.json': sidecar(),
      ...specFiles({
        good: VISITS,
        skipped: quickSpec('', 'test.skip'),
        pending: quickSpec('', 'test.fixme'),
        inverted: quickSpec('expect(1).toBe(2);', 'test.fail'),
        flaky: quickSpec('expect(test.info().retry).toBe(1);'),
        focused: quickSpec('', 'test.only'),
        blank: '',
        syntax: 'const = ;',
        import: 'import "./gone.js";',
      }),
    });
    const run = await verifyJson(project.root);
    expect(run).toMatchObject({ code: 1, green: false, promoted: [], errors: [] });
    expect(run.statuses).toEqual({
      good: 'passed',
      skipped: 'skipped',
      pending: 'unproven',
      inverted: 'failed',
      flaky: 'flaky',
      focused: 'failed',
      blank: 'empty',
      syntax: 'failed',
      import: 'failed',
    });
    expect(run.bySlug.focused.verdict.reason).toContain('.only');
    expect(run.bySlug.flaky.verdict.kind).toBe('flaky');
    expect(run.bySlug.import.failure.message).toContain('gone.js');
    // Playwright itself exits with 0 here.
    expect(await verify(project.root, ['--pass-with-no-tests', 'skipped', 'good'])).toMatchObject({
      code: 1,
      stdout: expect.stringMatching(
        /^Not green: 1 skipped, 1 passed .*\nskipped \[unclear\] skipped: .*test\.skip.\npassed: good\n$/,
      ),
    });
  });

  test('tells drift from a crash, names the step, and keeps no secret', async () => {
    const app = await startApp();
    const click = (path) =>
      spec(`await page.goto('${path}'); await test.step('Store it', () => page.getByText('Store').click());`);
    const project = createProject({
      ...config({
        expect: { timeout: 500 },
        use: { baseURL: app.url, actionTimeout: 1500, navigationTimeout: 20_000, trace: 'on', video: 'on' },
      }),
      '.hover/.env': 'PIN=tr0ub4dor-sample\n',
      ...specFiles({
        moved: click('/'),
        crash: click('/crash'),
        api: click('/api-down'),
        typed:
          spec(`await page.goto('/'); const field = page.getByLabel('Password'); await field.fill('tr0ub4dor' + '-sample');
          await expect(field).toHaveValue('tr0ub4dor-simple');`),
      }),
    });
    fs.mkdirSync(project.path('tmp'));
    const { code, stdout } = await verify(project.root, [], { TMPDIR: project.path('tmp'), FORCE_COLOR: '1' });
    expect(code).toBe(1);
    expect(stdout).toContain(
      `failed [drift] moved: The control getByText('Store') was not found.\n  at step "Store it", __vibe_tests__/moved.spec.ts:3`,
    );
    expect(stdout).toContain('failed [bug] crash: The app failed: uncaught ReferenceError: undefinedFunction');
    expect(stdout).toContain('failed [bug] api: The app failed: GET /api/cart answered 500');
    expect(stdout).toMatch(/Received.*: "\{\{env:PIN\}\}"/);
    expect(stdout).not.toContain('tr0ub4dor-sample');
    expect(stdout).not.toContain('\u001b');
    const files = fs.readdirSync(project.root, { recursive: true }).filter((file) => !file.startsWith('node_modules'));
    expect(files.filter((file) => /hover-run|test-results|error-context|\.(zip|webm)$/.test(file))).toEqual([]);
  });

  test('passes --shard on: an empty shard is no failure, an empty file or selection is', async () => {
    const app = await startApp();
    const project = createProject({
      ...config({ use: { baseURL: app.url } }),
      ...specFiles({ good: VISITS, blank: '' }),
    });
    const shard = (...args) => verifyJson(project.path('..'), ['--root', project.root, ...args]);
    expect(await shard('--shard', '2/2', 'good')).toMatchObject({
      code: 0,
      green: false,
      emptyShard: true,
      results: [],
    });
    expect(await shard('--shard=1/2')).toMatchObject({ code: 1, statuses: { good: 'passed', blank: 'empty' } });
    expect(await shard('--shard=2/2', '-g', 'nothing')).toMatchObject({
      code: 1,
      errors: ['No test matches the options.'],
    });
    const listed = await shard('good', '--reporter', 'list');
    expect(listed).toMatchObject({ code: 0, green: true, stderr: expect.stringContaining('1 passed') });
  });

  test('explains what keeps it from running', async () => {
    const [app, dead] = [await startApp(), await deadAddress()];
    const { root } = createProject({
      ...config({ use: { baseURL: app.url } }),
      ...specFiles({ checkout: VISITS, login: VISITS }),
    });
    const refusal = (text) => ({ code: 2, stderr: expect.stringContaining(text) });
    expect(await verify(root, ['chekout'])).toMatchObject(
      refusal('There is no spec "chekout". Did you mean checkout?'),
    );
    expect(await verify(root, ['--bogus'])).toMatchObject(refusal("unknown option '--bogus'"));
    expect(await verifyJson(root, ['--ui'])).toMatchObject({ ...refusal('--ui cannot be used here'), green: false });
    expect(await verify(root, [], { HOVER_TARGET: dead.url })).toMatchObject({
      code: 1,
      stdout: expect.stringContaining(`failed [blocked] checkout, login: Nothing is listening at ${dead.url}.`),
    });
    expect(await verify(createProject().root, ['--target', app.url])).toMatchObject({
      code: 1,
      stdout: expect.stringContaining('There are no specs'),
    });
  });

  test('reports a web server or a setup project that fails', async () => {
    const [app, dead] = [await startApp(), await deadAddress()];
    const project = createProject({
      ...config({ webServer: { command: 'node broken.cjs', port: dead.port } }),
      'broken.cjs': 'console.error("no database"); process.exit(3);',
      'db.setup.ts': quickSpec('throw new Error("seed failed");'),
      ...specFiles({ good: VISITS }),
    });
    expect((await verify(project.root)).stdout).toMatch(/\[blocked\] good: .*webServer did not start.*no database/s);
    const projects = [
      { name: 'db', testMatch: '*.setup.ts' },
      { name: 'main', dependencies: ['db'] },
    ];
    project.write('playwright.config.ts', config({ use: { baseURL: app.url }, projects })['playwright.config.ts']);
    expect((await verify(project.root)).stdout).toMatch(/\[blocked\] good: db.setup.ts failed.*seed failed/s);
  });

  test('uses one worker when the data is reset', async () => {
    const app = await startApp();
    const project = createProject({
      ...config({ workers: 2, use: { baseURL: app.url } }),
      'hover.config.ts': 'export default { reset: "/reset" };',
      ...specFiles({ alone: quickSpec('expect(test.info().config.workers).toBe(1);') }),
    });
    expect((await verifyJson(project.root, ['--workers', '2'])).statuses).toEqual({ alone: 'passed' });
  });

  test.skipIf(process.platform === 'win32').each([
    ['SIGKILL', 'await page.waitForEvent("download");'],
    ['SIGINT', 'for (;;);'],
  ])('leaves no process behind after %s during `%s`', async (signal, stall) => {
    const { port } = await deadAddress();
    const project = createProject({
      ...config({ webServer: { command: 'node server.cjs', port } }),
      'server.cjs': server(port),
      ...specFiles({
        stalls: spec(`const session = await page.context().browser().newBrowserCDPSession();
          const browser = (await session.send('SystemInfo.getProcessInfo')).processInfo.map(({ id }) => id);
          const fs = await import('node:fs');
          fs.writeFileSync('next', JSON.stringify({ pids: [process.pid, process.ppid, ...browser], output: test.info().project.outputDir }));
          fs.renameSync('next', 'started');
          ${stall}`),
      }),
    });
    const { child, ended } = startVerify(project.root);
    await expect.poll(() => project.has('started'), { timeout: 60_000 }).toBe(true);
    const { pids, output } = JSON.parse(project.read('started'));
    pids.push(Number(project.read('server.pid')));
    expect(pids.filter(isRunning).length).toBeGreaterThan(3);
    child.kill(signal);
    expect((await ended).code).toBe(signal === 'SIGINT' ? 130 : null);
    await expect.poll(() => pids.filter(isRunning)).toEqual([]);
    await expect.poll(() => fs.existsSync(dirname(output))).toBe(false);
  });
});

describe("the project's config", () => {
  test.each([
    ['an ES module', 'module', true],
    ['CommonJS', 'commonjs', true],
    ['CommonJS without Playwright', 'commonjs', false],
  ])('keeps its relative paths as %s, for a proof and a verification at once', async (_, type, playwright) => {
    const { port, url } = await deadAddress();
    const checks = `expect((await request.storageState()).cookies[0].name).toBe(cookie);
      expect([process.env.FROM_GLOBAL_SETUP, baseURL]).toEqual(['yes', '${url}']);
      await expect(await request.get('/')).toBeOK();`;
    const text = (more) => `import { cookie } from '@lib/names';\n${quickSpec(checks + more)}`;
    const folder = createProject(
      {
        'package.json': JSON.stringify({ type }),
        'playwright.config.ts': `import { defineConfig } from '@playwright/test';
          export default defineConfig({
            testDir: './e2e', testMatch: '*.e2e.ts', testIgnore: '**/.hover/**', tsconfig: './conf/tsconfig.json',
            globalSetup: './conf/global', snapshotPathTemplate: 'golden/{arg}{ext}', reporter: 'html', retries: 2,
            webServer: { command: 'node server.cjs', cwd: 'app', url: '${url}', reuseExistingServer: false },
            use: { baseURL: '${url}' },
            projects: [
              { name: 'sign-in', testMatch: /setup/ },
              { name: 'chromium', dependencies: ['sign-in'], use: { storageState: 'state.json' } },
            ],
          });`,
        'conf/tsconfig.json': '{ "compilerOptions": { "paths": { "@lib/*": ["../lib/*"] } } }',
        'conf/global.ts': 'export default () => { process.env.FROM_GLOBAL_SETUP = "yes"; };',
        'lib/names.ts': 'export const cookie: string = "session";',
        'golden/word.txt': 'kept',
        'app/server.cjs': server(port),
        'e2e/auth.setup.ts': `import fs from 'node:fs';\n${quickSpec(`fs.writeFileSync('state.json', JSON.stringify({ origins: [], cookies: [
          { name: 'session', value: '1', domain: '127.0.0.1', path: '/', expires: -1, httpOnly: false, secure: false, sameSite: 'Lax' }] }));`)}`,
        'e2e/theirs.e2e.ts': quickSpec('throw new Error("not ours to run");'),
        'e2e/__vibe_tests__/saved (1).spec.ts': text(`expect('kept').toMatchSnapshot('word.txt');`),
        '.hover/drafts/1/draft.spec.ts': text('expect(test.info().project.retries).toBe(0);'),
        'test-results/theirs.txt': '',
      },
      { playwright },
    );
    const [proof, run] = await Promise.all([
      proveDraft(await openProject(folder.root), { file: '.hover/drafts/1/draft.spec.ts', target: url }),
      verifyJson(folder.root),
    ]);
    expect(proof).toEqual({
      slug: 'draft',
      file: '.hover/drafts/1/draft.spec.ts',
      status: 'passed',
      durationMs: expect.any(Number),
    });
    expect(run).toMatchObject({ green: true, errors: [], notes: [expect.stringContaining('testMatch')] });
    expect([folder.has('test-results/theirs.txt'), folder.has('playwright-report')]).toEqual([true, false]);
  });

  test('proves in one Chromium project at our target, and verifies in every project', async () => {
    const [app, dead] = [await startApp(), await deadAddress()];
    const projects = [
      { name: 'firefox', use: { browserName: 'firefox' } },
      { name: 'desktop', use: { baseURL: dead.url } },
      { name: 'phone', use: { isMobile: true } },
    ];
    const text = quickSpec(
      `await request.get('/' + test.info().project.name + '/' + process.env.EXTRA + '/' + globalThis.preloaded);`,
    );
    const folder = createProject({
      ...config({ projects, workers: 1, webServer: { command: 'exit 1', port: dead.port } }),
      ...specFiles({ flow: text }),
      'preload.cjs': 'globalThis.preloaded = "b";',
      '.hover/drafts/1/flow.spec.ts': text,
    });
    const project = await openProject(folder.root);
    const extras = { env: { EXTRA: 'a' }, preload: [folder.path('preload.cjs')] };
    await proveDraft(project, { file: '.hover/drafts/1/flow.spec.ts', target: app.url, ...extras });
    expect(app.requests.splice(0)).toEqual(['/desktop/a/b']);
    const projectsRun = async (askedBy) => {
      await verifySpecs(project, { target: app.url, askedBy });
      return app.requests.splice(0).map((path) => path.split('/')[1]);
    };
    expect(await projectsRun('agent')).toEqual(['desktop', 'phone']);
    expect(await projectsRun('person')).toEqual(['firefox', 'desktop', 'phone']);
  });
});

const ownAddress = Object.values(networkInterfaces())
  .flat()
  .find(({ family, internal }) => family === 'IPv4' && !internal)?.address;

describe("on an agent's say", () => {
  test('a target or reset URL elsewhere is refused before anything runs', async () => {
    const folder = createProject({
      ...specFiles({ flow: quickSpec() }),
      '.hover/specs/flow.json': sidecar({ origin: 'https://shop.invalid' }),
    });
    const project = await openProject(folder.root);
    const refused = {
      status: 'unproven',
      verdict: { kind: 'blocked', reason: expect.stringContaining('https://shop.invalid is not this machine') },
    };
    expect(await verifySpecs(project, { askedBy: 'agent' })).toMatchObject({ green: false, results: [refused] });
    const resetting = { ...project, config: { reset: 'https://shop.invalid/reset' } };
    const { url } = await startApp();
    expect(await proveDraft(resetting, { file: '__vibe_tests__/flow.spec.ts', target: url })).toMatchObject(refused);
  });

  test.skipIf(!ownAddress)('a server off loopback is contacted only once its environment allows it', async () => {
    const app = await startApp(ownAddress);
    const folder = createProject(specFiles({ flow: VISITS }));
    const run = async () => verifySpecs(await openProject(folder.root), { askedBy: 'agent', target: app.url });
    expect([(await run()).green, app.connections]).toEqual([false, 0]);
    folder.write('.hover/environments.json', JSON.stringify({ environments: [{ url: app.url, allowReplay: true }] }));
    expect([(await run()).green, app.requests]).toEqual([true, ['/']]);
  });

  test('a long suite is told briefly, failures first', () => {
    const results = Array.from({ length: 2000 }, (_, index) => ({ slug: `flow-${index}`, status: 'passed' }));
    for (const result of results.slice(1500)) {
      Object.assign(result, {
        status: 'failed',
        verdict: { kind: 'drift', reason: result.slug },
        failure: { message: 'x\n'.repeat(500) },
      });
    }
    results[1999].verdict.kind = 'bug';
    const text = describeVerification({ results, targets: [], durationMs: 0, promoted: [], errors: [], notes: [] });
    expect(text).toMatch(/^Not green: 500 failed, 1500 passed.*\nfailed \[bug\] flow-1999/);
    expect(text).toMatch(/Also not green.* more\npassed: flow-0, .* and 1480 more$/);
    expect(text.length).toBeLessThan(11_000);
  });
});
