import { execFile } from 'node:child_process';
import { basename, join } from 'node:path';
import { expect, test } from 'vitest';
import { outcomeOf, testsByFile } from '../src/verdict/index.ts';
import { launchOptions } from './helpers/browser.ts';
import { createProject, repoRoot } from './helpers/project.ts';
import { deadAddress, spec, specFiles, startApp } from './helpers/verify.ts';

const step = (code) =>
  `await page.goto('/'); await test.step('Outer', () => test.step('Inner', async () => { ${code} }));`;

test('a report from plain Playwright is enough for a verdict', async () => {
  const [app, dead] = [await startApp(), await deadAddress()];
  const cases = {
    renamed: [
      'drift',
      "getByRole('button', { name: 'Store' })",
      `await page.getByRole('button', { name: 'Store' }).click()`,
    ],
    'renamed-no-limit': [
      'drift',
      "getByLabel('Code')",
      `test.setTimeout(2500); await page.getByLabel('Code').fill('a', { timeout: 0 })`,
    ],
    'wrong-total': ['bug', 'toHaveText failed', `await expect(page.getByTestId('total')).toHaveText('Total: 6')`],
    'no-message': ['bug', 'did not appear', `await expect(page.getByText('Thanks')).toBeVisible()`],
    'still-there': ['bug', 'not.toBeVisible', `await expect(page.getByText('Shop')).not.toBeVisible()`],
    'wrong-url': ['bug', 'toHaveURL', `await expect(page).toHaveURL('/done')`],
    'no-download': ['bug', 'waitForEvent', `await page.waitForEvent('download')`],
    'page-mimics-errors': [
      'bug',
      'toBe',
      `expect('Missing secret net::ERR_CONNECTION_REFUSED strict mode violation').toBe('')`,
    ],
    disabled: ['bug', 'disabled', `await page.getByRole('button', { name: 'Pay' }).click({ timeout: 1500 })`],
    twins: ['unclear', 'several', `await page.getByText('Twin').click()`],
    'field-gone': ['unclear', 'was not found', `await expect(page.getByLabel('Name')).toHaveValue('a')`],
    thrown: ['unclear', 'neither', `throw new TypeError('oops')`],
    down: ['blocked', 'could not be reached', `await page.goto('${dead.url}')`],
    secret: ['blocked', 'Missing secret PIN', `throw new Error('Missing secret PIN. Set it.')`],
  };
  const config = {
    workers: 2,
    expect: { timeout: 700 },
    use: { baseURL: app.url, actionTimeout: 700, navigationTimeout: 20_000, launchOptions },
  };
  const project = createProject({
    'playwright.config.js': `export default ${JSON.stringify(config)}`,
    ...specFiles(Object.fromEntries(Object.entries(cases).map(([slug, [, , code]]) => [slug, spec(step(code))]))),
  });
  const cli = join(repoRoot, 'node_modules/@playwright/test/cli.js');
  const report = await new Promise((resolve) => {
    const options = { cwd: project.root, env: { ...process.env, PLAYWRIGHT_NO_COPY_PROMPT: '1' } };
    execFile(process.execPath, [cli, 'test', '--reporter=json'], options, (_, stdout) => resolve(JSON.parse(stdout)));
  });

  const outcomes = new Map(
    [...testsByFile(report)].map(([file, tests]) => [basename(file, '.spec.ts'), outcomeOf(tests)]),
  );
  for (const [slug, [kind, reason]] of Object.entries(cases)) {
    expect.soft(outcomes.get(slug), slug).toMatchObject({
      status: 'failed',
      verdict: { kind, reason: expect.stringContaining(reason) },
      failure: { step: 'Inner', line: 3, message: expect.not.stringMatching(/\d \||spec\.ts|\[\d+m/) },
    });
  }
});
