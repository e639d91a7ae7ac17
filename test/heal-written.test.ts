import { expect, test } from 'vitest';
import { healingStage } from './helpers/heal.ts';

const specOf = (...tests) =>
  `import { expect, test } from '@playwright/test';\ntest.beforeEach(({ page }) => page.goto('/'));\n${tests.join('\n')}\n`;

const pageObject = `import type { Page } from "@playwright/test";

export class Basket {
    readonly save;
    constructor(readonly page: Page) {
        this.save = page.getByTestId("save-basket");   // the green one
    }
}
`;
const suite = `import { test as base, expect } from "@playwright/test";
import { Basket } from "./basket";

const test = base.extend({ basket: async ({ page }, use) => use(new Basket(page)) });
test.beforeEach(({ page }) => page.goto("/"));

const closeBanner = async (page) => {
    await page.getByRole("button", { name: "Got it" }).click({ timeout: 100 });
};
test("guests cannot leave", async ({ page }) => {
    await expect(page.getByRole("button", { name: "Sign out" })).toBeHidden();
});
test.skip("has a map", () => {});
test.fail("has a help link", async ({ page }) => {
    await expect(page.getByText("Help")).toBeVisible({ timeout: 100 });
});
test("members save and leave, while the news is down", async ({ page, basket }) => {
    await page.route("**/news", (route) => route.fulfill({ status: 500 }));
    await page.evaluate(() => fetch("/news"));
    try {
        await closeBanner(page);
    } catch {}
    await page.getByRole("button", { name: "Got it" }).click({ timeout: 100 }).catch(() => {});
    await page.waitForSelector("#enter-button");
    await page.click("#enter-button", { timeout: 4000 });
    for (const item of ["Tea", "Jam"]) await page.getByRole("listitem").filter({ hasText: item }).getByRole("button", { name: "More" }).click();
    const next = page.getByRole("button", { name: "Next" });
    await next.click();
    await next.click(); // the last page
    await expect(page.getByRole("button", { name: "Next" })).toBeHidden();
    await basket.save.click();
    const leave = page.getByRole("button", { name: "Sign out" });
    try {
        await leave.waitFor();
        await leave.click();
    } catch (error) {
        throw new Error("Could not leave", { cause: error });
    }
    await expect(page.getByRole("status")).toHaveText("Bye");
});
`;

test("a person's suite is healed through its fixtures, page objects, waits and shared locators, on data that is reset", async () => {
  const stage = await healingStage(
    `<a href="#" onclick="did('close')">Got it</a>
    <button id="btnEnter" onclick="out.hidden = false">Come in</button>
    <ul>${['Tea', 'Jam'].map((item) => `<li>${item} <a href="#" onclick="add('${item}')">More</a></li>`).join('')}</ul>
    <div id="view"><button onclick="next()">Next</button></div>
    <button data-testid="basketSaveButton" onclick="did('save')">Keep</button>
    <button id="out" hidden onclick="say('Bye')">Log out</button>
    <script>
      const add = () => {};
      const next = () => { view.innerHTML = '<p>Last page</p><a href="#" onclick="this.remove()">Next</a>'; };
    </script>`,
    {
      'e2e/door.spec.js': suite,
      'e2e/basket.ts': pageObject,
      'hover.config.mjs': "export default { reset: '/reset' };",
    },
  );

  await stage.ok('heal_spec', { slug: 'e2e/door.spec.js' });
  const enter = 'page.getByRole("button", { name: "Come in", exact: true })';
  const link = 'page.getByRole("link", { name: "Next", exact: true })';
  expect(stage.project.read('e2e/door.spec.js')).toBe(
    suite
      .replaceAll('"Sign out" }', '"Log out", exact: true }')
      .replace('page.waitForSelector("#enter-button")', `${enter}.waitFor()`)
      .replace('page.click("#enter-button", ', `${enter}.click(`)
      .replace('getByRole("button", { name: "More" })', 'getByRole("link", { name: "More", exact: true })')
      .replace('next.click(); //', `${link}.click(); //`)
      .replace('expect(page.getByRole("button", { name: "Next" }))', `expect(${link})`),
  );
  expect(stage.project.read('e2e/basket.ts')).toBe(pageObject.replace('save-basket', 'basketSaveButton'));
  expect(stage.app.done).toEqual(['reset', 'save', 'reset', 'save']);
  expect(stage.project.read('.hover/specs/e2e/door.spec.js.json')).toContain('"name":"Keep"');
});

test('a spec that passes gains fingerprints, an error that it passed with does not stop a repair, and a dry run writes nothing', async () => {
  const page = (attributes) =>
    `<script>analytics.start()</script><button ${attributes} onclick="say('Sent')">Send</button>`;
  const spec = specOf(`test('sends', ({ page }) => page.getByTestId('go').click());`);
  const stage = await healingStage(page('data-testid="go"'), { '__vibe_tests__/send.spec.ts': spec });
  expect(await stage.ok('heal_spec', { slug: 'send' })).toContain('passes as it is');
  const sidecar = stage.project.read('.hover/specs/send.json');

  // Nothing in the locator says that this is the same button. The fingerprint does.
  stage.change(page('class="primary"'));
  const dry = await stage.cli('heal', '--dry-run');
  expect(dry).toMatchObject({ code: 0, stdout: expect.stringContaining('Would heal send with 1 repair') });
  expect(dry.stdout).toContain("+ getByRole('button', { name: 'Send', exact: true })");
  expect([stage.spec('send'), stage.project.read('.hover/specs/send.json')]).toEqual([spec, sidecar]);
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
