import { spawn } from 'node:child_process';
import { randomUUID } from 'node:crypto';
import { once } from 'node:events';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { setTimeout as delay } from 'node:timers/promises';
import { describe, expect, onTestFinished, test } from 'vitest';
import { signInAs } from '../src/spec/sign-in.ts';
import { buildSupport } from '../src/spec/support-file.ts';
import { runReset, withDataLock } from '../src/support/reset.ts';
import { launchOptions } from './helpers/browser.ts';
import { createProject, repoRoot } from './helpers/project.ts';
import { runNode, serveHandler, sharedBrowser } from './helpers/support.ts';

const newPage = sharedBrowser();

/** Each way of keeping a token, as page code for `save(token)` and `load()`. */
const STORES = {
  cookie: `save = (token) => (document.cookie = 't=' + token); load = () => document.cookie.slice(2)`,
  localStorage: `save = (token) => (localStorage.t = token); load = () => localStorage.t`,
  sessionStorage: `save = (token) => (sessionStorage.t = token); load = () => sessionStorage.t`,
  indexedDB: `
    const done = (request) => new Promise((resolve) => (request.onsuccess = () => resolve(request.result)));
    const opening = Object.assign(indexedDB.open('app'), { onupgradeneeded: () => opening.result.createObjectStore('s') });
    const opened = done(opening);
    const store = async () => (await opened).transaction('s', 'readwrite').objectStore('s');
    save = async (token) => done((await store()).put(token, 't')); load = async () => done((await store()).get('t'))`,
};

/** An app with one address for both the sign-in form and the signed-in page, and no 401 to give a stale session away. */
async function startApp() {
  const [tokens, log] = [new Map(), []];
  const url = await serveHandler(({ pathname, searchParams }, _, response) => {
    const { user, pass, token, store } = Object.fromEntries(searchParams);
    if (pathname === '/who') return void response.end(tokens.get(token) ?? '');
    if (pathname === '/in') {
      log.push(`in ${user}`);
      const made = randomUUID();
      if (pass === 'plum #77') tokens.set(made, user);
      return void response.end(made);
    }
    if (pathname === '/reset' || pathname === '/revoke') tokens.clear();
    if (pathname === '/favicon.ico') return '';
    if (pathname !== '/') return String(log.push(pathname.slice(1)));
    return `<body><script>${STORES[store ?? 'cookie']};
      const ask = async (path, query) => (await fetch(path + '?' + new URLSearchParams(query))).text();
      const enter = async () => { await save(await ask('/in', { user: user.value, pass: pass.value })); draw(); };
      async function draw() {
        const name = await ask('/who', { token: await load() });
        document.body.innerHTML = name ? '<h1>Hello ' + name + '</h1>'
          : '<input id="user"><input id="pass" type="password"><button onclick="enter()">Sign in</button>';
      }
      draw();</script>`;
  });
  return { url, log };
}

async function setUp({ accounts = { alice: '/' }, reset, type = 'module', testDir = '.' } = {}) {
  const app = await startApp();
  const use = { baseURL: app.url, launchOptions };
  const config = { testDir, use, timeout: 60_000, expect: { timeout: 20_000 } };
  const files = createProject({
    'package.json': JSON.stringify({ type }),
    'playwright.config.ts': `export default ${JSON.stringify(config)};`,
    '.hover/.env': "SAMPLE_PASS='plum #77'\n",
  });
  const project = { root: files.root, config: { reset } };
  const folder = join(testDir, '__vibe_tests__');
  for (const [account, path] of Object.entries(accounts)) {
    const body = `await page.goto('${path}');
      await test.step('Enter the password', async () => {
        await page.locator('#user').fill('${account}');
        await page.locator('#pass').fill(secret('SAMPLE_PASS'));
        await page.getByRole('button').click();
        await expect(page.getByRole('heading')).toHaveText('Hello ${account}');
      });`;
    const request = {
      helpers: ['signedIn', 'freshData', 'projectFile'],
      signIn: { account, body, helpers: ['secret'] },
    };
    files.write(join(folder, 'hover-support.ts'), await buildSupport(project, request));
  }
  const spec = (name, code, where = folder) =>
    files.write(
      join(where, `${name}.spec.ts`),
      `import { expect, test } from '@playwright/test';
      import * as support from './hover-support.js';
      const greets = (name, path = '/') => async ({ page }) => {
        await page.goto(path);
        await expect(page.getByRole('heading')).toHaveText('Hello ' + name);
      };\n${code}`,
    );
  async function passes(count, ...args) {
    const cli = files.path('node_modules/@playwright/test/cli.js');
    const run = await runNode([cli, 'test', '--reporter=line', '-c', files.root, ...args], { cwd: tmpdir() });
    expect(run.code, run.output).toBe(0);
    expect(run.output).toContain(`${count} passed`);
  }
  return { ...app, files, folder, project, spec, passes };
}

