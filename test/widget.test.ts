import { readFileSync } from 'node:fs';
import { gzipSync } from 'node:zlib';
import { afterAll, expect, onTestFinished, test } from 'vitest';
import { repoRoot } from './helpers/project.ts';
import { launchOwnBrowser, startVite } from './helpers/widget.ts';

const CSP = "default-src 'self'; require-trusted-types-for 'script'; trusted-types 'none'";
const APP = {
  'index.html': `<!doctype html><html><head><meta http-equiv="Content-Security-Policy" content="${CSP}"></head>
    <body><script type="module" src="/main.jsx"></script></body></html>`,
  'help.html': '<!doctype html><p style="margin: 40px"><a href="/">Ask us</a>',
  'main.jsx': `/** @jsxRuntime classic */ /** @jsx h */
const h = (tag, props, ...children) => {
  const element = document.createElement(tag);
  for (const [name, value] of Object.entries(props ?? {})) if (name[0] !== '_') element.setAttribute(name, value);
  element.append(...children);
  return element;
};
document.body.append(
  <main>
    <button id="pay">Pay now</button>
    <dialog><input /></dialog>
    <iframe title="Help" src="/help.html" />
  </main>,
);
window.heard = [];
window.listen = (target) => {
  for (const type of ['click', 'pointerdown', 'keydown', 'input', 'focusin'])
    target.addEventListener(type, (event) => heard.push(event.type), true);
};
listen(document);`,
  'widget.js': `const host = window.__HOVER_WIDGET__;
window.calls = [];
host.registerPlugin({ apiVersion: 2, name: 'old', modeId: 'old' });
host.registerPlugin({
  apiVersion: 1,
  name: '@example/net',
  modeId: 'net',
  css: \`.flow, [title="a,b"] { color: rgb(1, 2, 3); animation: blink 100s }
    @media (min-width: 1px) { .flow { font-weight: 900 } } @keyframes blink { from { z-index: 7 } to { z-index: 7 } }\`,
  domMutations: { hide: ['.secret', '.title'], addClass: { '.flow': 'seen', '.header': 'netted twice' } },
  toolbarButtons: [
    {
      id: 'flows',
      tooltip: 'Flows',
      icon: '<svg viewBox="0 0 16 16" onload="window.ran = 1"><circle cx="8" cy="8" r="5"/><script>window.ran = 1</script></svg>',
      badge: (api) => api.getState()['@example/net'].flows?.length ?? null,
      onClick: (api) => api.openOverlay('@example/net:flows'),
    },
  ],
  overlays: [
    {
      id: '@example/net:flows',
      title: '<b>Flows</b>',
      actions: [
        { icon: '↻', tooltip: 'Again', onClick: (api) => api.send({ type: 'list-modes' }) ?? api.setState({ flows: ['again'] }) },
        { icon: '×', tooltip: 'Done', onClick: (api) => api.closeOverlay('@example/net:flows') },
      ],
      render(container, { flows = [] }) {
        const line = (className, textContent) => Object.assign(document.createElement('p'), { className, textContent });
        container.append(line('secret', 'Secret'), ...flows.map((flow) => line('flow', flow)));
      },
    },
  ],
  saveEntries: [
    {
      type: 'save:net:report',
      label: 'Net report',
      sub: 'All flows',
      icon: '⚑',
      title: 'Write a report',
      fields: [{ id: 'name', label: 'Report name', placeholder: 'weekly', required: true }, { id: 'note', label: 'Note' }],
      confirmLabel: 'Write',
      successMsgTemplate: 'Wrote {name} to {path}',
    },
  ],
  onMessage: {
    'net:broken': () => { throw new Error('boom'); },
    'net:flow': (flow, api) => api.setState({ flows: [...(api.getState()['@example/net'].flows ?? []), flow] }),
  },
  onActivate: () => calls.push('activate'),
  onDeactivate: (api) => { api.setState({ flows: [] }); calls.push('deactivate'); },
});`,
};

const mode = {};
const cleanUps = [];

const plugins = (project) => [
  {
    apiVersion: 1,
    name: '@example/net',
    mode: { id: 'net', label: 'Network', description: 'Watches requests', accent: '#d9480f', engagedHint: 'Watching' },
    widgetEntry: project.path('widget.js'),
    saveHandlers: [
      {
        type: 'save:net:report',
        label: 'Net report',
        async handle({ payload }) {
          if (payload.name === 'bad') throw new Error('No such <i>thing</i>');
          project.write('report.json', JSON.stringify(payload));
          return { path: 'report.json', slug: 'report' };
        },
      },
    ].map((handler) => ({ ...handler, activeInModes: ['net', 'quiet'] })),
    hooks: { 'hover:mode:activate': (context) => void Object.assign(mode, context) },
  },
  { apiVersion: 1, name: '@example/quiet', mode: { id: 'quiet', label: 'Quiet' } },
];

