import fs from 'node:fs';
import { describe, expect, test } from 'vitest';
import { fingerprintOf, vouchedFor } from '../src/hooks/gates/fingerprint.ts';
import { readFileIds } from '../src/project/file-ids.ts';
import { fire, git } from './helpers/hooks.ts';
import { commitAll } from './helpers/processes.ts';
import { createProject } from './helpers/project.ts';
import { deadAddress, quickSpec, spec, specFiles, startApp } from './helpers/verify.ts';

const READS_APP = `await request.get('/'); expect((await import('../app.js')).total).toBe(5);`;
const [SOUND, BUGGY] = ['export const total = 5;', 'export const total = 6;'];

async function gated(files = {}) {
  const app = await startApp();
  const project = createProject({
    'app.js': SOUND,
    ...specFiles({ totals: quickSpec(READS_APP), other: quickSpec() }),
    ...files,
  });
  await commitAll(project.root);
  const env = { HOVER_TARGET: app.url };
  return {
    ...project,
    app,
    stop: (event = {}, more = {}, flags = '') =>
      fire(project.root, `stop --verify${flags}`, event, { ...env, ...more }),
    bash: (command) => fire(project.root, 'push-gate', { tool_input: { command } }, env),
  };
}

const AGAIN = { stop_hook_active: true };

describe('the Stop gate', () => {
  test('skips while nothing has changed since the last green, and then blocks with the red list', async () => {
    const project = await gated();
    expect(await project.stop()).not.toHaveProperty('decision');
    await commitAll(project.root);
    expect(await project.stop()).not.toHaveProperty('decision');
    expect(project.app.requests).toHaveLength(1);

    project.write('app.js', BUGGY);
    expect(await project.stop({ permission_mode: 'plan' })).not.toHaveProperty('decision');
    const { decision, reason } = await project.stop();
    expect(decision).toBe('block');
    expect(reason).toMatch(/1 spec is red: totals\nfailed \[bug\] totals.*Expected: 5/s);
    expect(reason).not.toContain('other');

    project.write('__vibe_tests__/totals.spec.ts', quickSpec(READS_APP, 'test.skip'));
    expect((await project.stop(AGAIN)).reason).toMatch(/red: totals.*test\.skip/s);
    const nextTurn = await project.stop();
    expect(nextTurn).toEqual({
      systemMessage: expect.stringMatching(/could not check 1 of 2 specs:\n- totals: .*test\.skip/),
    });
  });

  test('is not satisfied by a red spec that loses its assertion or is deleted', async () => {
    const guard = (body) => quickSpec(`await test.step('Criterion 1: The total is 5', async () => { ${body} });`);
    const project = await gated({
      'app.js': BUGGY,
      '.hover/hover-map.md': '- [x] Totals — totals.spec.ts\n  Note: acceptance = The total is 5',
      '.hover/specs/totals.json': '{}',
      ...specFiles({ totals: guard(READS_APP) }),
    });
    expect((await project.stop()).decision).toBe('block');
    project.write('__vibe_tests__/totals.spec.ts', guard('expect(5).toBe(5);'));
    expect((await project.stop(AGAIN)).reason).toMatch(/red: totals.*criterion 1 .* has no assertion/s);
    fs.rmSync(project.path('__vibe_tests__/totals.spec.ts'));
    expect((await project.stop(AGAIN)).reason).toContain('totals.spec.ts, which does not exist');
    project.write('.hover/hover-map.md', '');
    expect(await project.stop(AGAIN)).toEqual({ systemMessage: expect.stringContaining('Deleted while red: totals') });
  });

  test('says so when it could not check', async () => {
    const project = await gated();
    const said = (pattern) => ({ systemMessage: expect.stringMatching(pattern) });
    const dead = await deadAddress();
    expect(await project.stop({}, { HOVER_TARGET: dead.url })).toEqual(
      said(/could not check 2 of 2 specs.*Nothing is listening/s),
    );
    project.write('hover.config.mjs', 'throw new Error("bad settings");');
    expect(await project.stop()).toEqual(said(/could not check the specs.*bad settings/));
    fs.rmSync(project.path('hover.config.mjs'));
    fs.rmSync(project.path('__vibe_tests__'), { recursive: true });
    expect(await project.stop()).toEqual(said(/could not check.*no specs/));
  });

  test('replays nothing on a target that does not count as this machine', async () => {
    const project = await gated();
    // It would reach our own server, but is not one of the addresses that count as local.
    const HOVER_TARGET = `http://[::ffff:127.0.0.1]:${project.app.port}`;
    expect((await project.stop({}, { HOVER_TARGET })).systemMessage).toMatch(/could not check.*is not this machine/s);
    expect(project.app.connections).toBe(0);
  });

  test('gives up at its own deadline', async () => {
    const project = await gated(specFiles({ other: quickSpec('await new Promise(() => {});') }));
    expect(await project.stop({}, {}, ' --timeout 1')).toEqual({
      systemMessage: expect.stringContaining('did not finish in 1 s'),
    });
  });

  test('blocks when the app no longer starts', async () => {
    const { url } = await deadAddress();
    const config = { use: { baseURL: url }, webServer: { command: 'node app.js', url } };
    const project = await gated({
      'playwright.config.js': `export default ${JSON.stringify(config)};`,
      'app.js': 'oops(',
    });
    expect((await project.stop({}, { HOVER_TARGET: url })).reason).toMatch(/webServer did not start/);
  });
});

