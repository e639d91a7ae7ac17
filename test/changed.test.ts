import fs from 'node:fs';
import { afterAll, afterEach, describe, expect, test, vi } from 'vitest';
import { fire, git } from './helpers/hooks.ts';
import { connect } from './helpers/mcp.ts';
import { commitAll } from './helpers/processes.ts';
import { createProject } from './helpers/project.ts';
import { selectionIn } from './helpers/selection.ts';
import { verify, verifyJson } from './helpers/verify.ts';
import { buildShelf, serveWorkshop, WORKSHOP } from './helpers/workshop.ts';

const KEPT = ['.hover/cache/footprints.json', '.hover/results.json'];
const project = createProject(WORKSHOP, { atEnd: afterAll });
const undo = [];
await buildShelf(project);
const app = await serveWorkshop(project);
afterAll(app.stop);
const env = { HOVER_TARGET: app.url };

function write(file, text) {
  const was = project.has(file) ? project.read(file) : undefined;
  const put = (content) => {
    if (content === undefined) fs.rmSync(project.path(file), { force: true });
    else project.write(file, content);
    app.refresh();
  };
  undo.unshift(() => put(was));
  put(text);
}

function edit(file, from, to) {
  expect(project.read(file)).toContain(from);
  write(file, project.read(file).replace(from, to));
}

const selection = (options) => selectionIn(project, { target: app.url, ...options });

afterEach(() => {
  for (const step of undo.splice(0)) step();
  vi.unstubAllEnvs();
});

// The other tests go by the footprints of this run.
test('the first run has no footprints to go by, and leaves its own out of git', async () => {
  await commitAll(project.root);
  const { code, stdout } = await verify(project.root, ['--changed'], env);
  expect(stdout).toMatch(/^Green: 10 passed.*\nRan everything: abroad has no footprint yet\.\n$/s);
  expect(code).toBe(0);
  expect((await selection()).ran).toEqual([]);
  await git(project.root, 'check-ignore', KEPT[0]);
});

describe('an edit inside a function selects the specs that run it', () => {
  // All that `abroad` loaded before it left the site counts as run, and so does all that a worker may have loaded.
  test.for([
    ['through a source map', 'src/tools.ts', 'hammer', ['abroad', 'hammer']],
    ['in plain JavaScript, across a reload', 'src/plain.js', 'saw', ['abroad', 'saw', 'worker']],
    ['in a worker', 'src/plain.js', 'drill', ['abroad', 'worker']],
    ['while a page unloads', 'src/tools.ts', 'onLeaving', ['abroad', 'leave']],
    ['after a navigation has begun', 'src/tools.ts', 'afterLeaving', ['abroad', 'leave']],
    ['in a popup', 'src/apart.ts', 'inPopup', ['abroad', 'popup']],
    ['in a sign-in that another spec reuses', 'src/tools.ts', 'signIn', ['abroad', 'account-1', 'account-2']],
    ['in a minified bundle', 'shelf/supplies.ts', 'tape', ['tape']],
    [
      'while a module loads',
      'src/tools.ts',
      'atLoad',
      ['abroad', 'account-1', 'account-2', 'hammer', 'leave', 'popup', 'saw', 'worker'],
    ],
  ])('%s', async ([, file, name, expected]) => {
    edit(file, `${name} done`, 'broken');
    expect((await selection()).ran).toEqual(expected);
  });
});

