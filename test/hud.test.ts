import fs from 'node:fs';
import { chromium } from 'playwright-core';
import { expect, test } from 'vitest';
import { findBrowser } from '../src/project/browser-path.ts';
import { createMachine, servePages } from './helpers/plugins.ts';

const STRICT = { 'content-security-policy': "default-src 'none'; require-trusted-types-for 'script'" };
// The link is the last thing on the page, where the HUD lies over it.
const PAGE = `<!doctype html><title>Strict</title><h1>Strict</h1>
  <table height="100%"><tr height="590"><td></td></tr></table><a href="/next">${'Onwards '.repeat(6)}</a>`;

/** DevTools sees into a closed shadow root, which no script in the page can. */
const PLUGIN = `tool('think', ({ text, durationMs = 600_000 }, session) => ctx.extension.showThought(session, text, { durationMs }));
  tool('state', (state, session) => ctx.extension.setHudState(session, state));
  tool('shot', async (args, session) => (await session.Page.captureScreenshot()).data.length);
  tool('hud', async (args, session) => {
    const all = (node) => [node, ...[...(node.children ?? []), ...(node.shadowRoots ?? [])].flatMap(all)];
    const host = all((await session.DOM.getDocument({ depth: -1, pierce: true })).root).find((node) => node.localName === 'hover-hud');
    const stack = host?.shadowRoots[0].children[0];
    if (!stack) return { texts: [] };
    const [left, top, , , right, bottom] = (await session.DOM.getBoxModel({ nodeId: stack.nodeId })).model.border;
    return { texts: all(stack).flatMap((node) => node.nodeValue || []), left, top, right, bottom };
  });`;
const PERMISSIONS = ['tools.add', 'extension.hud', 'cdp.dom', 'cdp.screenshot'];

test('the HUD shows text under a strict CSP and across pages, and is in no reply, image or spec', async () => {
  const app = await servePages({ '/': PAGE, '/next': '<!doctype html><h1>Arrived</h1>' }, STRICT);
  const { add, serve, project } = createMachine({}, { HOVER_TARGET: app.url });
  await add('painter', PERMISSIONS, PLUGIN);
  const { ok, json, call } = await serve();
  await ok('browser_navigate', { url: '/' });
  const look = async () => [await ok('browser_snapshot'), (await call('browser_screenshot')).content, await ok('shot')];
  const bare = await look();
  expect(await json('hud')).toEqual({ texts: [] });

  await ok('think', { text: '<b>Pondering</b>' });
  await ok('state', { action: 'Auditing', badge: '3 found', badgeColor: 'red; background: url(/leak)' });
  const hud = await json('hud');
  expect(hud.texts).toEqual(['painter', '<b>Pondering</b>', 'painter', 'Auditing', '3 found']);
  const centre = `(({ x, y, width, height }) => [x + width / 2, y + height / 2])(document.links[0].getBoundingClientRect())`;
  const [x, y] = JSON.parse(/\[.*\]/.exec(await ok('browser_evaluate', { function: centre }))[0]);
  expect(x > hud.left && x < hud.right && y > hud.top && y < hud.bottom, JSON.stringify({ hud, x, y })).toBe(true);
  expect(await look()).toEqual(bare);

  const reply = await ok('browser_act', { steps: [{ do: 'click', on: 'link' }] });
  expect(reply).toContain('Arrived');
  expect(reply).not.toMatch(/Pondering|Auditing/);
  await expect.poll(async () => (await json('hud')).texts).toEqual(hud.texts);
  await ok('think', { text: 'Passing', durationMs: 1 });
  await ok('state', {});
  await expect.poll(async () => (await json('hud')).texts).toEqual(['painter', '<b>Pondering</b>']);

  await ok('crystallize_spec', { name: 'Go onwards' });
  expect(project.read('__vibe_tests__/go-onwards.spec.ts')).not.toMatch(/Pondering|Auditing|painter|hud/);
  expect(app.requests).not.toContain('/leak');
});

