// Each of the widget's actions, from the input to the frame that shows its result. `-- -t <part>` runs one part.
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { afterAll, onTestFinished, test } from 'vitest';
import { listen } from '../../examples/shop/server/listen.ts';
import { claudeCodeEnv, scriptedModel } from '../../test/helpers/claude-code.ts';
import { startVite, viteProject } from '../../test/helpers/service.ts';
import { handsOn, launchOwnBrowser, sitAt } from '../../test/helpers/widget.ts';
import { createMembersApp, sampleMembers } from '../apps/members.ts';
import { addTask, createTasksApp } from '../apps/tasks.ts';
import { describeMachine } from '../report.ts';
import { fillSuite } from '../scale/suite.ts';
import { tableOf } from '../scale/table.ts';
import { stopwatch } from './stopwatch.ts';

const ROUNDS = 3;
const editButton = (row) => `tbody tr:nth-child(${row}) button`;
const lastStep = (number) => `.steps li:nth-child(${number}):not(.typing)`;

function part(name, unit, usual, run) {
  test(name, async () => console.log(`\n${await tableOf({ unit, usual, run })}\n`));
}

async function serve(app) {
  const { url, close } = await listen(app);
  onTestFinished(close);
  return url;
}

const serveMembers = (rows) => serve(createMembersApp(sampleMembers(rows), { needsSignIn: false }));

async function sitAtFlow(length) {
  const person = await sitAt(`${await serve(createTasksApp())}/`);
  const steps = Array.from({ length: length / 2 }, (_, index) => addTask(index + 1)).flat();
  await person.service.call('browser_act', { steps });
  await person.press('Open Hoverweave');
  return person;
}

async function save(person, watch, name, label = 'Save') {
  await person.press('Save');
  await person.press('Playwright spec');
  await person.type(name);
  await watch.press(label, 'Prove and save', '.saved:not(.unproven)', name);
}

part('panel', 'rows', 2000, async (rows, time) => {
  const open = { tool: 'mcp__hover__browser_navigate', input: { url: '/' } };
  const model = await scriptedModel(
    Array(ROUNDS)
      .fill([open, { text: 'It opens.' }])
      .flat(),
  );
  const server = JSON.stringify({ proxy: { '/members': await serveMembers(rows) } });
  const project = viteProject({
    'index.html': readFileSync(join(import.meta.dirname, '../apps/members.html')),
    'vite.config.js': `import { hover } from 'hoverweave';
      export default { plugins: [hover({ port: 0 })], server: ${server} };`,
  });
  const vite = await startVite(project, await claudeCodeEnv(model));
  const browser = await launchOwnBrowser();
  const page = await browser.newPage();
  const person = handsOn(() => page);
  const watch = stopwatch(person, time);
  await page.goto(vite.url());
  await page.locator(editButton(rows)).waitFor();
  for (let round = 1; round <= ROUNDS; round++) {
    await watch.press('Open the panel', 'Open Hoverweave', '.composer');
    await watch.input('Type in the prompt', () => person.type('?'), '.send:enabled');
    await watch.press('Send, to the prompt in the log', 'Send', '.asked');
    await watch.next("Then to the agent's first call", '.call');
    await watch.next('Then to the end of a run that opens the page', '.ending', 'Done');
    await person.press('New conversation');

    const spot = await person.spot(editButton(round));
    await watch.press('Fix', 'Fix', '.glass');
    await watch.input('Fix: the outline follows `Tab`', () => person.key('Tab'), '.outline');
    await watch.input('Fix: the outline follows the pointer', () => page.mouse.move(...spot), '.outline', 'button');
    await watch.input('Fix: pick, to the locator', () => page.mouse.click(...spot), '.facts', 'getBy');
    await person.key('Escape');
    await person.press('Minimise');
  }
  await browser.close();
  vite.child.kill();
});

part('record', 'rows', 2000, async (rows, time) => {
  const person = await sitAt(`${await serveMembers(rows)}/`);
  const watch = stopwatch(person, time);
  await person.press('Open Hoverweave');
  await watch.press('Record, to the clean window', 'Record', '.bar .live');
  await person.press('Open Hoverweave');
  for (let round = 1; round <= ROUNDS; round++) {
    const done = person.steps().length;
    await watch.click('Record: a click, to its step', editButton(round), lastStep(done + 1));
    await person.click('[name=team]');
    await watch.input('Record: a first key in a field, to its step', () => person.type('s'), '.typing');
    await watch.input('Record: `Esc`, to its step', () => person.key('Escape'), lastStep(done + 3));
    await person.press('Check text');
    await watch.click(
      'Record: a check, to its step',
      `tbody tr:nth-child(${round}) td:first-child`,
      lastStep(done + 4),
    );
  }
  await watch.press('Stop recording', 'Stop recording', '.more');
  await person.service.close();
});

part('flow', 'steps', 20, async (length, time) => {
  const person = await sitAtFlow(length);
  const watch = stopwatch(person, time);
  await person.press('Steps');
  await watch.press('Record more steps', 'Record more steps', '.recording');
  for (let round = 1; round <= ROUNDS; round++) {
    await person.click('[name=task]');
    await person.type(`Spare ${round}`);
    await watch.until('.typing');
    await watch.click('Record: a click, to its step', 'form button', lastStep(1 + length + 2 * round));
  }
  await watch.press('Stop recording', 'Stop recording', '.more');
  for (let last = length + 2 * ROUNDS; last > length; last--)
    await watch.press('Delete a step', `Delete step ${last + 1}`, `${lastStep(last)}:last-child`);
  await save(person, watch, 'tasks', 'Save after deleting steps');
  await person.service.close();
});

part('save', 'steps', 20, async (length, time) => {
  const person = await sitAtFlow(length);
  await save(person, stopwatch(person, time), 'tasks');
  await person.service.close();
});

part('suite', 'specs', 50, async (count, time) => {
  const person = await sitAt(`${await serve(createTasksApp())}/`);
  const watch = stopwatch(person, time);
  await fillSuite({ ...person.project, call: (name, args) => person.service.call(name, args) }, count);
  await person.press('Open Hoverweave');
  for (let round = 1; round <= ROUNDS; round++) await save(person, watch, `more-${round}`);
  await person.service.close();
});

afterAll(async () => console.log(`${await describeMachine()}.`));