describe('under plain Playwright', () => {
  test('an account signs in once, wherever the app keeps its session', async () => {
    const accounts = Object.fromEntries(Object.keys(STORES).map((store) => [store.toLowerCase(), `/?store=${store}`]));
    const { spec, passes, log } = await setUp({ accounts });
    const groups = Object.entries(accounts).map(
      ([name, path]) => `test.describe('${name}', () => {
        test.use(support.signedIn(support.signIn${name[0].toUpperCase()}${name.slice(1)}));
        for (const title of 'ab') test(title, greets('${name}', '${path}'));
      });`,
    );
    spec('stores', `test.use(support.signedIn(support.signInCookie));\n${groups.join('\n')}`);
    await passes(8, '--workers=1');
    expect(log).toEqual(Object.keys(accounts).map((name) => `in ${name}`));
  });

  test('it signs in again after a sign-out, a revoked session and a reset', async () => {
    const { spec, passes, log } = await setUp({ reset: '/reset', type: 'commonjs' });
    const alice = 'test.use(support.signedIn(support.signInAlice));';
    spec(
      'a',
      `${alice}
      test('signs out', ({ page }) => page.context().clearCookies());
      test('is revoked', ({ page }) => page.request.post('/revoke').then(() => {}));
      test('still works', greets('alice'));`,
    );
    spec('b', `${alice} test.use(support.freshData); test('after a reset', greets('alice'));`);
    await passes(4, '--workers=1');
    expect(log).toEqual(['in alice', 'in alice', 'revoke', 'in alice', 'reset', 'in alice']);
  });

  test('tests with fresh data take turns, and waiting costs none of their time', async () => {
    const { spec, passes, log, url, files } = await setUp({ reset: '/reset' });
    const body = `await fetch('${url}/start'); await fetch('${url}/end');`;
    for (const name of 'abc') {
      spec(name, `test.use(support.freshData); test('turn', async () => { ${body} }); fetch('${url}/loaded');`);
    }
    const { running } = await withDataLock(files.root, async () => {
      const running = passes(3, '--workers=3', '--timeout=3000');
      await expect.poll(() => log.length, { timeout: 60_000 }).toBe(6);
      await delay(3500); // Longer than the tests may take.
      expect(log.splice(0)).toEqual(Array(6).fill('loaded'));
      return { running };
    });
    await running;
    expect(log.join(' ')).toBe('reset start end reset start end reset start end');
  });

  test.each(['module', 'commonjs'])('secrets and files are found from specs and drafts (%s)', async (type) => {
    const { spec, passes, files, folder } = await setUp({ type, testDir: 'e2e (all)/ü' });
    const code = `const early = support.secret('SAMPLE_PASS');
      test('finds', () => {
        expect(early).toBe('plum #77');
        expect(support.projectFile('package.json')).toBe(${JSON.stringify(files.path('package.json'))});
        expect(() => support.secret('SAMPLE_OTHER')).toThrow(/^Missing secret SAMPLE_OTHER.*\\.env/);
        process.env.SAMPLE_PASS = 'outer';
        expect(support.secret('SAMPLE_PASS')).toBe('outer');
      });`;
    spec('saved', code);
    await passes(1);
    files.write('.hover/drafts/1/hover-support.ts', files.read(join(folder, 'hover-support.ts')));
    spec('draft', code, '.hover/drafts/1');
    files.write('playwright.config.ts', `export default { testDir: '.hover/drafts/1' };`);
    await passes(1);
  });
});