const atEnd = (cleanUp) => cleanUps.unshift(cleanUp);
const [browser, plain, withPlugins] = await Promise.all([
  launchOwnBrowser(),
  startVite(APP, { atEnd }),
  startVite(APP, { plugins, atEnd }),
]);

afterAll(async () => {
  await browser.close();
  for (const cleanUp of cleanUps) await cleanUp();
});

async function visit({ url }, prepare) {
  const context = await browser.newContext({ permissions: ['clipboard-read', 'clipboard-write'] });
  onTestFinished(() => context.close());
  const page = await context.newPage();
  const logged = [];
  page.on('console', (message) => message.type() === 'error' && logged.push(message.text()));
  await prepare?.(page);
  await page.goto(url);
  const button = (name) => page.getByRole('button', { name, exact: true });
  await button('Open Hoverweave').waitFor();
  await page.locator('.record-btn:enabled').waitFor({ state: 'attached' });
  return { page, button, logged };
}

test('the closed widget loads at most 30 kB gzipped', () => {
  const files = ['link.iife.js', 'widget/loader.js', 'widget/panel.js'];
  const sizes = files.map((file) => gzipSync(readFileSync(`${repoRoot}/dist/${file}`)).length);
  expect(sizes.reduce((sum, size) => sum + size)).toBeLessThan(30_000);
});

test('the app is painted while the widget has not arrived', async () => {
  const page = await browser.newPage();
  onTestFinished(() => page.close());
  const held = [];
  await page.route('**/__hover/**', (route) => held.push(route));
  await page.goto(plain.url, { waitUntil: 'domcontentloaded' });
  await expect.poll(() => page.evaluate(`performance.getEntriesByName('first-contentful-paint').length`)).toBe(1);
  expect(await page.locator('#pay').isVisible()).toBe(true);
  expect(held).not.toEqual([]);
});

test('Fix copies a prompt with the source, the locator and recent errors, and the page hears none of it', async () => {
  const { page, button, logged } = await visit(plain);
  const loaded = await page.evaluate(() => performance.getEntriesByType('resource').map(({ name }) => name));
  expect(loaded.filter((name) => name.includes('__hover')).map((name) => name.split('/').at(-1))).toEqual([
    'loader.js',
    'panel.js',
  ]);
  const isAfterPaint = await page.evaluate(() => {
    const [paint] = performance.getEntriesByName('first-contentful-paint');
    const [panel] = performance.getEntriesByName(`${location.origin}/__hover/panel.js`);
    const [{ domInteractive }] = performance.getEntriesByType('navigation');
    return panel.startTime >= Math.min(paint.startTime, domInteractive + 2000);
  });
  expect(isAfterPaint).toBe(true);
  // The loader may arrive after the app's script, and only then can it see errors and come first at the window.
  await page.evaluate('listen(window)');
  await page.evaluate(() => reportError(new Error('The price is NaN')));
  await button('Open Hoverweave').click();
  await button('Fix').click();
  const { x, y } = await page.locator('#pay').boundingBox();
  await page.mouse.click(x + 5, y + 5);
  await page.locator('dd', { hasText: 'getByRole' }).waitFor();
  await page.keyboard.type('It should be green\n');
  await page.getByText('Prompt copied').waitFor();

  const prompt = await page.evaluate(() => navigator.clipboard.readText());
  expect(prompt).toMatch(/^It should be green\n/);
  expect(prompt).toContain('Source: main.jsx:10:5');
  expect(prompt).toContain("Locator: page.getByRole('button', { name: 'Pay now' })");
  expect(prompt).toContain('<button id="pay">Pay now</button>');
  expect(prompt).toContain('The price is NaN');

  await button('Fix').click();
  const inFrame = await page.frameLocator('iframe').getByRole('link').boundingBox();
  await page.mouse.move(inFrame.x + 5, inFrame.y + 5);
  await expect.poll(() => page.locator('.outline').boundingBox()).toEqual(inFrame);
  await page.keyboard.press('Enter');
  await page.getByText(`.contentFrame().getByRole('link', { name: 'Ask us' })`).first().waitFor();
  expect(await page.locator('.selectable').textContent()).toContain('around it: main.jsx:12:5');
  expect(await page.evaluate('heard')).toEqual([]);
  expect(logged.filter((line) => /Content Security|Trusted/.test(line))).toEqual([]);
});

