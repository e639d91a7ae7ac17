import { chromium } from 'playwright-core';
import { expect, onTestFinished, test } from 'vitest';
import { connect } from './helpers/mcp.ts';
import { hooksRun, PROBE_FILES, startClub } from './helpers/probe-plugin.ts';
import { hover, run } from './helpers/processes.ts';
import { createProject } from './helpers/project.ts';
import { freePort, startUntil } from './helpers/service.ts';

const STRICT =
  "default-src 'none'; script-src 'self'; connect-src 'self'; require-trusted-types-for 'script'; trusted-types 'none'";

test('hover open puts the widget on an app with a strict CSP, and on no other origin, until the window closes', async () => {
  const [app, elsewhere] = [await startClub({ 'content-security-policy': STRICT }), await startClub()];
  const project = createProject(PROBE_FILES);
  const port = await freePort();
  const command = hover('open', `${app}/members`, '--port', '0', '--chrome-debug-port', port);
  const { exited } = await startUntil(/is open/, project, command);
  const browser = await chromium.connectOverCDP(`http://127.0.0.1:${port}`);
  onTestFinished(() => browser.close());
  const page = browser
    .contexts()
    .flatMap((context) => context.pages())
    .find((each) => each.url() === `${app}/members`);

  const listenIn = () =>
    page.evaluate(async () => {
      window.heard ??= [];
      window.__HOVER_LINK__.connect(
        (message) => window.heard.push(message),
        () => {},
      );
      await window.__HOVER_LINK__.load('plugin-0');
    });
  // The widget connects too, and the later connection takes the link over.
  const greeting = () => listenIn().then(() => page.evaluate(() => window.heard.map(({ type }) => type)));
  await expect.poll(greeting).toEqual(expect.arrayContaining(['hello', 'modes', 'steps']));
  await expect.poll(() => page.evaluate(() => window.probeRuns)).toBe(1);
  await expect(page.evaluate(() => document.body.insertAdjacentHTML('beforeend', '<b>'))).rejects.toThrow(
    'TrustedHTML',
  );

  // A dialog that the person has answered is not in the way of the next call. This connection dismisses it.
  await page.evaluate(() => confirm('Sure?'));
  await page.evaluate(() => window.__HOVER_LINK__.send({ type: 'open-in-hover', payload: { url: '/about' } }));
  await expect.poll(() => page.url()).toBe(`${app}/about`);

  await page.goto(elsewhere);
  expect(await page.evaluate(() => typeof window.__HOVER_LINK__)).toBe('undefined');
  await page.evaluate(() => window.__hoverAsk('send', '{"type":"set-mode","payload":{"modeId":"rival"}}'));
  await page.goto(app);
  await page.evaluate(() => window.__HOVER_LINK__.send({ type: 'set-mode', payload: { modeId: 'wordy' } }));
  await listenIn();
  await expect.poll(() => hooksRun(project)).toEqual(['probe start', 'wordy activate']);

  await page.close();
  expect((await exited)[0]).toBe(0);
  expect(hooksRun(project).at(-1)).toBe('probe shutdown');
});

test('hover open says so when the app is not running', async () => {
  const url = `http://127.0.0.1:${await freePort()}`;
  const env = { HOVER_HEADLESS: '1', HOVER_CLAUDE: 'none' };
  const { code, stderr } = await run(createProject().root, hover('open', url, '--port', '0'), { env });
  expect(stderr).toContain(url);
  expect(code).toBe(1);
});

test("a plugin can learn the app's accounts and sign in as one", async () => {
  const config = `export default { plugins: [{ apiVersion: 1, name: 'who', mode: { id: 'who', label: 'Who' }, hooks: {
    async 'hover:mode:activate'({ app, signIn }) {
      const { accounts } = await app();
      const { cookies } = await signIn(accounts[0]);
      throw new Error(accounts + ' has ' + cookies.map(({ name, value }) => name + '=' + value));
    } } }] };`;
  const support = `export async function signInMember(page) {
    await page.goto('/');
    await page.getByRole('button', { name: 'Sign in' }).click();
  }`;
  const { root } = createProject({ 'hover.config.mjs': config, '__vibe_tests__/hover-support.ts': support });
  const { fails } = await connect(root, { HOVER_TARGET: await startClub() });
  expect(await fails('set_mode', { mode: 'who' })).toContain('member has who=ada');
});