test('the HUD stays above a modal dialog, however it opens, and takes neither its clicks nor its focus', async () => {
  const dialog = `<dialog style="inset: 0; width: 100vw; height: 100vh; max-width: none; max-height: none">
    <input aria-label="Note"><form method="dialog"><button style="position: fixed; left: 20px; bottom: 20px">Close</button></form>
  </dialog>`;
  const app = await servePages({
    '/': `<!doctype html><button onclick="plain.firstChild.showModal()">Open</button><div id="plain">${dialog}</div>
      <button popovertarget="menu">Menu</button><nav id="menu" popover><input aria-label="Find" autofocus></nav>
      <div id="part"><template shadowrootmode="open">${dialog}</template></div>`,
  });
  const { add, serve } = createMachine({}, { HOVER_TARGET: app.url });
  await add(
    'painter',
    [...PERMISSIONS, 'cdp.evaluate'],
    `${PLUGIN}
    // Within one call, so that nothing draws the HUD anew in between.
    tool('layers', async ({ first = '0' }, session) => {
      await session.tab.evaluate(first + '; new Promise((done) => setTimeout(done))');
      await session.DOM.getDocument({ depth: -1, pierce: true });
      const names = [];
      for (const nodeId of (await session.DOM.getTopLayerElements()).nodeIds)
        names.push((await session.DOM.describeNode({ nodeId })).node.localName);
      return names.filter((name) => !name.startsWith('::'));
    });`,
  );
  const { ok, json } = await serve();
  const act = (...steps) => ok('browser_act', { steps });
  await ok('browser_navigate', { url: '/' });
  await ok('think', { text: 'Pondering' });

  expect(await act({ do: 'click', on: 'button "Open"' })).not.toContain('Pondering');
  expect(await json('layers')).toEqual(['dialog', 'div']);
  await act({ do: 'press', value: 'x' }, { do: 'expect', on: 'textbox "Note"', is: 'value', value: 'x' });
  await act({ do: 'click', on: 'button "Close"' });
  for (const opened of ['plain.firstChild', 'part.shadowRoot.firstChild']) {
    expect(await json('layers', { first: `${opened}.showModal()` })).toEqual(['dialog', 'div']);
    await act({ do: 'press', value: 'Escape' });
    expect(await json('layers')).toEqual(['div']);
  }
  expect(await act({ do: 'click', on: 'button "Menu"' })).toContain('Find');
  expect(await json('layers')).toEqual(['nav', 'div']);
  expect(await ok('browser_inspect', { what: 'console' })).not.toContain('opover');
});

test.skipIf(process.platform === 'win32')(
  'in a headed browser the HUD says what the agent does, but not what it types',
  async () => {
    const app = await servePages({ '/': '<label>Name <input></label>' });
    const { add, serve, sources } = createMachine({}, { HOVER_TARGET: app.url });
    // Headed for all that Hoverweave knows, and needing no display.
    sources.write('browser', `#!/bin/sh\nexec "${findBrowser() ?? chromium.executablePath()}" --headless "$@"\n`);
    fs.chmodSync(sources.path('browser'), 0o755);
    await add(
      'watcher',
      [...PERMISSIONS, 'hooks.onAfterAction'],
      `const original = ctx.mcp.registerTool;
    let look;
    ctx.mcp.registerTool = (tool) => tool.name === 'hud' ? (look = tool.handler) : original(tool);
    ${PLUGIN}
    ctx.hooks.afterToolCall(async (name, args, result, session) => {
      while (name === 'browser_fill') {
        const { texts } = await look({}, session).catch(() => ({ texts: [] }));
        if (texts.join().includes('Fill')) return texts;
      }
    });`,
    );
    const { ok } = await serve({ HOVER_HEADLESS: '0', HOVER_BROWSER: sources.path('browser') });
    const [, ref] = /\[(e\d+)\]/.exec(await ok('browser_navigate', { url: '/' }));
    expect(await ok('browser_act', { steps: [{ do: 'fill', on: ref, value: 'Typed' }] })).toContain(
      '["Agent","Fill Name"]',
    );
  },
);
