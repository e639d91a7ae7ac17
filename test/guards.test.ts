import { rmSync } from 'node:fs';
import { expect, test } from 'vitest';
import { readOverview } from '../src/wiki/overview.ts';
import { runClaudeCode, scriptedModel } from './helpers/claude-code.ts';
import { couponGuard, rightCode, serveCoupons, wrongCode } from './helpers/coupons.ts';
import { connect } from './helpers/mcp.ts';
import { createProject, repoRoot } from './helpers/project.ts';

const MAP = '.hover/hover-map.md';
const { line } = couponGuard;

async function start(files = {}) {
  const app = await serveCoupons();
  const project = createProject(files);
  const mcp = await connect(project.root, { HOVER_TARGET: app.url });
  async function record(steps) {
    await mcp.ok('browser_navigate', { url: '/cart?from=mail', fresh: true });
    await mcp.ok('browser_act', { steps });
  }
  return { app, project, record, ...mcp };
}

test('a guard turns covered only when each criterion is asserted, and lint sees one get lost', {
  timeout: 300_000,
}, async () => {
  const { project, record, ok, fails } = await start();
  expect(await ok('declare_guard', couponGuard)).toContain('criterion 2: With SAVE10');

  await record([...wrongCode, { do: 'expect', on: 'heading "Cart"' }]);
  expect(await fails('crystallize_spec', { name: 'x', line: 'Coupon code at checkout' })).toContain(`mean "${line}"`);
  expect(await ok('crystallize_spec', { name: 'Wrong code', line })).toMatch(/NOT covered.*\n {2}criterion 2: With/);
  expect(project.read(MAP)).toContain(`- [ ] ${line} — /cart — wrong-code.spec.ts\n`);

  await record([...rightCode, { ...rightCode[2], criterion: 3 }]);
  expect(await fails('crystallize_spec', { name: 'Right code', line })).toContain('has 2 criteria');
  expect(project.has('__vibe_tests__/right-code.spec.ts')).toBe(false);
  expect(await ok('crystallize_spec', { name: 'Right code', drop: [5] })).toContain(`"Cart > ${line}" is covered`);
  expect(project.read(MAP)).toContain(`- [x] ${line} — /cart — wrong-code.spec.ts — right-code.spec.ts\n`);
  expect(project.read('.hover/log.md')).toMatch(
    /^# Hover log\n\n- \S+Z · guard · .*\n(- \S+Z · crystallize · .*\n){2}$/,
  );
  expect(await ok('lint_map')).toBe('No findings. 1 of 1 line covered.');

  // The assertion that follows, on the heading, must not stand in for the lost one.
  const file = '__vibe_tests__/wrong-code.spec.ts';
  const source = project.read(file);
  expect(source).toContain(`Criterion 1: ${couponGuard.criteria[0]}`);
  project.write(file, source.replace(/(Criterion 1.*\n\s*)await/, '$1// await'));
  expect(await ok('lint_map')).toMatch(/lost-criterion: .*criterion 1 .*has no assertion/);
  expect(readOverview(project.root).lines[0].state).toBe('broken');
  project.write(file, source);

  // A stricter contract takes the tick away, and saving a spec that lacks a criterion does not bring it back.
  await ok('declare_guard', { ...couponGuard, criteria: [...couponGuard.criteria, 'An empty code is ignored'] });
  expect(readOverview(project.root).lines).toMatchObject([
    { state: 'pending', criteria: [{ asserted: true }, { asserted: true }, { asserted: false }] },
  ]);
  expect(await ok('declare_guard', couponGuard)).toContain('No longer required, which the user should know: An empty');
  expect(await ok('verify_specs')).toContain(`"${line}" is now covered`);
});

