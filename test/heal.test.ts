import { afterAll, beforeAll, beforeEach, expect, test } from 'vitest';
import { healingStage, refOf } from './helpers/heal.ts';

const publish = (caption, code = 'publish') =>
  `<button onclick="did('${code}'); say('It is live')">${caption}</button>`;

const roster = ({ field = 'Note', action = 'Suspend', rows = ['Ada', 'Bo', 'Cy'], outcome = 'suspended' }) => `
  <h2>Roster</h2>
  <label>${field} <input name="note" id="note"></label>
  <table>${rows
    .map(
      (who) => `<tr><td>${who}</td><td>
        ${action && `<button onclick="did('suspend ${who}'); say('${who} ' + outcome + ': ' + note.value)">${action}</button>`}
        <button onclick="did('delete ${who}')">Delete</button></td></tr>`,
    )
    .join('')}</table><script>const outcome = '${outcome}';</script>`;

const addresses = ({ titles = { bill: 'Billing', ship: 'Shipping' } }) =>
  Object.entries(titles)
    .map(
      ([key, title]) => `<fieldset name="${key}"><legend>${title}</legend>
        <label>Postcode <input name="${key}_postcode"></label>
        <button onclick="did(parentNode.name); say('Stored')">Save</button></fieldset>`,
    )
    .join('');

const parcels = ({ list = 'Parcels', file = 'Attach label', lane = 'Done' }) => `
  <section id="parcels" aria-label="${list}" tabindex="0" style="height: 60px; overflow: auto"><p style="margin-top: 300px">Last parcel</p></section>
  <label>${file} <input type="file" name="label" hidden></label>
  <div ondragover="event.preventDefault()" ondrop="did(event.target.id); say('Moved')">
    <p id="card" draggable="true">Fix roof</p>${lane && `<section id="finished" aria-label="${lane}" style="height: 60px"></section>`}
  </div>`;

const desk = ({ enter = 'Sign in', publishing = publish('Publish'), extra = '', ...parts } = {}) => `<h1>Desk</h1>
  <form id="door" onsubmit="event.preventDefault(); sessionStorage.who = who.value; letIn()">
    <label>User <input name="who"></label><label>Password <input type="password"></label><button>${enter}</button>
  </form>
  <main id="inside" hidden>${roster(parts)}<h2>Post</h2><div>${publishing}</div>${addresses(parts)}${parcels(parts)}</main>
  <script>
    const letIn = () => { door.remove(); inside.hidden = false; };
    if (sessionStorage.who) letIn();
  </script>${extra}`;

const secrets = { HOVER_CLERK_USER: 'clerk@example.com', HOVER_CLERK_PASS: 'sample-pass-7' };
const SPEC = '__vibe_tests__/desk.spec.ts';
const SIDECARS = ['.hover/specs/sign-in.json', '.hover/specs/desk.json'];
const FILES = [SPEC, '__vibe_tests__/sign-in.spec.ts', '__vibe_tests__/hover-support.ts', ...SIDECARS];

// Each start of Playwright's runner takes seconds, so all cases begin from one recording.
const endings = [];
const stage = {};
const recorded = {};
const files = () => Object.fromEntries(FILES.map((file) => [file, stage.project.read(file)]));

beforeAll(async () => {
  Object.assign(stage, await healingStage(desk(), { 'label.txt': 'Fragile' }, secrets, (end) => endings.unshift(end)));
  const signIn = [
    { do: 'fill', on: 'textbox "User"', value: '{{env:HOVER_CLERK_USER}}' },
    { do: 'fill', on: 'label "Password"', value: '{{env:HOVER_CLERK_PASS}}' },
    { do: 'click', on: 'button "Sign in"' },
  ];
  await stage.record('sign-in', signIn, { signsIn: 'clerk' });
  const steps = [
    { do: 'fill', on: 'textbox "Note"', value: 'Late {{unique}}' },
    { do: 'click', on: 'button "Suspend"', in: 'row "Bo"' },
    { do: 'click', on: 'button "Publish"' },
    { do: 'fill', on: 'textbox "Postcode"', in: 'group "Billing"', value: 'N1' },
    { do: 'click', on: 'button "Save"', in: 'group "Billing"' },
    { do: 'scroll', on: 'region "Parcels"', to: 'text "Last parcel"' },
    { do: 'upload', on: 'text "Attach label"', value: 'label.txt' },
    { do: 'drag', on: 'text "Fix roof"', to: 'region "Done"' },
  ];
  await stage.record('desk', steps, { start: { as: 'clerk' } });
  Object.assign(recorded, files());
});
beforeEach(() => {
  for (const file of FILES) stage.project.write(file, recorded[file]);
  stage.app.status = 200;
});
afterAll(async () => {
  for (const end of endings) await end();
});

