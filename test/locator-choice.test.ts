import { expect, test } from 'vitest';
import { click, fill, sharedRecorder, times } from './helpers/recorder.ts';

// The browser reaches our loopback site under another name, by using it as its proxy. Nothing there is replayed.
const app = sharedRecorder({
  files: (server) => ({
    'playwright.config.mjs': `export default { use: { proxy: { server: '${server}' } } };`,
    'hover.config.mjs': "export default { reset: '/reset' };",
  }),
  env: { HOVER_TARGET: 'http://staging.example.test' },
});
const squeezed = (spec) => spec.replace(/\s*\n\s*/g, '').replaceAll('"', "'");

test('an app that is not on this machine is not replayed, reset or verified, and its spec is unproven', async () => {
  let requests = 0;
  const counted = () => ++requests && `<button onclick="say('Hello')">Greet</button>`;
  await app.open(counted, { '/reset': counted });
  await app.act(click('button'));
  const { reply, spec } = await app.save('Greet on staging');
  expect(reply).toMatch(/UNPROVEN.*not this machine.*allowReplay/);
  expect(spec).toContain('Hello');
  expect(await app.fails('verify_specs')).toContain('allowReplay');
  expect(requests).toBe(1);
});

test('the locator is the best that the element has, whatever it was named by', async () => {
  const fields = {
    '<label>Ward <input placeholder="North" data-testid="ward"></label>':
      "getByRole('textbox', { name: 'Ward', exact: true })",
    '<input type="password" aria-label="PIN">': "getByLabel('PIN', { exact: true })",
    '<input data-testid="bed" id="mui-4">': "getByTestId('bed')",
    '<input name="doctor" data-testid="f-8c41e9a2" id="radix-3">': "locator('input[name='doctor']')",
    '<div><b>Diet</b><div contenteditable>No nuts</div></div>': "getByText('Diet', { exact: true })",
  };
  await app.open(`${Object.keys(fields)
    .map((field, index) => `<div id="x${index}">${field}</div>`)
    .join('')}
    <ul><li><b>Lee</b> <button onclick="say('Admitted')">Admit</button></ul>`);
  await app.act(
    ...Object.keys(fields).map((_, index) => fill(`css "#x${index} :is(input, [contenteditable])"`, `Entry-${index}`)),
    click('css "li button"'),
  );
  const spec = squeezed((await app.save('Admit a patient')).spec);
  for (const locator of Object.values(fields)) expect.soft(spec).toContain(locator);
  expect(spec).toMatch(/item ?= ?page\.getByRole\('listitem'\)\.filter\([^;]*'Lee'.*item\.getByRole\([^;]*'Admit'/s);
  expect(spec).not.toMatch(/#x\d|mui-|radix-|8c41|No nuts|\.nth\(|\.first\(/);
});

test('among hundreds of buttons, one is looked for in its container, and labels still name their controls', async () => {
  const reply = await app.open(`<form aria-label="Shift"><label for="lead">Lead</label><input id="lead">
    <button type="button" onclick="say($('#lead').labels instanceof NodeList ? 'Shift saved' : 'Broken')">Save</button></form>
    <ul>${times(600, (bed) => `<li><label>Bed ${bed} <input type="checkbox"></label><button>Free</button>`)}</ul>`);
  expect(reply).toMatch(/textbox "Lead".*checkbox "Bed 1"/s);
  expect(await app.act(fill('textbox "Lead"', 'Night team'), click('button "Save"'))).toContain('Shift saved');
  const spec = squeezed((await app.save('Save a shift')).spec);
  expect(spec).toContain("page.getByRole('textbox', { name: 'Lead'");
  expect(spec).toMatch(/getByRole\('form', \{ name: 'Shift'[^;]*;?.*getByRole\('button', \{ name: 'Save'/);
});

test.each([
  ['an order', "$('ol').append($('li'))", /the order is "Noon", "Night", "Morning"/],
  ['a state', "ariaPressed = 'true'", /aria-pressed="true"/],
  ['a dialog', "$('dialog').showModal()", /"Handover".* is visible/],
  ['an address', "history.pushState(0, '', '/rounds/48213')", /the URL is "…\/rounds\/…"/],
  ['a removal', "$('li').remove()", /"Morning".* is hidden/],
  ['a write with nothing to show', "fetch('/rounds', { method: 'PUT' })", /PUT \/rounds succeeds/],
])('%s that a step caused is asserted', async (name, code, assertion) => {
  await app.open(
    `<ol><li>Morning<li>Noon<li>Night</ol><dialog><h2>Handover</h2></dialog><button aria-pressed="false" onclick="${code}">Go</button>`,
    { '/rounds': 'Done' },
  );
  await app.act(click('button'));
  expect((await app.save(name)).reply).toMatch(assertion);
});