test('the push gate runs the specs for a push alone, and a red spec stays red while the app is down', async () => {
  const project = await gated();
  const denial = async (command) => (await project.bash(command)).hookSpecificOutput?.permissionDecisionReason;
  expect(await project.bash('git commit -m "git push"')).toEqual({});
  expect(project.app.requests).toEqual([]);
  expect(await project.bash('git push')).toEqual({});

  const lostControl = `await page.goto('/'); await page.getByRole('button', { name: 'Gone' }).click({ timeout: 1000 });`;
  project.write('__vibe_tests__/totals.spec.ts', spec(lostControl));
  expect(await denial('sh -c "git push"')).toMatch(/Red or drifted now: totals\n.*\/mcp__hover__heal totals/s);
  await project.app.stop();
  for (const _ of ['first', 'second'])
    expect(await denial('git push')).toMatch(/when they last ran: totals\n.*Nothing is listening/s);

  fs.rmSync(project.path('__vibe_tests__/totals.spec.ts'));
  expect(await project.bash('git push')).toEqual({
    systemMessage: expect.stringMatching(/could not check.*not held back/s),
  });
});

describe.for(['in a repository', 'without git'])('the fingerprint %s', (where) => {
  test('follows what can change a verdict, and nothing else', async () => {
    const project = createProject({ '.gitignore': '.env.local\n.hover\n', 'web/app.js': 'a', 'web/[id] é.js': 'a' });
    if (where === 'in a repository') await commitAll(project.root);
    const changes = (edit) => {
      const before = fingerprintOf(readFileIds(project.root));
      edit();
      return fingerprintOf(readFileIds(project.root)) !== before;
    };
    const inputs = ['web/app.js', 'web/[id] é.js', 'web/new.js', '.env.local', '.hover/.env', '.hover/active.json'];
    const outputs = ['.hover/results.json', '.hover/log.md', 'test-results/a.txt', '.claude/settings.local.json'];
    for (const content of ['b', 'c'])
      expect([...inputs, ...outputs].filter((file) => changes(() => project.write(file, content)))).toEqual(inputs);
    expect(changes(() => project.write('web/app.js', 'c'))).toBe(false);
    expect(changes(() => fs.rmSync(project.path('web/app.js')))).toBe(true);
    if (where === 'without git') return;
    const uncommitted = readFileIds(project.root);
    await commitAll(project.root);
    expect(readFileIds(project.root)).toEqual(uncommitted);
  });
});

test('a green run covers the data that the app wrote during it, and not an edit made meanwhile', () => {
  const ids = (files) => new Map(Object.entries(files));
  const before = ids({ 'app.js': '1' });
  expect(vouchedFor(before, ids({ 'app.js': '1', 'data.sqlite-wal': '2' })).size).toBe(2);
  expect(vouchedFor(before, ids({ 'app.js': '2', 'data.json': '2' }))).toBe(before);
});

test('staging takes the spec, its sidecar and its helpers, and says when git refuses', async () => {
  const project = createProject({ '.gitignore': 'node_modules\nhidden.spec.ts\n' });
  await commitAll(project.root);
  const files = [
    '.hover/specs/pay.json',
    'my e2e/__vibe_tests__/hover-support.ts',
    'my e2e/__vibe_tests__/pay.spec.ts',
  ];
  for (const file of [...files, 'my e2e/__vibe_tests__/other.spec.ts', 'hidden.spec.ts', '.hover/.env'])
    project.write(file, "import './hover-support.js';");
  const saved = (text) => fire(project.root, 'stage-spec', { tool_response: [{ type: 'text', text }] });

  expect(await saved('Not saved. The draft is my e2e/__vibe_tests__/other.spec.ts')).toEqual({});
  expect((await saved('Saved hidden.spec.ts. It passed')).systemMessage).toMatch(/could not stage.*ignored/);
  await saved('Saved my e2e/__vibe_tests__/pay.spec.ts. It passed');
  expect((await git(project.root, 'diff', '--cached', '--name-only')).trim().split('\n')).toEqual(files);
});