test('signInAs runs the saved function, and explains what goes wrong', async () => {
  const { project, files, url } = await setUp();
  const page = await newPage(url);
  await signInAs(project, 'Alice', page);
  expect(await page.getByRole('heading').textContent()).toBe('Hello alice');
  await expect(signInAs(project, 'bob', page)).rejects.toThrow(/"bob"\. Known accounts: "alice"\./);
  files.write('.hover/.env', '');
  await expect(signInAs(project, 'alice', await newPage(url))).rejects.toThrow(
    /at the step "Enter the password": Missing secret SAMPLE_PASS/,
  );
});

describe('runReset', () => {
  const node = (code) => `"${process.execPath}" -e "${code}"`;

  test('runs a command in the root, and reports failure and overrun', async () => {
    const { root, read } = createProject();
    await runReset(node(`fs.writeFileSync('seen', process.env.HOVER_TARGET)`), { root, baseURL: 'http://app.test' });
    expect(read('seen')).toBe('http://app.test');
    const failing = node(`console.error('no' + ' database'); process.exit(3)`);
    await expect(runReset(failing, { root })).rejects.toThrow(/exit code 3\nno database/);
    await expect(runReset(node('setInterval(Date, 50)'), { root, timeout: 300 })).rejects.toThrow(/within 0.3 s/);
  });

  test('posts to a URL or path, and reports what is not a success', async () => {
    const { root } = createProject();
    const methods = [];
    const baseURL = await serveHandler(({ pathname }, request, response) => {
      methods.push(request.method);
      if (pathname !== '/never') response.writeHead(Number(pathname.slice(1)), { location: '/login' }).end();
    });
    await runReset('/204', { root, baseURL });
    await runReset(`${baseURL}/303`, { root });
    expect(methods).toEqual(['POST', 'POST']);
    await expect(runReset('/500', { root, baseURL })).rejects.toThrow(/answered 500/);
    await expect(runReset('/302', { root, baseURL })).rejects.toThrow(/answered 302 \/login/);
    await expect(runReset('/never', { root, baseURL, timeout: 200 })).rejects.toThrow(/within 0.2 s/);
    await expect(runReset('/204', { root })).rejects.toThrow(/no baseURL/);
  });
});

describe('withDataLock', () => {
  test('lets one in at a time, also after a failure', async () => {
    const { root } = createProject();
    const log = [];
    async function work() {
      log.push('in');
      await delay(5);
      throw log.push('out');
    }
    await Promise.allSettled([1, 2, 3].map(() => withDataLock(root, work)));
    expect(log.join(' ')).toBe('in out in out in out');
  });

  test('is free as soon as its holder is killed', async () => {
    const { root } = createProject();
    const code = `require('jiti').createJiti(process.cwd() + '/').import('./src/support/reset.ts').then((reset) =>
      reset.withDataLock(process.argv[1], () => new Promise(() => setInterval(console.log, 50))))`;
    const holder = spawn(process.execPath, ['-e', code, root], { cwd: repoRoot });
    onTestFinished(() => holder.kill());
    await once(holder.stdout, 'data');
    await expect(withDataLock(root, async () => 'mine', AbortSignal.timeout(200))).rejects.toThrow(/abort/);
    holder.kill('SIGKILL');
    expect(await withDataLock(root, async () => 'mine', AbortSignal.timeout(15_000))).toBe('mine');
  });
});
