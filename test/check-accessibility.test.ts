import { readFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { click, sharedRecorder } from './helpers/recorder.ts';
import { verifyJson } from './helpers/verify.ts';

const app = sharedRecorder();
const accessible = (on, value) => ({ do: 'expect', is: 'accessible', on, value });
const HEAD = '<html lang="en"><title>Shop</title>';
const PICTURE = '<img src="data:," width="20" height="20">';

test('serious findings are told by rule and element, for the page or one part of it', async () => {
  await app.open(
    `${HEAD}<h3>Only a moderate finding</h3>${PICTURE}<section aria-label="Fine"><p>Plain</p></section>
    <input type="password" value="typed-in-secret"><iframe title="Pay" src="/pay"></iframe>`,
    {
      '/pay': `${HEAD}<div id="host"></div><script>$('#host').attachShadow({ mode: 'open' }).innerHTML =
        '<form aria-label="Card"><p style="color: #ccc">Faint</p></form>'</script>`,
    },
  );
  const reply = await app.refused(accessible());
  expect(reply).toMatch(/critical image-alt: Images must have alternative text: <img src="data:,"/);
  expect(reply).toContain('critical label: Form elements must have labels: <input type="password">');
  expect(reply).not.toMatch(/landmark|typed-in-secret/);
  const inFrame = await app.refused(accessible('form "Card"'));
  expect(inFrame).toMatch(/serious color-contrast: .*Faint.*contrast of 1\.6/);
  expect(inFrame).not.toContain('image-alt');

  await app.act(accessible('region "Fine"'), accessible(undefined, 'image-alt, label color-contrast'));
  expect(await app.refused(accessible(undefined, 'colour'))).toContain('axe has no rule colour');
  expect(await app.inspect('tabs')).not.toContain('2.');
});

test('a spec with a scan and a screenshot runs without axe in the project, heals, and fails as a bug', async () => {
  const page = { button: 'Open help', more: '' };
  await app.ok('declare_guard', {
    area: 'Help',
    line: 'Help for all',
    criteria: ['It is accessible', 'It looks right'],
  });
  await app.open(
    () => `${HEAD}<button id="help" onclick="$('section').hidden = false">${page.button}</button>
      <section aria-label="Help" hidden><h2>Ask us</h2></section>${page.more}`,
  );
  await app.act(
    click('button "Open help"'),
    { ...accessible(), criterion: 1 },
    { do: 'expect', is: 'screenshot', on: 'region "Help"', criterion: 2 },
  );
  const { reply, spec } = await app.save('Help', { line: 'Help for all' });
  expect(reply).toMatch(/is covered.*until you run: npm (i|install|add) -D @axe-core\/playwright/s);
  expect(spec.match(/(?<=from ['"])[^'"]+/g)).toEqual([
    '@axe-core/playwright',
    '@playwright/test',
    './hover-support.js',
  ]);

  const baseline = () =>
    readFileSync(app.project.path(`__vibe_tests__/help.spec.ts-snapshots/help-${process.platform}.png`), 'base64');
  const original = baseline();
  page.button = 'Show help';
  await app.ok('heal_spec', { slug: 'help' });
  expect(app.project.read('__vibe_tests__/help.spec.ts')).toBe(spec.replace(/(name: ['"])Open help/, '$1Show help'));
  expect(baseline()).toBe(original);

  page.more = PICTURE;
  const { results } = await verifyJson(app.project.root, ['--target', app.url]);
  expect(results[0].verdict).toEqual({ kind: 'bug', reason: 'It is not accessible: axe finds image-alt.' });
}, 400_000);
