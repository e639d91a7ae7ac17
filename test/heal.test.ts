import { expect, test } from 'vitest';
import { healingStage, refOf } from './helpers/heal.ts';

const roster = ({
  field = 'Note',
  action = 'Suspend',
  rows = ['Ada', 'Bo', 'Cy'],
  outcome = 'suspended',
  extra = '',
} = {}) => `
  <h1>Roster</h1>
  <label>${field} <input name="note" id="note"></label>
  <table>${rows
    .map(
      (who) => `<tr><td>${who}</td><td>
        ${action && `<button onclick="did('suspend ${who}'); say('${who} ' + outcome + ': ' + note.value)">${action}</button>`}
        <button onclick="did('delete ${who}')">Delete</button></td></tr>`,
    )
    .join('')}</table><script>const outcome = '${outcome}';</script>${extra}`;
const rosterFlow = [
  { do: 'fill', on: 'textbox "Note"', value: 'Late {{unique}}' },
  { do: 'click', on: 'button "Suspend"', in: 'row "Bo"' },
];

test('one pass repairs every drifted step, and changes nothing else in a file that a person has edited', async () => {
  const stage = await healingStage(roster());
  await stage.record('suspend', rosterFlow);
  const edited =
    `\ufeff// Kept   as typed.\n${stage.spec('suspend').replace('.click();', '.click( ); // the second row')}`.replaceAll(
      '\n',
      '\r\n',
    );
  stage.project.write('__vibe_tests__/suspend.spec.ts', edited);
  const sidecar = stage.project.read('.hover/specs/suspend.json');
  stage.change(roster({ field: 'Reason for the record', action: 'Suspend access', rows: ['Cy', 'Di', 'Bo', 'Ada'] }));

  const dry = await stage.cli('heal', '--dry-run');
  expect(dry, dry.stdout).toMatchObject({
    code: 0,
    stdout: expect.stringContaining('Would heal suspend with 2 repairs'),
  });
  expect([stage.spec('suspend'), stage.project.read('.hover/specs/suspend.json')]).toEqual([edited, sidecar]);

  const reply = await stage.ok('heal_spec', { slug: 'suspend' });
  expect(reply).toMatch(/suspend\.spec\.ts:\d+ \(same id; same name attribute/);
  expect(reply).toContain("+ getByRole('textbox', { name: 'Reason for the record', exact: true })");
  expect(stage.spec('suspend')).toBe(
    edited
      .replace("name: 'Note'", "name: 'Reason for the record'")
      .replace("name: 'Suspend'", "name: 'Suspend access'"),
  );
  expect(new Set(stage.app.done)).toEqual(new Set(['suspend Bo']));
  expect(stage.project.read('.hover/specs/suspend.json')).toContain('"name":"Suspend access"');
});

test('a bug is refused, with nothing written and no other control touched', async () => {
  const stage = await healingStage(roster());
  await stage.record('suspend', rosterFlow);
  const recorded = stage.spec('suspend');
  const refusal = async (page) => {
    stage.change(page);
    const reply = await stage.fails('heal_spec', { slug: 'suspend' });
    expect(stage.spec('suspend')).toBe(recorded);
    return reply;
  };

  expect(await refusal(roster({ action: '' }))).toMatch(/\[bug\].*button "Delete" \[e\d+\].*: it was there before/s);
  expect(stage.app.done).toEqual([]);
  expect(await refusal(roster({ rows: ['Ada', 'Bob', 'Cy'] }))).toContain(
    'The text that picks a row is an expected value',
  );
  expect(stage.app.done).toEqual([]);
  expect(await refusal(roster({ action: 'Suspend access', outcome: 'not suspended' }))).toMatch(
    /\[bug\].*The outcome is wrong.*not written/s,
  );
  stage.app.status = 503;
  expect(await refusal(roster({ action: 'Suspend access', extra: "<script>fetch('/api')</script>" }))).toMatch(
    /\[bug\].*GET \/api 503/s,
  );
  expect(stage.app.done).toEqual([]);
});

const editor = (control) => `<h1>Draft</h1><label>Title <input></label>${control}`;
const publish = (caption, code = 'publish') =>
  `<button onclick="did('${code}'); say('It is live')">${caption}</button>`;

test('where it will not repair, the agent can insert steps and name the element, and the assertions stay', async () => {
  const stage = await healingStage(editor(publish('Publish')));
  await stage.record('publish', [
    { do: 'fill', on: 'textbox "Title"', value: 'Spring' },
    { do: 'click', on: 'button "Publish"' },
  ]);
  const recorded = stage.spec('publish');
  await stage.ok('browser_navigate', { url: '/', fresh: true });
  await stage.ok('browser_act', { steps: [{ do: 'click', on: 'button "Publish"' }] });
  expect(await stage.fails('heal_spec', { slug: 'publish', use: 'e1' })).toContain('just the slug first');

  stage.change(
    editor(
      `<button onclick="menu.hidden = false">More</button><div id="menu" hidden>${publish('Go public', 'ship')}</div>`,
    ),
  );
  expect(await stage.fails('heal_spec', { slug: 'publish' })).toContain('The browser is at that step');
  expect(await stage.ok('browser_snapshot')).toContain('Spring');
  const opened = await stage.ok('browser_act', { steps: [{ do: 'click', on: 'button "More"' }] });
  const second = await stage.fails('heal_spec', { slug: 'publish', insert: true });
  expect(second).toMatch(/\[unclear\].*"Go public" \[e\d+\].*: its handler code changed as well/s);
  expect(refOf(second, 'Go public')).not.toBe(refOf(opened, 'Go public'));
  expect(stage.app.done).toEqual([]);

  await stage.ok('heal_spec', { slug: 'publish', use: refOf(second, 'Go public') });
  const line = (name) => `    await page.getByRole('button', { name: '${name}', exact: true }).click();\n`;
  expect(stage.spec('publish')).toBe(recorded.replace(line('Publish'), line('More') + line('Go public')));

  // The recording that was under way has been kept.
  expect(await stage.fails('crystallize_spec', { name: 'earlier' })).toContain('Step 2 failed');
});

test('a drifted sign-in is healed once, in the support file, and no secret reaches a sidecar', async () => {
  const app = (caption) => `<h1>Desk</h1><main id="view"></main><script>
    const inside = () => { view.innerHTML = '<p>Hello ' + sessionStorage.who + '</p><button onclick="say(\\'Filed\\')">File</button>'; };
    if (sessionStorage.who) inside();
    else view.innerHTML = '<form onsubmit="event.preventDefault(); sessionStorage.who = who.value; inside()"><label>User <input name="who"></label><label>Password <input type="password"></label><button>${caption}</button></form>';
  </script>`;
  const secrets = { HOVER_CLERK_USER: 'clerk@example.com', HOVER_CLERK_PASS: 'sample-pass-7' };
  const stage = await healingStage(app('Sign in'), {}, secrets);
  const signIn = [
    { do: 'fill', on: 'textbox "User"', value: '{{env:HOVER_CLERK_USER}}' },
    { do: 'fill', on: 'label "Password"', value: '{{env:HOVER_CLERK_PASS}}' },
    { do: 'click', on: 'button "Sign in"' },
  ];
  await stage.record('sign-in', signIn, { signsIn: 'clerk' });
  await stage.record('file', [{ do: 'click', on: 'button "File"' }], { start: { as: 'clerk' } });
  const specs = [stage.spec('sign-in'), stage.spec('file')];

  stage.change(app('Enter the desk'));
  expect(await stage.ok('heal_spec', { slug: 'file' })).toContain('hover-support.ts:');
  expect([stage.spec('sign-in'), stage.spec('file')]).toEqual(specs);
  expect(await stage.ok('verify_specs')).toContain('2 passed');
  const sidecars = ['sign-in', 'file'].map((slug) => stage.project.read(`.hover/specs/${slug}.json`));
  expect(sidecars[0]).toContain('"name":"Enter the desk"');
  for (const secret of Object.values(secrets)) expect(sidecars.join()).not.toContain(secret);
});

const cart = ({ save, close = '' }) => `<h1>Basket</h1>${close}
  <ul><li>Tea <button onclick="did('add tea')">More</button></li><li>Jam <button onclick="did('add jam')">More</button></li></ul>${save}`;
const pageObject = `import type { Page } from "@playwright/test";

export class Basket {
    readonly save;
    constructor(readonly page: Page) {
        this.save = page.getByTestId("save-basket");   // the green one
    }
}
`;
const handWritten = `import { test as base, expect } from "@playwright/test";
import { Basket } from "./basket";

const test = base.extend<{ basket: Basket }>({ basket: async ({ page }, use) => use(new Basket(page)) });
test.beforeEach(({ page }) => page.goto("/"));

test("saves", async ({ page, basket }) => {
    await page.getByRole("button", { name: "Got it" }).click({ timeout: 200 }).catch(() => {});
    for (const item of ["Tea", "Jam"]) await page.getByRole("listitem").filter({ hasText: item }).getByRole("button", { name: "More" }).click();
    await basket.save.click();
    await expect(page.getByRole("status")).toHaveText("Saved");
});
`;

test("a person's spec is healed through its fixtures and page objects, and gains fingerprints", async () => {
  const save = (attributes, caption = 'Keep') =>
    `<button ${attributes} onclick="did('save'); say('Saved')">${caption}</button>`;
  const files = { '__vibe_tests__/basket.ts': pageObject, '__vibe_tests__/saves.spec.ts': handWritten };
  const drifted = cart({
    save: save('data-testid="basketSaveButton"'),
    close: `<a href="#" onclick="did('close')">Got it</a>`,
  }).replaceAll(/<button (onclick="did\('add \w+'\)")>More<\/button>/g, '<a href="#" $1>More</a>');
  const stage = await healingStage(drifted, files);

  expect(await stage.ok('heal_spec', { slug: 'saves' })).toContain('with 2 repairs');
  expect(stage.project.read('__vibe_tests__/basket.ts')).toBe(pageObject.replace('save-basket', 'basketSaveButton'));
  expect(stage.spec('saves')).toBe(
    handWritten.replace('getByRole("button", { name: "More" })', 'getByRole("link", { name: "More", exact: true })'),
  );
  expect(stage.app.done).not.toContain('close');

  // Nothing in the locator says that this is the same button. The fingerprint does.
  stage.change(drifted.replace('data-testid="basketSaveButton"', 'class="primary"'));
  await stage.ok('heal_spec', { slug: 'saves' });
  expect(stage.project.read('__vibe_tests__/basket.ts')).toContain(
    'getByRole("button", { name: "Keep", exact: true })',
  );
});

test('a shared locator is changed only where it has drifted, and an assertion that it is gone follows it', async () => {
  const wizard = (last) => `<h1>Wizard</h1><div id="view"><button onclick="next()">Next</button></div><script>
    const next = () => { view.innerHTML = '<p>Last page</p><${last} href="#" onclick="this.remove(); say(\\'Done\\')">Next</${last}>'; };
  </script>`;
  const spec = `import { expect, test } from '@playwright/test';
test('wizard', async ({ page }) => {
  await page.goto('/');
  const next = page.getByRole('button', { name: 'Next' });
  await next.click();
  await next.click();
  await expect(page.getByRole('button', { name: 'Next' })).toBeHidden();
  await page.click('#done-button', { timeout: 4000 });
});
`;
  const stage = await healingStage(`${wizard('a')}<button id="btnDone">Finish</button>`, {
    '__vibe_tests__/wizard.spec.ts': spec,
  });
  await stage.ok('heal_spec', { slug: 'wizard' });
  const link = "page.getByRole('link', { name: 'Next', exact: true })";
  expect(stage.spec('wizard').split('\n').slice(3, 8)).toEqual([
    "  const next = page.getByRole('button', { name: 'Next' });",
    '  await next.click();',
    `  await ${link}.click();`,
    `  await expect(${link}).toBeHidden();`,
    "  await page.getByRole('button', { name: 'Finish', exact: true }).click({ timeout: 4000 });",
  ]);
});

test('it is blocked by an app that is down, a target on another machine, and a damaged sidecar', async () => {
  const stage = await healingStage('', {
    '__vibe_tests__/saves.spec.ts': handWritten,
    '__vibe_tests__/basket.ts': pageObject,
  });
  const down = await stage.cli('heal', 'saves', '--json', '--target', 'http://127.0.0.1:1');
  expect(down.code).toBe(1);
  expect(JSON.parse(down.stdout).results).toMatchObject([{ outcome: 'refused', verdict: { kind: 'blocked' } }]);
  expect(await stage.fails('heal_spec', { slug: 'save' })).toContain('Did you mean saves?');

  const remote = await healingStage(
    '',
    { '__vibe_tests__/saves.spec.ts': handWritten },
    { HOVER_TARGET: 'https://shop.example' },
  );
  expect(await remote.fails('heal_spec', { slug: 'saves' })).toMatch(/\[blocked\].*not this machine/s);

  stage.project.write(
    '.hover/specs/saves.json',
    '{"version":1,"name":"saves","proven":true,"controls":[{"locator":1}]}',
  );
  expect(await stage.fails('heal_spec', { slug: 'saves' })).toContain(
    '.hover/specs/saves.json has no valid "controls"',
  );
});

test('a renamed section is followed by its own fields, and its twin does not stand in for one that is gone', async () => {
  const sections = (titles) =>
    `${Object.entries(titles)
      .map(
        ([key, title]) => `<fieldset name="${key}"><legend>${title}</legend>
          <label>Postcode <input name="${key}_postcode"></label>
          <button onclick="did(parentNode.name); say('Stored')">Save</button></fieldset>`,
      )
      .join('')}`;
  const stage = await healingStage(sections({ bill: 'Billing', ship: 'Shipping' }));
  await stage.record('address', [
    { do: 'fill', on: 'textbox "Postcode"', in: 'group "Billing"', value: 'N1' },
    { do: 'click', on: 'button "Save"', in: 'group "Billing"' },
  ]);
  const recorded = stage.spec('address');

  stage.change(sections({ ship: 'Shipping', gift: 'Gift' }));
  await stage.fails('heal_spec', { slug: 'address' });
  expect(stage.app.done).toEqual([]);

  stage.change(sections({ ship: 'Delivery', bill: 'Invoices' }));
  await stage.ok('heal_spec', { slug: 'address' });
  expect(stage.spec('address')).toBe(recorded.replaceAll("name: 'Billing'", "name: 'Invoices'"));
  expect(new Set(stage.app.done)).toEqual(new Set(['bill']));
});

test('scrolling, a hidden file input and a drag are healed, and no drag starts towards a target that is gone', async () => {
  const desk = ({ list = 'Parcels', file = 'Attach label', lane = 'Done' } = {}) => `
    <section id="parcels" aria-label="${list}" tabindex="0" style="height: 60px; overflow: auto"><p style="margin-top: 300px">Last parcel</p></section>
    <label>${file} <input type="file" name="label" hidden></label>
    <div ondragover="event.preventDefault()" ondrop="did(event.target.id); say('Moved')">
      <p id="card" draggable="true">Fix roof</p>${lane && `<section id="finished" aria-label="${lane}" style="height: 60px"></section>`}
    </div>`;
  const stage = await healingStage(desk(), { 'label.txt': 'Fragile' });
  await stage.record('desk', [
    { do: 'scroll', on: 'region "Parcels"', to: 'text "Last parcel"' },
    { do: 'upload', on: 'text "Attach label"', value: 'label.txt' },
    { do: 'drag', on: 'text "Fix roof"', to: 'region "Done"' },
  ]);

  stage.change(desk({ lane: '' }));
  expect(await stage.fails('heal_spec', { slug: 'desk' })).toContain('It is not on the page');
  expect(stage.app.done).toEqual([]);

  stage.change(desk({ list: 'Shipments', file: 'Your sticker', lane: 'Completed' }));
  expect(await stage.ok('heal_spec', { slug: 'desk' })).toContain('with 3 repairs');
  expect(new Set(stage.app.done)).toEqual(new Set(['finished']));
});
