import { expect, test } from 'vitest';
import { healingStage } from './helpers/heal.ts';

const specOf = (...tests) =>
  `import { expect, test } from '@playwright/test';\ntest.beforeEach(({ page }) => page.goto('/'));\n${tests.join('\n')}\n`;

test('without a fingerprint, the one row that is left does not stand in for a row that is gone', async () => {
  const stage = await healingStage(
    `<ul><li id="user-ada"><span>Ada</span> <button class="remove" onclick="did('remove Ada')">Remove</button></li></ul>`,
  );
  for (const locator of [`locator('#user-cy > .remove')`, `getByRole('button', { name: 'Remove' }).nth(1)`]) {
    stage.project.write(
      '__vibe_tests__/remove.spec.ts',
      specOf(`test('removes', ({ page }) => page.${locator}.click());`),
    );
    expect(await stage.fails('heal_spec', { slug: 'remove' })).toContain('Not healed');
    expect(stage.app.done).toEqual([]);
  }
});

test('a suite outside the specs folder is healed around its waits, staged errors and expected failures', async () => {
  const suite = specOf(`
const closeBanner = async (page) => {
  await page.getByRole('button', { name: 'Got it' }).click({ timeout: 100 });
};
test('guests cannot leave', async ({ page }) => {
  await expect(page.getByRole('button', { name: 'Sign out' })).toBeHidden();
});
test.skip('has a map', () => {});
test.fail('has a help link', async ({ page }) => {
  await expect(page.getByText('Help')).toBeVisible({ timeout: 100 });
});
test('members can, while the news is down', async ({ page }) => {
  await page.route('**/news', (route) => route.fulfill({ status: 500 }));
  await page.evaluate(() => fetch('/news'));
  try {
    await closeBanner(page);
  } catch {}
  await page.waitForSelector('#enter-button');
  await page.click('#enter-button');
  const leave = page.getByRole('button', { name: 'Sign out' });
  try {
    await leave.waitFor();
    await leave.click();
  } catch (error) {
    throw new Error('Could not leave', { cause: error });
  }
  await expect(page.getByRole('status')).toHaveText('Bye');
});`);
  const stage = await healingStage(
    `<a href="#" onclick="did('close')">Got it</a>
    <button id="btnEnter" onclick="out.hidden = false">Come in</button>
    <button id="out" hidden onclick="say('Bye')">Log out</button>`,
    { 'e2e/door.spec.js': suite },
  );

  await stage.ok('heal_spec', { slug: 'e2e/door.spec.js' });
  const enter = "page.getByRole('button', { name: 'Come in', exact: true })";
  expect(stage.project.read('e2e/door.spec.js')).toBe(
    suite
      .replaceAll("'Sign out' }", "'Log out', exact: true }")
      .replace("page.waitForSelector('#enter-button')", `${enter}.waitFor()`)
      .replace("page.click('#enter-button')", `${enter}.click()`),
  );
  expect(stage.app.done).toEqual([]);
});

test('an error that the app had while the spec passed does not stop a later repair', async () => {
  const page = (caption) =>
    `<script>analytics.start()</script><button id="go" onclick="say('Sent')">${caption}</button>`;
  const stage = await healingStage(page('Send'), {
    '__vibe_tests__/send.spec.ts': specOf(`test('sends', ({ page }) => page.getByText('Send').click());`),
  });
  expect(await stage.ok('heal_spec', { slug: 'send' })).toContain('passes as it is');
  stage.change(page('Submit'));
  expect(await stage.ok('heal_spec', { slug: 'send' })).toContain('with 1 repair');
});

test('an action that fails by itself is reported at its line in the spec', async () => {
  const stage = await healingStage('<button>Send</button>', {
    '__vibe_tests__/send.spec.ts': specOf(`test('sends', ({ page }) => page.getByText('Send').fill('x'));`),
  });
  expect(await stage.fails('heal_spec', { slug: 'send' })).toContain('at __vibe_tests__/send.spec.ts:3');
});

test('a setup project that fails is named, with its own error', async () => {
  const stage = await healingStage('<h1>Closed</h1>', {
    'playwright.config.ts': `export default { projects: [
      { name: 'setup', testMatch: 'auth.setup.ts' }, { name: 'chromium', dependencies: ['setup'] }] };`,
    'auth.setup.ts': specOf(`test('signs in', ({ page }) => expect(page.getByRole('heading')).toHaveText('Welcome'));`),
    '__vibe_tests__/home.spec.ts': specOf(`test('opens', () => {});`),
  });
  expect(await stage.fails('heal_spec', { slug: 'home' })).toMatch(/auth\.setup\.ts failed.*Received: "Closed"/s);
});