test('where it will not repair, the agent can insert steps and name the element, and the assertions stay', async () => {
  await stage.ok('browser_navigate', { url: '/', fresh: true, as: 'clerk' });
  await stage.ok('browser_act', { steps: [{ do: 'click', on: 'button "Publish"' }] });
  expect(await stage.fails('heal_spec', { slug: 'desk', use: 'e1' })).toContain('just the slug first');

  const menu = `<button onclick="menu.hidden = false">More</button><div id="menu" hidden>${publish('Go public', 'ship')}</div>`;
  stage.change(desk({ publishing: menu }));
  expect(await stage.fails('heal_spec', { slug: 'desk' })).toContain('The browser is at that step');
  expect(await stage.ok('browser_snapshot')).toContain('Bo suspended: Late');
  const opened = await stage.ok('browser_act', { steps: [{ do: 'click', on: 'button "More"' }] });
  const second = await stage.fails('heal_spec', { slug: 'desk', insert: true });
  expect(second).toMatch(/\[unclear\].*"Go public" \[e\d+\].*: its handler code changed as well/s);
  expect(refOf(second, 'Go public')).not.toBe(refOf(opened, 'Go public'));
  expect(new Set(stage.app.done)).toEqual(new Set(['suspend Bo']));

  await stage.ok('heal_spec', { slug: 'desk', use: refOf(second, 'Go public') });
  const line = (name) => `    await page.getByRole('button', { name: '${name}', exact: true }).click();\n`;
  expect(stage.spec('desk')).toBe(recorded[SPEC].replace(line('Publish'), line('More') + line('Go public')));

  // The recording that was under way has been kept.
  expect(await stage.fails('crystallize_spec', { name: 'earlier' })).toContain('Step 2 failed');
});

test('one pass repairs every drifted step and the sign-in, and changes nothing else in a file that a person has edited', async () => {
  const edited =
    `\ufeff// Kept   as typed.\n${recorded[SPEC].replace('.click();', '.click( ); // the second row')}`.replaceAll(
      '\n',
      '\r\n',
    );
  stage.project.write(SPEC, edited);
  stage.change(
    desk({
      enter: 'Enter the desk',
      field: 'Reason for the record',
      action: 'Suspend access',
      rows: ['Cy', 'Di', 'Bo', 'Ada'],
      titles: { ship: 'Delivery', bill: 'Invoices' },
      list: 'Shipments',
      file: 'Your sticker',
      lane: 'Completed',
    }),
  );

  const reply = await stage.ok('heal_spec', { slug: 'desk' });
  expect(reply).toContain('with 8 repairs');
  expect(reply).toContain('hover-support.ts:');
  expect(reply).toMatch(/desk\.spec\.ts:\d+ \(same id; same name attribute/);
  expect(reply).toContain("+ getByRole('textbox', { name: 'Reason for the record', exact: true })");
  expect(stage.spec('desk')).toBe(
    edited
      .replace("name: 'Note'", "name: 'Reason for the record'")
      .replace("name: 'Suspend'", "name: 'Suspend access'")
      .replaceAll("name: 'Billing'", "name: 'Invoices'")
      .replace("name: 'Parcels'", "name: 'Shipments'")
      .replace("Label('Attach label'", "Label('Your sticker'")
      .replace("name: 'Done'", "name: 'Completed'"),
  );
  expect(new Set(stage.app.done)).toEqual(new Set(['suspend Bo', 'publish', 'bill', 'finished']));

  // The sign-in has been healed for its own spec too.
  expect(stage.spec('sign-in')).toBe(recorded['__vibe_tests__/sign-in.spec.ts']);
  expect(await stage.ok('verify_specs', { specs: ['sign-in'] })).toContain('1 passed');
  const sidecars = SIDECARS.map((file) => stage.project.read(file));
  expect(sidecars[0]).toContain('"name":"Enter the desk"');
  expect(sidecars[1]).toContain('"name":"Suspend access"');
  for (const secret of Object.values(secrets)) expect(sidecars.join()).not.toContain(secret);
});

test.each([
  ['a control that is gone', { action: '' }, /\[bug\].*button "Delete" \[e\d+\].*: it was there before/s, []],
  [
    'a wrong outcome behind a drift',
    { action: 'Suspend access', outcome: 'not suspended' },
    /\[bug\].*The outcome is wrong.*not written/s,
    ['suspend Bo'],
  ],
  [
    'a drift after a server error',
    { action: 'Suspend access', extra: "<script>fetch('/api')</script>" },
    /\[bug\].*GET \/api 503/s,
    [],
  ],
  ['a drag towards a target that is gone', { lane: '' }, /It is not on the page/, ['suspend Bo', 'publish', 'bill']],
])('%s is refused, with nothing written and no other control touched', async (_, parts, reason, done) => {
  stage.app.status = 503;
  stage.change(desk(parts));
  expect(await stage.fails('heal_spec', { slug: 'desk' })).toMatch(reason);
  expect(files()).toEqual(recorded);
  expect(stage.app.done).toEqual(done);
});

test('it is blocked by an app that is down, a target on another machine, and a damaged sidecar', async () => {
  const down = await stage.cli('heal', 'desk', '--json', '--target', 'http://127.0.0.1:1');
  expect(down.code).toBe(1);
  expect(JSON.parse(down.stdout).results).toMatchObject([{ outcome: 'refused', verdict: { kind: 'blocked' } }]);
  expect(await stage.fails('heal_spec', { slug: 'des' })).toContain('Did you mean desk?');

  const remote = await healingStage('', { [SPEC]: recorded[SPEC] }, { HOVER_TARGET: 'https://shop.example' });
  expect(await remote.fails('heal_spec', { slug: 'desk' })).toMatch(/\[blocked\].*not this machine/s);

  stage.project.write(SIDECARS[1], '{"version":1,"name":"desk","proven":true,"controls":[{"locator":1}]}');
  expect(await stage.fails('heal_spec', { slug: 'desk' })).toContain('.hover/specs/desk.json has no valid "controls"');
});
