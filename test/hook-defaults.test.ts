import { spawn } from 'node:child_process';
import fs from 'node:fs';
import { join } from 'node:path';
import { text } from 'node:stream/consumers';
import { expect, onTestFinished, test } from 'vitest';
import { fire, hoverHook, resultsFile } from './helpers/hooks.ts';
import { run } from './helpers/processes.ts';
import { createProject, repoRoot } from './helpers/project.ts';
import { quickSpec, specFiles } from './helpers/verify.ts';

const shop = (more = {}) =>
  createProject(
    {
      '.hover/active.json': '{ "name": "staging", "url": "https://sample:hunter2@staging.example.test/" }',
      '.hover/hover-map.md': [
        '## Cart',
        '- [x] Checkout — /cart — checkout.spec.ts',
        '- [x] Totals — /cart — totals.spec.ts',
        '- [x] Returns — /returns — returns.spec.ts',
        '- [ ] Apply a coupon — /cart',
        '  Note: acceptance = the total drops',
      ].join('\n'),
      '.hover/results.json': resultsFile({ checkout: 'drift', totals: 'bug', stray: 'passed' }),
      ...specFiles({ checkout: quickSpec(), totals: quickSpec(), stray: quickSpec() }),
      ...more,
    },
    { playwright: false },
  );
const orientation = async (...args) =>
  (await fire(args[0].root, 'session-start', ...args.slice(1))).hookSpecificOutput.additionalContext;

test('the orientation gives the environment, the pending guards and what is not green', async () => {
  const project = shop();
  const context = await orientation(project);
  expect(context).toContain('Environment: staging, https://staging.example.test/');
  expect(context).toContain('Pending guards:\n- /mcp__hover__build Apply a coupon');
  expect(context).toMatch(/Drifted.*\n- \/mcp__hover__heal checkout .*\nRed.*\n- \/mcp__hover__heal totals/);
  expect(await orientation(project, {}, { HOVER_TARGET: 'https://other.example.test' })).toContain(
    'HOVER_TARGET, https://other',
  );
});

test('the orientation and the health report stay short on a large suite', async () => {
  const slugs = Array.from({ length: 300 }, (_, at) => `flow-${at}`);
  const project = shop({
    '.hover/hover-map.md': slugs
      .map((slug) => `- [ ] ${slug} ${'long '.repeat(80)}\n  Note: acceptance = works`)
      .join('\n'),
    '.hover/results.json': resultsFile(Object.fromEntries(slugs.map((slug, at) => [slug, at % 2 ? 'bug' : 'drift']))),
    ...specFiles(Object.fromEntries(slugs.map((slug) => [slug, quickSpec()]))),
  });
  const context = await orientation(project);
  expect(context).toContain('and 145 more');
  expect(context.length).toBeLessThan(2000);
  expect((await fire(project.root, 'stop')).systemMessage.length).toBeLessThan(2000);
});

test('on a large suite, stop still sees that the spec of a guard was skipped or lost its assertion', async () => {
  const slugs = Array.from({ length: 200 }, (_, at) => `flow-${at}`);
  const guard = (slug) => `- [x] ${slug} — ${slug}.spec.ts\n  Note: acceptance = works`;
  const project = shop({
    '.hover/hover-map.md': ['off', 'hollow'].map(guard).join('\n'),
    '.hover/specs/hollow.json': '{}',
    ...specFiles(Object.fromEntries(slugs.map((slug) => [slug, quickSpec()]))),
    '__vibe_tests__/off.spec.ts': "test.skip('off', async () => {});",
    '__vibe_tests__/hollow.spec.ts': "test('a', () => test.step('Criterion 1: works', () => expect(1).toBe(1)));",
  });
  expect((await fire(project.root, 'stop')).systemMessage).toMatch(/no assertion in hollow.*off\.spec\.ts is skipped/s);
});

test('one damaged file does not hide the rest', async () => {
  expect(await orientation(shop({ '.hover/active.json': '{' }))).toMatch(
    /heal checkout.*active\.json is not valid JSON/s,
  );
});

test('stop shows the findings to the user alone, and no hook writes anything', async () => {
  const project = shop();
  const stamps = () =>
    fs.readdirSync(project.root, { recursive: true }).map((file) => [file, fs.statSync(project.path(file)).mtimeMs]);
  const before = stamps();
  expect(await fire(project.root, 'stop')).toEqual({
    systemMessage: expect.stringMatching(
      /returns\.spec\.ts, which does not exist.*heal checkout.*stray\.spec\.ts is on no line/s,
    ),
  });
  await orientation(project);
  await fire(project.root, 'user-prompt', { prompt: 'add dark mode' });
  expect(stamps()).toEqual(before);
});

test('with nothing to say, each hook prints {}', async () => {
  const { root } = createProject();
  for (const hook of ['session-start', 'user-prompt', 'stop'])
    expect(await fire(root, hook, { prompt: 'hello' })).toEqual({});
});

test.for(['session-start', 'user-prompt', 'stop', 'stop --verify', 'push-gate', 'stage-spec'])(
  '%s prints {} on bad input',
  async (hook) => {
    const { root } = shop();
    for (const input of ['', '{"cwd":', 'null', '[]', '{"cwd":7}', JSON.stringify({ cwd: join(root, 'gone') })]) {
      const outcome = await run(root, hoverHook(...hook.split(' ')), { input, env: { CLAUDE_PROJECT_DIR: '' } });
      expect(outcome).toEqual({ code: 0, stdout: '{}\n', stderr: '' });
    }
  },
);

test('a hook whose stdin never ends gives up by itself', async () => {
  const [node, ...args] = hoverHook('session-start');
  const child = spawn(node, args, { cwd: shop().root });
  onTestFinished(() => void child.kill());
  expect(await text(child.stdout)).toBe('{}\n');
});

test("the bin's bundle needs nothing but Node", () => {
  const code = ['hover-hook', 'hook-request', 'hook-context'].map((name) =>
    fs.readFileSync(join(repoRoot, `dist/${name}.cjs`)),
  );
  const required = code.join('').match(/(?<=\brequire\(["`])[^"`]+/g);
  expect(
    required.filter(
      (name) => !/^(node:(buffer|fs|path|os|util)|\.\/(hover-hook|hook-request|hook-context)\.cjs)$/.test(name),
    ),
  ).toEqual([]);
});
