import { once } from 'node:events';
import { createServer } from 'node:http';
import { build } from 'vite';
import { afterAll, expect, test } from 'vitest';
import { buildSupport } from '../src/spec/support-file.ts';
import { fire } from './helpers/hooks.ts';
import { commitAll } from './helpers/processes.ts';
import { createProject } from './helpers/project.ts';
import { selectionIn } from './helpers/selection.ts';
import { spec, specFiles, verify } from './helpers/verify.ts';

const returning = (...names) => names.map((name) => `function ${name}() {\n  return '${name} done';\n}\n`).join('');
const visit = (path, text) => `await page.goto('${path}'); await expect(page.getByText('${text}')).toBeVisible();`;
const signedIn = (name) =>
  `import { signedIn } from './hover-support.js';\nimport { signInAda } from './ada.js';
${spec(visit(`/?${name}`, `${name} done`)).replace('\ntest(', '\ntest.use(signedIn(signInAda));\ntest(')}`;

const CONFIG = {
  workers: 1,
  expect: { timeout: 20000 },
  use: {
    storageState: { cookies: [{ name: 'consent', value: 'yes', domain: '127.0.0.1', path: '/' }], origins: [] },
    // Chromium reads only the last such switch.
    launchOptions: { args: ['--disable-features=WebUIOmniboxPopup,WebUIOmniboxAimPopup'] },
  },
};

const project = createProject(
  {
    '.gitignore': 'node_modules\ndist\ngenerated\n',
    'playwright.config.js': `export default ${JSON.stringify(CONFIG)};`,
    'public/index.html': `<body><script src="/public/app.js"></script><script>
      if (location.search) document.body.append(window[location.search.slice(1)]());
      else document.body.append(document.cookie.includes('ada') ? 'Welcome' : 'Who are you?');</script>`,
    'public/app.js': `${returning('cart', 'orders')}function signIn() {\n  document.cookie = 'user=ada';\n  return 'signIn done';\n}\n`,
    'shop/index.html': '<link rel="stylesheet" href="./shop.css"><body><script type="module" src="./shop.js"></script>',
    'shop/shop.css': 'body { color: teal }',
    'shop/shop.js': "import { price } from '../generated/prices.js';\ndocument.body.append(price(location.search));\n",
    'generated/prices.js': "export const price = (item) => 'costs ' + item.length;\n",
    '__vibe_tests__/ada.js':
      "export async function signInAda(page) { await page.goto('/?signIn'); await page.goto('/'); }",
    ...specFiles({
      cart: signedIn('cart'),
      orders: signedIn('orders'),
      shop: spec(
        "await page.goto('/dist/index.html'); expect(await page.getByText('costs 0').isVisible()).toBe(true);",
      ),
    }),
  },
  { atEnd: afterAll },
);
const TYPES = { html: 'text/html', js: 'text/javascript', css: 'text/css' };
const server = createServer((request, response) => {
  const file = new URL(request.url, 'http://app').pathname.replace(/^\/$/, '/public/index.html');
  response.setHeader('content-type', TYPES[file.split('.').pop()] ?? 'text/plain');
  response.end(project.has(file) ? project.read(file) : '');
});
await once(server.listen(0, '127.0.0.1'), 'listening');
afterAll(() => server.close().closeAllConnections());
const target = `http://127.0.0.1:${server.address().port}`;

const buildShop = () =>
  build({
    root: project.path('shop'),
    base: '/dist/',
    configFile: false,
    logLevel: 'silent',
    build: { outDir: project.path('dist'), emptyOutDir: true, sourcemap: true },
  });

const stop = () => fire(project.root, 'stop --verify', {}, { HOVER_TARGET: target });

async function selectionAfter(file, from, to) {
  const text = project.read(file);
  project.write(file, text.replace(from, to));
  return selectionIn(project, { target }).finally(() => project.write(file, text));
}

// The other tests go by the footprints of this run.
test('a suite that has passed needs no second run', async () => {
  const support = await buildSupport({ root: project.root, config: {} }, { helpers: ['signedIn'] });
  project.write('__vibe_tests__/hover-support.ts', support);
  await commitAll(project.root);
  await buildShop();
  project.write('shop/shop.css', 'body { display: none }');
  expect(await stop()).not.toHaveProperty('decision');
  expect((await selectionIn(project, { target })).ran).toEqual([]);
});

test('a sign-in counts for the specs that resume it, and what each did afterwards only for itself', async () => {
  expect((await selectionAfter('public/app.js', 'user=ada', 'user=')).ran).toEqual(
    expect.arrayContaining(['cart', 'orders']),
  );
  expect((await selectionAfter('public/app.js', 'cart done', '')).ran).toEqual(['cart']);
  expect((await selectionAfter('public/app.js', 'orders done', '')).ran).toEqual(['orders']);
});

test('a bundled source that git ignores selects the specs that loaded it', async () => {
  expect(await selectionAfter('generated/prices.js', 'costs', 'is')).toMatchObject({
    ran: ['shop'],
    reasons: [expect.stringContaining('generated/prices.js changed')],
  });
});

test('a pass of a build that lacked an edit holds only until the next build', async () => {
  await buildShop();
  expect(await selectionIn(project, { target })).toMatchObject({
    ran: ['shop'],
    reasons: [expect.stringContaining('rebuilt')],
  });
  expect(await stop()).toMatchObject({ decision: 'block', reason: expect.stringContaining('1 spec is red: shop') });
});

test('a file that is put back during a run vouches for nothing, and errors name the call', async () => {
  const stash = "(await import('node:fs')).writeFileSync('shop/shop.css', 'body { display: none }');";
  const refused = 'await expect(page.context().addCookies([{}])).rejects.toThrow(/^browserContext.addCookies: /);';
  project.write('__vibe_tests__/shop.spec.ts', spec(`${visit('/?cart', 'cart done')} ${stash} ${refused}`));
  expect((await verify(project.root, ['shop'], { HOVER_TARGET: target })).stdout).toMatch(/^Green/);
  expect((await selectionIn(project, { target })).reasons).toEqual([
    expect.stringContaining('shop/shop.css changed during the last run'),
  ]);
});