describe('everything runs after', () => {
  const inHammer = (code) => () => edit('src/tools.ts', "return 'hammer", `${code}; return 'hammer`);
  const withHammer = (file, text) => () => {
    write(file, text);
    inHammer('')();
  };
  test.for([
    ['an edit to CSS', () => edit('src/style.css', 'teal', 'red'), /style.css changed, and only scripts/],
    ['an edit to the server', () => edit('server.js', 'taxed()', '0'), /server.js changed, and no spec's browser/],
    ['an edit to a config', () => edit('playwright.config.js', '20000', '1'), /playwright.config.js changed/],
    ['an edit to a fixture', () => edit('__vibe_tests__/signed-in.ts', '?signin', ''), /signed-in.ts changed/],
    ['an edit to a file that the server imports', () => edit('src/tax.ts', 'done', ''), /server.js, which no spec/],
    ['an edit at the top level', () => edit('src/main.ts', 'document.title', 'name'), /main.ts changed at its top/],
    ['a new import inside a function', inHammer("import('./gone.ts')"), /tools.ts changed at its top level/],
    ['a syntax error', inHammer('let a, a'), /tools.ts does not parse/],
    ['a new file', withHammer('src/new.ts', ''), /src\/new.ts is new/],
    ['a deletion', () => write('src/attic.ts', undefined), /attic.ts was deleted or renamed/],
    ['a new secret', () => write('.hover/.env', 'A=1'), /\.hover\/\.env is new/],
    ['an install', () => write('node_modules/.package-lock.json', '{}'), /installed packages/],
    ['a change of variable', () => vi.stubEnv('HOVER_ADA_USER', '1'), /a variable changed/],
    ['a move to server rendering', () => write('package.json', '{"dependencies":{"nuxt":"4"}}'), /With nuxt/],
    ['damage to the footprints', () => write(KEPT[0], '{"version":2,"specs":{"a":'), /no footprint/],
    ['a change of their format', () => edit(KEPT[0], '"version":2', '"version":3'), /no footprint/],
  ])('%s', async ([, change, reason]) => {
    change();
    expect(await selection()).toMatchObject({ skipped: [], reasons: [expect.stringMatching(reason)] });
  });

  test.for([
    ['a change of target', { target: 'http://127.0.0.1:1' }, /The target, /],
    ['a move to another machine', { target: 'https://staging.example' }, /another machine/],
    ['a split into shards', { playwrightArgs: ['--shard', '1/2'] }, /Shards/],
  ])('%s', async ([, options, reason]) => {
    expect(await selection(options)).toMatchObject({ skipped: [], reasons: [expect.stringMatching(reason)] });
  });
});

test('an edited spec runs alone, and so does one that another run found red', async () => {
  edit('__vibe_tests__/saw.spec.ts', 'reload', 'goBack');
  edit(KEPT[1], 'glue.spec.ts":{"status":"passed', 'glue.spec.ts":{"status":"failed');
  expect((await selection()).ran).toEqual(['glue', 'saw']);
});

test('an edit to a unit test runs nothing, unless it may be one of Playwright', async () => {
  edit('src/tools.test.ts', 'hammer();', 'hammer(1);');
  expect((await selection()).ran).toEqual([]);
  edit('src/tools.test.ts', 'vitest', '@playwright/test');
  expect((await selection()).skipped).toEqual([]);
});

describe('real runs', () => {
  const lastRun = (slug) => JSON.parse(project.read(KEPT[1])).specs[`__vibe_tests__/${slug}.spec.ts`];
  const keepState = () => KEPT.map((file) => write(file, project.read(file)));

  test('verify_specs finds the fault, the Stop gate sees it mended, and the skipped keep their old results', async () => {
    keepState();
    const before = lastRun('saw');
    edit('src/tools.ts', "return 'hammer done'", "return 'hammer dropped'");
    const { call } = await connect(project.root, env);
    const reply = await call('verify_specs', { changed: true });
    expect(reply.isError).toBe(true);
    expect(reply.text).toMatch(/1 failed, 1 passed.*failed \[bug\] hammer/s);
    expect(reply.text).toContain('Ran abroad, hammer: Edited code in src/tools.ts ran in the last pass.');
    expect(reply.text).toMatch(/Skipped 8 unaffected specs \(account-1, .*\): No edited code in src\/tools.ts/);

    // The mended function calls another, which the footprint has to take in.
    edit('src/tools.ts', "return 'hammer dropped'", "return chisel().replace('chisel', 'hammer')");
    const answer = await fire(project.root, 'stop --verify', {}, env);
    expect(answer).toEqual({ systemMessage: expect.stringContaining('Skipped 8 unaffected specs') });
    expect(lastRun('hammer').status).toBe('passed');
    expect(lastRun('saw')).toEqual(before);

    const idle = await verifyJson(project.root, ['--changed'], env);
    expect(idle).toMatchObject({ code: 0, green: true, results: [], selection: { ran: [] } });
    edit('src/tools.ts', 'chisel done', 'chisel blunt');
    expect((await selection()).ran).toEqual(['abroad', 'hammer']);
  });

  test('a stale bundle, one without a map, and an edit during the run vouch for nothing', async () => {
    keepState();
    edit('shelf/supplies.ts', 'tape done', 'tape torn');
    edit(
      '__vibe_tests__/hammer.spec.ts',
      'await page',
      "(await import('node:fs')).appendFileSync('src/tax.ts', ' '); await page",
    );
    write('src/tax.ts', project.read('src/tax.ts'));
    expect((await verify(project.root, ['tape', 'hammer'], env)).code).toBe(0);
    write('src/tax.ts', WORKSHOP['src/tax.ts']);
    expect(await selection()).toMatchObject({
      ran: ['glue', 'hammer', 'tape'],
      reasons: [
        'It shows that shelf/supplies.ts still loads.',
        expect.stringContaining('src/tax.ts changed during the last run'),
        expect.stringContaining('another version of shelf/supplies.ts than the one on disk'),
      ],
    });

    await buildShelf(project, false);
    expect((await verify(project.root, ['glue'], env)).code).toBe(0);
    expect((await selection()).reasons[0]).toMatch(/\/built\/assets\/.*\.js has no source map/);
  });

  test('a push checks every spec, and none is vouched for when that run is cut short', async () => {
    keepState();
    const answer = await fire(project.root, 'push-gate --timeout 0.001', { tool_input: { command: 'git push' } }, env);
    expect(answer.systemMessage).toContain('did not finish');
    expect(await selection()).toMatchObject({ skipped: [], reasons: [expect.stringContaining('did not finish')] });
  });
});
