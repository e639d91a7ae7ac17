import { once } from 'node:events';
import { createServer } from 'node:http';
import { join } from 'node:path';
import { chromium } from 'playwright-core';
import { createServer as createViteServer } from 'vite';
import { expect, onTestFinished } from 'vitest';
import { findBrowser } from '../../src/project/browser-path.ts';
import { Service } from '../../src/service/service.ts';
import { hover } from '../../src/vite/plugin.ts';
import { createProject } from './project.ts';

process.env.HOVER_HEADLESS = '1';

/** A browser that passes for a person's own: `navigator.webdriver` is false. */
export function launchOwnBrowser() {
  return chromium.launch({ executablePath: findBrowser(), args: ['--disable-blink-features=AutomationControlled'] });
}

/** A Vite dev server with the plugin, in a throwaway project. `plugins` is given that project. */
export async function startVite(files, { plugins = () => [], config = {}, atEnd = onTestFinished } = {}) {
  const project = createProject(files, { atEnd });
  const server = await createViteServer({
    root: project.root,
    configFile: false,
    logLevel: 'silent',
    cacheDir: join(project.root, '.vite'),
    optimizeDeps: { noDiscovery: true },
    ...config,
    server: { host: '127.0.0.1', port: 0, watch: null, ...config.server },
    plugins: [hover({ port: 0, enabled: true }, ...plugins(project))],
  });
  atEnd(() => server.close());
  await server.listen();
  return { project, server, url: server.resolvedUrls.local[0] };
}

export async function servePages(pages) {
  const server = createServer(async (request, response) => {
    const page = pages[new URL(request.url, 'http://app').pathname] ?? '';
    const html = typeof page === 'function' ? await page(request) : page;
    response.writeHead(200, { 'content-type': 'text/html; charset=utf-8' }).end(html);
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  onTestFinished(() => void server.close().closeAllConnections());
  return `http://127.0.0.1:${server.address().port}`;
}

/** A mouse and a keyboard on a page with the widget. `page` gives the current one. */
export function handsOn(page) {
  const inWidget = (read, argument) =>
    page()
      .evaluate(`(${read})(window[Symbol.for('hoverweave.widget')].root, ${JSON.stringify(argument)})`)
      .catch(() => undefined);
  const findButton = (root, name) => {
    const named = (button) => (button.ariaLabel ?? button.textContent).trim().startsWith(name);
    const button = [...root.querySelectorAll('button:enabled')].find((one) => named(one) && one.checkVisibility());
    return button?.getBoundingClientRect().toJSON();
  };
  const middle = ({ x, y, width, height }) => [x + width / 2, y + height / 2];
  const hands = {
    page,
    inWidget,
    // biome-ignore lint/performance/useDomNodeTextContent: only what shows
    widgetText: () => inWidget((root) => root.firstElementChild.innerText),
    async spot(locate) {
      const target = typeof locate === 'string' ? page().locator(locate) : locate(page());
      await target.scrollIntoViewIfNeeded();
      return middle(await target.boundingBox());
    },
    click: async (locate, options) => page().mouse.click(...(await hands.spot(locate)), options),
    type: (text) => page().keyboard.type(text),
    key: (key) => page().keyboard.press(key),
    /** The middle of one of the widget's buttons, once it shows. */
    async button(name) {
      await expect.poll(() => inWidget(findButton, name), { message: name, timeout: 60_000 }).toBeTruthy();
      return middle(await inWidget(findButton, name));
    },
    press: async (name) => page().mouse.click(...(await hands.button(name))),
    hasButton: async (name) => !!(await inWidget(findButton, name)),
  };
  return hands;
}

/** Opens an app in Hoverweave's browser, with a person at it who has only a mouse and a keyboard. */
export async function sitAt(url, project = createProject()) {
  const service = await Service.start({ root: project.root, exact: true, port: 0 });
  onTestFinished(() => service.close());
  const told = [];
  service.widgets.connect({ origin: new URL(url).origin, post: (text) => told.push(JSON.parse(text)) });
  await service.open(url);
  const person = {
    service,
    project,
    ...handsOn(() => service.pipeline.session.livePage),
    steps: () => told.findLast(({ type }) => type === 'steps').payload.steps.map(({ text }) => text),
    problems: () => told.filter(({ type }) => type === 'error').map(({ payload }) => payload.message),
    async record() {
      await person.press('Open Hoverweave');
      await person.press('Record');
      const started = async () => [person.problems(), await person.hasButton('Stop recording')];
      await expect.poll(started, { timeout: 60_000 }).toEqual([[], true]);
    },
    waitForSteps: (count) =>
      expect
        .poll(() => [person.problems(), person.steps()], { timeout: 40_000 })
        .toEqual([[], Array(count).fill(expect.any(String))]),
  };
  return person;
}