test('on a crowded page, Fix gives locators that Playwright resolves to the picked element', async () => {
  const { page, button } = await visit(plain);
  await button('Open Hoverweave').click();
  await button('Fix').click();
  await page.waitForFunction(() => window[Symbol.for('hoverweave.widget')].locatorOf);
  const locators = await page.evaluate(() => {
    const add = (parent, tag, ...children) => {
      const element = parent.appendChild(document.createElement(tag));
      element.append(...children);
      return element;
    };
    const [table, list] = ['table', 'ul'].map((tag) => add(document.body, tag));
    for (let number = 1; number <= 400; number++) {
      const row = add(table, 'tr');
      for (const text of ['Sales', `Member ${number}`, number === 5 ? 'It\'s "5" >> \\ 4' : '']) add(row, 'td', text);
      add(add(row, 'td'), 'button', 'Edit');
      add(add(list, 'li'), 'b', 'Same');
    }
    const nested = add(add(list.lastChild, 'ul'), 'li', 'Inner');
    for (let count = 0; count < 100; count++) add(nested.parentNode, 'li');
    const shadow = add(document.body, 'div').attachShadow({ mode: 'open' });
    const picked = [
      ...[table.rows[2].querySelector('button'), table.rows[2], table.rows[2].cells[2], table.rows[4].cells[2]],
      ...[table, list.children[7].firstChild, document.querySelector('#pay'), add(shadow, 'button', 'Edit')],
      add(nested, 'a', 'Deep'),
    ];
    window.picked = picked;
    return picked.map(window[Symbol.for('hoverweave.widget')].locatorOf);
  });

  for (const [index, locator] of locators.entries()) {
    const live = new Function('page', `return ${locator}`)(page);
    expect(await live.evaluateAll((found) => found.map((one) => picked.indexOf(one))), locator).toEqual([index]);
  }
  expect(locators[0]).toBe(
    "page.locator('tr').filter({ has: page.getByText('Member 3', { exact: true }) }).getByRole('button', { name: 'Edit', exact: true })",
  );
});

test('it works by keyboard and over a modal, moves, and keeps its state over a reload', async () => {
  const { page, button } = await visit(plain);
  await page.evaluate(() => document.querySelector('dialog').showModal());
  const { x, y } = await button('Open Hoverweave').boundingBox();
  await page.mouse.move(x + 10, y + 10);
  await page.mouse.down();
  await page.mouse.move(100, 100, { steps: 3 });
  await page.mouse.up();
  await page.locator('[data-corner=top-left] .launcher').waitFor();
  await page.keyboard.press('ArrowRight');
  await page.keyboard.press('Enter');
  await page.keyboard.type('Half a thought');
  await page.keyboard.press('Escape');
  await button('Open Hoverweave').waitFor();
  expect(await page.locator('dialog').evaluate((dialog) => dialog.open)).toBe(true);

  await page.evaluate(() => document.querySelector('dialog').remove());
  await page.keyboard.press('Alt+Shift+H');
  await button('Theme: system').click();
  await page.reload();
  expect(await page.getByLabel('Prompt').inputValue()).toBe('Half a thought');
  await page.locator('[data-theme=light] [data-corner=top-right] .panel').waitFor();
});

test('Send shows a run as it comes, as text, with its cost, Stop and a follow-up', async () => {
  const sent = [];
  const line = {};
  const { page, button } = await visit(plain, (fresh) =>
    fresh.routeWebSocket(/__hover/, (socket) => {
      line.tell = (payload) => socket.send(JSON.stringify({ type: 'event', payload }));
      socket.onMessage((text) => sent.push(JSON.parse(text)));
    }),
  );
  await button('Open Hoverweave').click();
  await page.keyboard.type('Pay\n');
  await expect.poll(() => sent).toEqual([{ type: 'command', payload: { text: 'Pay', url: plain.url } }]);
  line.tell({ kind: 'prompt', text: 'Pay' });
  line.tell({ kind: 'session_start', sessionId: 'first' });
  line.tell({ kind: 'text', text: 'I see <img src=x>\n## Findings\n- A `bug`\n```\n# 500\n```' });
  line.tell({ kind: 'tool_use', id: '1', tool: 'browser_act', summary: 'click button "Pay now"' });
  await page.getByRole('img', { name: 'running' }).waitFor();
  await page.getByText('I see <img src=x>').waitFor();
  expect(await page.locator('.said > *').allInnerTexts()).toEqual([
    'I see <img src=x>',
    'Findings',
    expect.stringMatching(/^•\s+A bug$/),
    '# 500',
  ]);
  await button('Stop').click();
  line.tell({ kind: 'session_end', isError: false, cancelled: true, costUsd: 0.0123, turns: 2 });
  await page.getByText('Stopped · 2 turns · $0.012').waitFor();
  await page.getByPlaceholder('Ask a follow-up').pressSequentially('Again\n');
  await expect
    .poll(() => sent.slice(1))
    .toMatchObject([{ type: 'cancel' }, { payload: { text: 'Again', sessionId: 'first' } }]);
});

