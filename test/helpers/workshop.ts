import { once } from 'node:events';
import { createServer } from 'node:http';
import { build, createServer as createVite } from 'vite';
import { spec, specFiles } from './verify.ts';

const page = (script) =>
  `<!doctype html><h1>Workshop</h1><output></output><script type="module" src="${script}"></script>`;
const shows = (text, on = 'page') => `expect(await ${on}.locator('output:not(:empty)').textContent()).toBe('${text}');`;
const visit = (path, text) => `await page.goto('${path}'); ${shows(text)}`;
const returning = (...names) =>
  names.map((name) => `export function ${name}() {\n  return '${name} done';\n}\n`).join('\n');

const MAIN = `import './style.css';
import * as tools from './tools.ts';
import { taxed } from './tax.ts';
import { saw, drill } from './plain.js';

const output = document.querySelector('output') as HTMLElement;
const show = (text: string) => {
  output.textContent = text;
};
document.title = tools.atLoad();

const views: Record<string, () => unknown> = {
  hammer: () => show(tools.hammer()),
  saw: () => show(saw()),
  drill: () => show(drill()),
  tax: () => show(taxed()),
  attic: () => import('./attic.ts'),
  leave() {
    addEventListener('pagehide', () => sessionStorage.setItem('left', tools.onLeaving()));
    location.href = '/?arrive';
    tools.afterLeaving();
  },
  arrive: () => show(sessionStorage.getItem('left') ?? ''),
  signin() {
    document.cookie = 'user=ada';
    show(tools.signIn());
  },
  account: () => show(document.cookie),
  popup: () => open('/side.html'),
  worker() {
    new Worker('/src/worker.ts', { type: 'module' }).onmessage = ({ data }) => show(data);
  },
};
views[location.search.slice(1)]?.();
`;

const SIGNED_IN = `import { test as base } from '@playwright/test';
export const test = base.extend({
  session: [async ({ browser }, use, { project }) => {
    const page = await browser.newPage({ baseURL: project.use.baseURL });
    await page.goto('/?signin');
    const state = await page.context().storageState();
    await page.close();
    await use(state);
  }, { scope: 'worker' }],
  storageState: ({ session }, use) => use(session),
});`;
const signedIn = spec(visit('/?account', 'user=ada')).replace(
  "import { expect, test } from '@playwright/test';",
  "import { expect } from '@playwright/test';\nimport { test } from './signed-in.ts';",
);

/** An app in which each spec reaches its code in another way. */
export const WORKSHOP = {
  '.gitignore': 'node_modules\n/built\n',
  'playwright.config.js': 'export default { workers: 1, expect: { timeout: 20000 } };',
  'index.html': page('/src/main.ts'),
  'side.html': page('/src/side.ts'),
  'server.js': "import { taxed } from './src/tax.ts';\nexport const quote = () => taxed();\n",
  'src/main.ts': MAIN,
  'src/style.css': 'h1 { color: teal }',
  'src/tools.ts': returning('hammer', 'chisel', 'atLoad', 'onLeaving', 'afterLeaving', 'signIn'),
  'src/tools.test.ts': "import { test } from 'vitest';\nimport { hammer } from './tools.ts';\nhammer();\n",
  'src/attic.ts': "import { chisel } from './tools.ts';\nchisel();\n",
  'src/tax.ts': returning('taxed'),
  'src/plain.js': `import './polyfill.js';\n\n${returning('saw', 'drill')}`,
  'src/polyfill.js': 'globalThis.ready = true;\n',
  'src/side.ts': "import { inPopup } from './apart.ts';\ndocument.querySelector('output').textContent = inPopup();\n",
  'src/apart.ts': returning('inPopup'),
  'src/worker.ts': "import { drill } from './plain.js';\npostMessage(drill());\n",
  'shelf/index.html': page('./shelf.ts'),
  'shelf/shelf.ts': `import { glue, tape } from './index.ts';
document.querySelector('output').textContent = { glue, tape }[location.search.slice(1)]();\n`,
  'shelf/index.ts': "export * from './supplies.ts';\n",
  'shelf/supplies.ts': returning('glue', 'tape'),
  '__vibe_tests__/signed-in.ts': SIGNED_IN,
  ...specFiles({
    hammer: spec(visit('/?hammer', 'hammer done')),
    saw: spec(`${visit('/?saw', 'saw done')} await page.reload(); ${shows('saw done')}`),
    leave: spec(`await page.goto('/?leave', { waitUntil: 'commit' }); ${shows('onLeaving done')}`),
    // The two names are different sites, and so different processes.
    abroad: spec(
      `${visit('/?tax', 'taxed done')} await page.goto(page.url().replace('127.0.0.1', 'localhost').replace('?tax', 'side.html'));`,
    ),
    popup: spec(
      `const opening = page.waitForEvent('popup'); await page.goto('/?popup'); ${shows('inPopup done', '(await opening)')}`,
    ),
    worker: spec(visit('/?worker', 'drill done')),
    'account-1': signedIn,
    'account-2': signedIn,
    glue: spec(visit('/built/index.html?glue', 'glue done')),
    tape: spec(visit('/built/index.html?tape', 'tape done')),
  }),
};

/** Bundles and minifies `shelf/` into `built/`. */
export const buildShelf = (project, sourcemap = true) =>
  build({
    root: project.path('shelf'),
    base: '/built/',
    configFile: false,
    logLevel: 'silent',
    build: { outDir: project.path('built'), emptyOutDir: true, sourcemap },
  });

/** Vite's dev server, with `built/` served as it is. */
export async function serveWorkshop(project, plugins = []) {
  const server = createServer((request, response) => {
    const { pathname } = new URL(request.url, 'http://app');
    if (!pathname.startsWith('/built/')) return vite.middlewares(request, response);
    response.setHeader('content-type', pathname.endsWith('.html') ? 'text/html' : 'text/javascript');
    response.end(project.has(pathname) ? project.read(pathname) : '');
  });
  const vite = await createVite({
    root: project.root,
    configFile: false,
    logLevel: 'silent',
    plugins,
    optimizeDeps: { noDiscovery: true },
    server: { middlewareMode: true, hmr: { server }, watch: null },
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  return {
    url: `http://127.0.0.1:${server.address().port}`,
    /** Takes the place of a file watcher, which would race with the next run. */
    refresh: () => vite.environments.client.moduleGraph.invalidateAll(),
    async stop() {
      await vite.close();
      server.close().closeAllConnections();
    },
  };
}
