import { expect, onTestFinished, test } from 'vitest';
import { accounts, startShop } from '../examples/shop/index.ts';
import { servePages, sitAt } from './helpers/widget.ts';

const button = (name) => (page) => page.getByRole('button', { name }).first();

test("a person's flow becomes a proven spec, with the password as a secret", { timeout: 240_000 }, async () => {
  const shop = await startShop();
  onTestFinished(() => shop.close());
  const person = await sitAt(`${shop.url}/sign-in`);
  await person.record();

  // No waiting between these: what comes while a step is under way keeps its turn.
  await person.click('[name=email]');
  await person.type(accounts.alice.email);
  await person.click('[name=password]');
  await person.type(accounts.alice.password);
  await person.key('Enter');
  await person.waitForSteps(4);
  await person.click(button(/Add.*cart/));
  await person.waitForSteps(5);
  for (const count of [6, 7]) {
    await person.press(count === 6 ? 'Check text' : 'Check visible');
    await person.click('h1');
    await person.waitForSteps(count);
  }
  await person.press('Stop recording');
  await expect.poll(person.widgetText).toContain('Record more steps');
  await person.press('Delete step 7');
  await person.waitForSteps(6);
  expect(await person.widgetText()).not.toContain(accounts.alice.password);

  await person.press('Save');
  await person.press('Playwright spec');
  await person.type('Buy a mug');
  await person.key('Enter');
  await expect.poll(person.widgetText, { timeout: 180_000 }).toMatch(/✓ saved|Not saved/);
  // Writing the spec makes some dev servers reload the page.
  await person.page().reload();
  await expect.poll(person.widgetText).toContain('It passed under Playwright');
  const spec = person.project.read('__vibe_tests__/buy-a-mug.spec.ts');
  expect(spec).toMatch(/getByRole\('textbox', \{ name: 'Email'.*\.fill\('alice@example.com'\)/);
  expect(spec).toContain('HOVER_PASSWORD');
  expect(spec).not.toContain(accounts.alice.password);
  // The first was inferred, and the second pointed at.
  expect(spec).toContain('Welcome back');
  expect(spec).toMatch(/getByRole\('heading'[^;]*toHaveText/);
  expect(person.project.read('.hover/.env')).toContain(accounts.alice.password);

  await person.press('Save');
  await person.press('Playwright spec');
  await person.type('Buy a mug');
  await person.key('Enter');
  await expect.poll(person.widgetText).toContain('buy-a-mug.spec.ts exists already');
});

const FORM = `<!doctype html><h1>Order</h1>
  <label>Size <select><option>Small<option value=l>Large</select></label>
  <label><input type=checkbox> <span>Gift wrap</span></label>
  <label>Note <input id=note></label>
  <table>${['Ada', 'Bo'].map((name) => `<tr><td>${name}<td><button onclick="this.closest('tr').remove()">Remove</button>`).join('')}</table>
  <p id=title ondblclick="this.textContent = 'Editing'">Untitled</p><p id=plain>Nothing here</p>
  <button id=more onclick="this.dataset.clicks = Number(this.dataset.clicks ?? 0) + 1">More</button>
  <label>Photo <input type=file></label>
  <iframe title=Help srcdoc="<button onclick='this.textContent = 42'>Ask</button>"></iframe>`;

test("each kind of gesture gives the step and the locator that an agent's would", { timeout: 240_000 }, async () => {
  const elsewhere = await servePages({ '/': '<p>Secure</p><p id=total>Total 12</p>' });
  const url = await servePages({
    '/': `${FORM}<iframe title=Pay style="border-width: 30px" src="${elsewhere}"></iframe>`,
  });
  const person = await sitAt(`${url}/`);
  person.project.write('photo.txt', 'a photo');
  await person.record();

  await person.page().locator('select').focus();
  await person.key('ArrowDown');
  await person.waitForSteps(2);
  await person.click('text=Gift wrap');
  await person.waitForSteps(3);
  await person.click('#note');
  await person.type('Héllo!x');
  await person.key('Backspace');
  await person.click('tr:nth-child(2) button');
  await person.waitForSteps(5);
  await person.click('#plain');
  await person.click('#more');
  await expect.poll(() => person.steps().slice(4)).toEqual(['Click "Remove" in "Bo"', 'Click "More"']);
  await person.click((page) => page.frameLocator('[title=Help]').locator('button'));
  await person.waitForSteps(7);
  await person.press('Check value');
  await person.click('#note');
  await person.waitForSteps(8);
  await person.click('[type=file]');
  await expect.poll(person.widgetText).toContain('Which file');
  await person.type('photo.txt\n');
  await person.waitForSteps(9);
  expect(await person.page().locator('#more').getAttribute('data-clicks')).toBe('1');
  await person.press('Check text');
  await person.click((page) => page.frameLocator('[title=Help]').locator('button'));
  await person.press('Check text');
  await person.click((page) => page.frameLocator('[title=Pay]').locator('#total'));
  await person.waitForSteps(11);
  await person.page().reload();
  await person.waitForSteps(12);
  await person.press('Stop recording');
  await expect.poll(() => person.service.isRecording).toBe(false);

  const { session } = person.service.pipeline;
  const recorded = () => session.flow.steps.map((step) => step.action ?? step.check);
  const byPerson = recorded();
  // Once it has stopped, the page has its clicks to itself again.
  await person.click('#more');
  expect(await person.page().locator('#more').getAttribute('data-clicks')).toBe('1');
  expect(recorded()).toHaveLength(12);
  await person.click('[type=file]');
  await expect.poll(person.problems).toEqual([expect.stringContaining('No file chooser opens')]);

  await person.service.call('browser_navigate', { url, fresh: true });
  const steps = [
    { do: 'select', on: 'combobox', value: 'Large' },
    { do: 'check', on: 'checkbox' },
    { do: 'fill', on: 'label "Note"', value: 'Héllo!' },
    { do: 'click', on: 'button "Remove"', in: 'row "Bo"' },
    { do: 'click', on: 'button "More"' },
    { do: 'click', on: 'button "Ask"' },
    { do: 'expect', on: 'css "#note"', is: 'value', value: 'Héllo!' },
    { do: 'upload', on: 'label "Photo"', value: 'photo.txt' },
    { do: 'expect', on: 'button "42"', is: 'text', value: '42' },
    { do: 'expect', on: 'css "#total"', is: 'text', value: 'Total 12' },
    { do: 'reload' },
  ];
  await person.service.call('browser_act', { steps });
  expect(byPerson).toEqual(recorded());
});

const PAGES = {
  '/': `<!doctype html><p id=title ondblclick="this.textContent = 'Editing'">Untitled</p>
    <p id=card draggable=true>Card</p><p id=bin ondragover="return false" ondrop="this.textContent = 'Dropped'">Bin</p>
    <button onclick="this.textContent = prompt('Name?')">Rename</button>
    <input aria-label=User><a href=/next>Next</a>`,
  '/next': `<!doctype html><h1>Next</h1><a href=/ target=_blank>Again</a>
    <style>div:not(:focus-within) button { display: none }</style><div><input aria-label=Find><button onclick="this.textContent = 'None'">Recent</button></div>`,
};

test('double clicks, drags, dialogs, unique values, links, Back and new tabs', { timeout: 240_000 }, async () => {
  const person = await sitAt(`${await servePages(PAGES)}/`);
  await person.press('Open Hoverweave');
  await person.press('Theme');
  await person.press('Minimise');
  await person.record();
  // The clean window has none of the first one's storage.
  expect(await person.inWidget((root) => root.firstElementChild.dataset.theme)).toBe('light');
  const page = person.page();
  const devtools = await page.context().newCDPSession(page);
  await devtools.send('Page.enable');
  // Stands for the person's answer in the browser's own dialog.
  devtools.on('Page.javascriptDialogOpening', async () => {
    await expect.poll(() => person.service.pipeline.session.driver.tabs.withDialog).toBeTruthy();
    await devtools.send('Page.handleJavaScriptDialog', { accept: true, promptText: 'Ada' });
  });

  await person.click('#title', { clickCount: 2 });
  await person.waitForSteps(2);
  const bin = await person.spot('#bin');
  await page.mouse.move(...(await person.spot('#card')));
  await page.mouse.down();
  await page.mouse.move(...bin, { steps: 3 });
  await page.mouse.up();
  await person.waitForSteps(3);
  await person.click('button');
  await expect.poll(() => person.steps()[3]).toContain('answer its dialog');
  await person.click('input');
  await person.type('u{{unique}}');
  await person.key('Tab');
  await person.waitForSteps(6);
  expect(await page.locator('p, button').allTextContents()).toEqual(['Editing', 'Card', 'Dropped', 'Ada']);
  expect(await page.locator('input').inputValue()).toMatch(/^u[a-z\d]{8}$/);
  await person.click('a');
  await person.waitForSteps(7);
  await person.click('a');
  await person.waitForSteps(8);
  await person.click('a');
  await person.waitForSteps(9);
  // Only a style shows the button, so the click into the field has to be a step.
  await person.click('input');
  await person.page().locator('button:visible').waitFor();
  await person.click('button');
  await person.waitForSteps(11);
  await person.page().goBack();
  await person.waitForSteps(12);
  const done = person.service.pipeline.session.actions.map(({ action }) => `${action.do} ${action.tab}`);
  expect(done.join()).toBe(
    'goto 0,dblclick 0,drag 0,click 0,fill 0,press 0,click 0,click 0,click 1,click 1,click 1,back 1',
  );
});

const HURRY = {
  '/': `<!doctype html><h1>Join</h1><button id=slow onclick="fetch('/slow').then(() => { this.textContent = 'Ready' })">Start</button>
    <form action=/done><input name=city aria-label=City value="Old town"><input name=who aria-label=Who>
    <select name=size aria-label=Size><option>Small<option>Medium<option>Large</select>
    <label><input type=checkbox name=news> News</label><input name=note aria-label=Note>
    <button type=button id=twice ondblclick="this.textContent = 'Opened'">Open</button><button>Join</button></form>`,
  '/done': `<!doctype html><h1>Done</h1><input aria-label=Search autofocus><a href=/last>Last</a>`,
  '/last': `<!doctype html><h1>Last</h1><button onclick="fetch('/slow')">Wait</button>
    <button id=undo onclick="history.back()">Undo</button>`,
};

test('all that a person does while a step is under way keeps its turn', { timeout: 240_000 }, async () => {
  const slow = [];
  const url = await servePages({ ...HURRY, '/slow': () => new Promise((answer) => slow.push(answer)) });
  const person = await sitAt(`${url}/`);
  await person.record();
  const page = person.page();
  const devtools = await page.context().newCDPSession(page);
  const compose = (text) => devtools.send('Input.imeSetComposition', { text, selectionStart: 1, selectionEnd: 1 });
  async function whileStepWaits(control, work) {
    await person.click(control);
    await expect.poll(() => slow.length).toBe(1);
    await work();
    slow.pop()('');
  }

  await whileStepWaits('#slow', async () => {
    await person.click('[name=city]', { clickCount: 3 });
    await compose('と');
    await page.keyboard.insertText('東京');
    await person.type(' é Ж!');
    // The next click confirms this one, with the caret inside it.
    await compose('都内');
    await person.click('[name=who]');
    await person.type('A');
    // This one is composed in the field before, which still has the focus.
    await compose('や');
    await page.keyboard.insertText('山田');
    await person.key('Tab');
    await person.type('M');
    await person.key('ArrowDown');
    await person.click('text=News');
    await person.click('#twice', { clickCount: 2 });
    await person.click('[name=note]');
    await compose('ね');
  });
  // The step ends in the middle of a word.
  await person.waitForSteps(2);
  await page.keyboard.insertText('猫');
  await person.type('!\n');
  await page.waitForURL(/done/);
  await page.locator('input:focus').waitFor();
  await person.type('mug');
  await person.click('a');
  await page.waitForURL(/last/);
  await whileStepWaits('button:text("Wait")', () => page.goto(`${url}/last?again`));
  await person.waitForSteps(15);
  await person.click('#undo');
  await person.waitForSteps(16);
  await whileStepWaits('button:text("Wait")', () => page.goBack());
  await expect.poll(() => person.steps().length).toBe(18);
  await person.service.recorder.stop();

  const sent = { city: '東京 é Ж!都内', who: 'A山田', size: 'Large', news: 'on', note: '猫!' };
  expect(Object.fromEntries(new URL(page.url()).searchParams)).toEqual(sent);
  expect(person.problems()).toEqual([]);
  expect(person.steps().slice(1)).toEqual([
    ...['Click "Start"', 'Fill in "City" with "東京 é Ж!都内"', 'Fill in "Who" with "A山田"', 'Press Tab in "Who"'],
    ...[
      'Select "Medium" in "Size"',
      'Select "Large" in "Size"',
      'Check "News"',
      'Double-click "Open"',
      'Fill in "Note" with "猫!"',
    ],
    ...['Press Enter in "Note"', 'Fill in "Search" with "mug"', 'Click "Last"', 'Click "Wait"', 'Open /last?again'],
    ...['Click "Undo"', 'Click "Wait"', 'Go back'],
  ]);
});

test("the widget is out of the agent's sight and way", async () => {
  const url = await servePages({
    '/': `<meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'unsafe-inline'; require-trusted-types-for 'script'">
      <label style="position: fixed; right: 100px; bottom: 200px"><input type=checkbox> Save</label>`,
  });
  const person = await sitAt(`${url}/`);
  const { service } = person;
  const picture = async () => (await service.pipeline.call('browser_screenshot', {})).content[0].data;
  await person.press('Open Hoverweave');
  await expect.poll(person.widgetText).toContain('What should be tested?');
  const withPanel = await picture();
  await person.press('Minimise');
  expect(await picture()).toBe(withPanel);
  await person.press('Open Hoverweave');

  expect(await service.call('browser_snapshot', {})).not.toMatch(/Hoverweave|Record/);
  expect(await person.page().getByText('Save').count()).toBe(1);
  await service.call('browser_act', { steps: [{ do: 'check', on: 'checkbox' }] });
  expect(await person.page().getByRole('checkbox').isChecked()).toBe(true);

  await person.press('Minimise');
  service.widgets.broadcast({ type: 'event', payload: { kind: 'session_end', isError: false, turns: 2 } });
  await expect.poll(person.widgetText).toContain('Done · 2 turns');
});