test('a spec saved without a line gets one, and takes the place of one that was deleted', async () => {
  const { project, record, ok, fails } = await start({
    [MAP]: '# Shop\r\n\r\n## Basket\r\n* [ ] Totals - /cart/sum\r\n',
  });
  await record(rightCode.slice(0, 2));
  expect(await fails('browser_act', { steps: [{ ...rightCode[1], criterion: 1 }] })).toContain('only an expect step');
  expect(await ok('crystallize_spec', { name: 'Use a code' })).toContain(
    'the new line "Basket > Use a code" is covered',
  );
  expect(project.read(MAP)).toBe(
    '# Shop\r\n\r\n## Basket\r\n* [ ] Totals - /cart/sum\r\n* [x] Use a code — /cart — use-a-code.spec.ts\r\n',
  );
  expect(readOverview(project.root).specs).toMatchObject([{ slug: 'use-a-code', state: 'passed' }]);

  rmSync(project.path('__vibe_tests__/use-a-code.spec.ts'));
  expect(await ok('crystallize_spec', { name: 'Again', line: 'use a code' })).toContain(
    'takes the place of use-a-code',
  );
  expect(project.read(MAP)).toContain('* [x] Use a code — /cart — again.spec.ts\r\n');
});

test('the criteria of a sign-in, whose steps are in the support file, count too', async () => {
  const { project, record, ok } = await start();
  await ok('declare_guard', couponGuard);
  await record([...wrongCode, ...rightCode]);
  expect(await ok('crystallize_spec', { name: 'Enter', line, signsIn: 'member' })).toContain('is covered');
  const support = '__vibe_tests__/hover-support.ts';
  project.write(support, project.read(support).replace(/(Criterion 2.*\n\s*)await/, '$1// await'));
  expect(await ok('lint_map')).toMatch(/lost-criterion: .*criterion 2/);
});

test('in Claude Code, guard and then build end with a covered line', { timeout: 300_000 }, async () => {
  const app = await serveCoupons();
  app.built = false;
  const project = createProject();
  const hover = { command: process.execPath, args: [`${repoRoot}/dist/hover-mcp.js`] };
  const use = (name, input = {}) => ({ tool: `mcp__hover__${name}`, input });
  async function session(prompt, turns) {
    const model = await scriptedModel([...turns, { text: 'Done.' }]);
    const config = ['--mcp-config', JSON.stringify({ mcpServers: { hover } }), '--strict-mcp-config'];
    const { toolResults } = await runClaudeCode(project.root, {
      model,
      prompt,
      args: [...config, '--tools', '', '--allowedTools', 'mcp__hover'],
      env: { HOVER_HEADLESS: '1', HOVER_BROWSER: process.env.HOVER_BROWSER, HOVER_TARGET: app.url },
    });
    return { toolResults, opening: JSON.stringify(model.requests[0].messages) };
  }

  const guard = await session('/mcp__hover__guard add coupon codes to the cart', [use('declare_guard', couponGuard)]);
  expect(guard.opening).toContain('<command-args>add coupon codes to the cart</command-args>');
  expect(guard.opening).toContain('The intent is everything that the user typed after the command');
  expect(readOverview(project.root).lines).toMatchObject([{ name: line, state: 'pending' }]);

  // The model takes the line's name from what it was shown, as a real one has to.
  const named = ({ messages }) => /<command-args>(.*?)<\/command-args>/.exec(JSON.stringify(messages))[1];
  const build = await session(`/mcp__hover__build ${line}`, [
    (request) => use('recall_business_knowledge', { query: named(request) }),
    () => {
      app.built = true;
      return use('browser_navigate', { url: '/cart', fresh: true });
    },
    use('browser_act', { steps: [...wrongCode, ...rightCode] }),
    (request) => use('crystallize_spec', { name: 'Apply a coupon', line: named(request) }),
    use('lint_map'),
  ]);
  expect(build.toolResults.filter(({ isError }) => isError)).toEqual([]);
  expect(build.toolResults[0].text).toMatch(/criterion 2: With SAVE10.*Coupons never stack/s);
  expect(build.toolResults.at(-1).text).toBe('No findings. 1 of 1 line covered.');
  expect(project.read(MAP)).toContain(`- [x] ${line} — /cart — apply-a-coupon.spec.ts`);
});