test('a plugin that uses every field comes and goes without a trace', async () => {
  const { page, button, logged } = await visit(withPlugins);
  const choose = async (name) => {
    await page.locator('.mode-btn').click();
    await page.getByRole('menuitemradio', { name }).click();
    await page.locator('.mode-btn', { hasText: name }).waitFor();
  };
  // Its module has run although the widget is closed.
  await expect
    .poll(() => logged)
    .toContain('[hover/plugin "old"] registerPlugin failed: apiVersion is 2, and must be 1');
  await page.evaluate('__HOVER_WIDGET__.setState({ early: true })');
  expect(await page.evaluate('__HOVER_WIDGET__.getState()')).toEqual({ '@example/net': {} });
  await button('Open Hoverweave').click();
  await choose('Network');
  await page.getByText('Watching').waitFor();
  expect(await button('Record').count()).toBe(0);

  mode.broadcast({ type: 'net:broken' });
  mode.broadcast({ type: 'net:flow', payload: 'GET /cart' });
  await page.locator('.badge', { hasText: '1' }).waitFor();
  expect(logged).toContain('[hover/plugin "@example/net"] onMessage failed: boom');
  expect(
    await button('Flows')
      .locator('svg > *')
      .evaluateAll((shapes) => shapes.map(({ localName }) => localName)),
  ).toEqual(['circle']);
  await button('Flows').click();
  await page.getByRole('heading', { name: '<b>Flows</b>' }).waitFor();
  const looks = await page.locator('.flow.seen').evaluate((flow) => {
    const { color, fontWeight, zIndex } = getComputedStyle(flow);
    const rules = [...flow.getRootNode().adoptedStyleSheets.at(-1).cssRules];
    return [color, fontWeight, zIndex, rules[0].selectorText, rules[1].cssRules[0].selectorText];
  });
  const prefix = '[data-plugin-active="@example/net"]';
  expect(looks).toEqual(['rgb(1, 2, 3)', '900', '7', `${prefix} .flow, ${prefix} [title="a,b"]`, `${prefix} .flow`]);
  expect(await page.locator('.secret').isHidden()).toBe(true);
  await button('Again').click();
  expect(await page.locator('.flow').allTextContents()).toEqual(['again']);
  await button('Done').click();

  await button('Save').click();
  await page.getByRole('menuitem', { name: 'Net report All flows' }).click();
  expect(await button('Write').isDisabled()).toBe(true);
  await page.getByPlaceholder('weekly').fill('bad');
  await button('Write').click();
  await page.getByRole('dialog', { name: 'Write a report' }).getByText('No such <i>thing</i>').waitFor();
  await page.getByPlaceholder('weekly').fill('Monday');
  await button('Write').click();
  await page.getByText('Wrote Monday to report.json').waitFor();
  expect(JSON.parse(withPlugins.project.read('report.json'))).toEqual({ name: 'Monday', note: '' });
  await button('Dismiss').click();

  await button('Flows').click();
  await choose('Quiet');
  expect(await button('Flows').count()).toBe(0);
  // Its handler is on offer in this mode too, and has its own dialog.
  await button('Save').click();
  await page.getByRole('menuitem', { name: 'Net report All flows' }).click();
  await page.getByPlaceholder('weekly').waitFor();
  await choose('Default');
  expect(await page.evaluate('[calls, window.ran, __HOVER_WIDGET__.getState()]')).toEqual([
    ['activate', 'deactivate'],
    undefined,
    { '@example/net': { flows: [] } },
  ]);
  const bare = await visit(plain);
  await bare.button('Open Hoverweave').click();
  expect(await bare.page.locator('.mode-bar').isHidden()).toBe(true);
  const domOf = (shown) =>
    shown.locator('hover-widget').evaluate((host) => {
      const print = (node) => [
        node.nodeName,
        node.nodeValue,
        [...(node.attributes ?? [])].map(({ name, value }) => `${name}=${value}`).sort(),
        [...node.childNodes].map(print),
      ];
      return [host.outerHTML, print(host.shadowRoot)];
    });
  expect(await domOf(page)).toEqual(await domOf(bare.page));
});
