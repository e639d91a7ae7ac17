import { readdirSync, readFileSync, rmSync } from 'node:fs';
import { expect, test } from 'vitest';
import { click, fill, sharedRecorder, times } from './helpers/recorder.ts';
import { verifyJson } from './helpers/verify.ts';

const app = sharedRecorder({
  files: {
    'playwright.config.ts': `export default { testDir: '.', snapshotDir: 'shots', ignoreSnapshots: true, projects: [{ name: 'desk' }] };`,
  },
});
const screenshot = (on, more) => ({ do: 'expect', is: 'screenshot', on, ...more });
const look = { colour: 'navy', button: 'Add', toast: '<p role="status">Welcome</p>' };
let loads = 0;

// Each load has other words, of another width, in every place that varies.
const board = () => {
  loads++;
  return `<h1 style="color: ${look.colour}">Board</h1>
  <p>Updated <b id="clock"></b> by Ada, order #${10 ** (loads % 5)}</p>
  <p>Your word is ${'wi'.repeat(loads)} for today</p>
  <p><span id="luck">${'m'.repeat(loads)}</span> <i>after it</i></p>
  <ul>${times(loads, (number) => `<li>Visit ${number}</li>`)}</ul>
  <canvas width="60" height="30" style="background: hsl(${loads * 67} 90% 50%)"></canvas>
  <p>Good ${['morning', 'evening'][Math.floor(loads / 3) % 2]}, your seat is held for <b id="left">300</b> more seconds</p>
  <p><i id="runner" style="position: relative">Go</i></p>
  <svg width="90" height="20"><circle r="5" cy="10"><animate attributeName="cx" values="10;80" dur="7s" repeatCount="indefinite"/></circle></svg>
  <div style="position: fixed; top: 0; right: 0">${look.toast}</div>
  <label>Title <input></label><button id="add" onclick="add()">${look.button}</button><div id="cards"></div>
  <script>
    setInterval(() => { $('#clock').textContent = new Date().toISOString() }, 200);
    setInterval(() => { $('#left').textContent-- }, 1000);
    setInterval(() => { $('#runner').style.left = Math.round(performance.now() / 50) % 900 + 'px' }, 50);
    function add() {
      setTimeout(() => { $('#cards').innerHTML = '<article><h2>' + $('input').value + '</h2><p>Price: 5</p></article>' }, 200);
    }
  </script>`;
};

test('a screenshot masks what varies, fails on what does not, and is never green or changed without a baseline', async () => {
  const { project } = app;
  const verify = (...args) => verifyJson(project.root, ['--target', app.url, ...args]);
  await app.open(board);
  const reply = await app.act(
    fill('label "Title"', 'Card {{unique}}'),
    click('button "Add"'),
    screenshot(),
    screenshot('article "Card {{unique}}"', { value: 'The card' }),
  );
  expect(reply + (await app.snapshot())).not.toContain('•••');
  expect(await app.evaluate('() => /data-hover-/.test(document.body.innerHTML)')).toBe(false);

  const saved = await app.save('Board');
  const folder = 'shots/__vibe_tests__/board.spec.ts-snapshots';
  const names = ['page', 'the-card'].map((name) => `${name}-desk-${process.platform}.png`);
  expect(readdirSync(project.path(folder))).toEqual(names);
  expect(saved.reply).toMatch(/without the text "\{\{unique\}\}", the text "…Your word is … for today…".*canvas/);
  expect(saved.spec).toMatch(/contents: .*#left.*pixels: .*extras: .*#runner/s);
  expect(saved.spec).not.toMatch(/svg|'img'/);
  const baselines = () => names.map((name) => readFileSync(project.path(`${folder}/${name}`), 'base64'));
  const original = baselines();

  // Healing gets as far as the screenshot, in which the button has its new name.
  look.button = 'Add card';
  const healing = await app.fails('heal_spec', { slug: 'board' });
  expect(healing).toMatch(/bug.*looks different/is);
  expect(baselines()).toEqual(original);

  Object.assign(look, { button: 'Add', colour: 'orange' });
  project.write('__vibe_tests__/copy.spec.ts', saved.spec);
  const { results } = await verify();
  rmSync(project.path('__vibe_tests__/copy.spec.ts'));
  expect(Object.fromEntries(results.map(({ slug, verdict }) => [slug, verdict]))).toEqual({
    board: { kind: 'bug', reason: expect.stringMatching(/baseline: \d+ pixels/) },
    copy: { kind: 'blocked', reason: expect.stringContaining('--new-baselines') },
  });
  expect(readdirSync(project.path(`${folder}/..`))).toEqual(['board.spec.ts-snapshots']);
  for (const kind of ['baselines', 'differences'])
    expect(project.has(`.hover/review/${kind}/${folder}/${names[0]}`)).toBe(true);
  expect(baselines()).toEqual(original);

  Object.assign(look, { colour: 'navy', toast: '' });
  rmSync(project.path(`${folder}/${names[1]}`));
  expect(await verify('--new-baselines', '--report', 'report.json')).toMatchObject({
    code: 1,
    green: false,
    statuses: { board: 'unproven' },
  });
  expect(project.read('report.json')).toMatch(/"status":"failed".*writing actual/);
  expect(readdirSync(project.path(`.hover/review/baselines/${folder}`))).toEqual([names[1]]);
  expect(baselines()).toEqual(original);
}, 400_000);

test('a screenshot that would be all mask is not saved', async () => {
  await app.open(() => `<ul>${times(++loads, (number) => `<li>Visit ${number}</li>`)}</ul>`);
  await app.act(screenshot());
  expect(await app.fails('crystallize_spec', { name: 'Visits' })).toContain('would check next to nothing');
});
