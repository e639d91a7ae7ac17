import { execFileSync } from 'node:child_process';
import { once } from 'node:events';
import { symlinkSync } from 'node:fs';
import { describe, expect, test } from 'vitest';
import { connect } from './helpers/mcp.ts';
import { createProject } from './helpers/project.ts';
import { click, fill, sharedRecorder, startRecorder } from './helpers/recorder.ts';

const app = sharedRecorder({ files: { '.env.local': 'A=1', '.hover/notes.txt': 'x', 'docs/menu.txt': 'soup' } });
const PAGE = `<button onclick="say('Ordered')">Order</button>`;
const onUnix = test.skipIf(process.platform === 'win32');

function processes() {
  const table = execFileSync('ps', ['-A', '-ww', '-o', 'pid=,ppid=,stat=,args='], { encoding: 'utf8' });
  return [...table.matchAll(/^ *(\d+) +(\d+) ([^Z\s]\S*) +(.*)/gm)].map(([, pid, parent, , command]) => ({
    pid: Number(pid),
    parent: Number(parent),
    command,
  }));
}

function startedBy(pid, all = processes()) {
  return all.filter(({ parent }) => parent === pid).flatMap((child) => [child, ...startedBy(child.pid, all)]);
}

async function expectToGoOn() {
  app.serve({ '/again': PAGE });
  await app.ok('browser_navigate', { url: '/again' });
  expect(await app.act(click('button "Order"'))).toContain('Ordered');
  expect(await app.inspect('recording')).toMatch(/2\. Click "Order".*Open \/again/s);
}

test.each([
  ['browser_navigate', {}, 'url'],
  ['browser_navigate', { url: '/', waitUntil: 'load' }, 'takes: url, fresh, as, session'],
  ['browser_act', { steps: [] }, 'steps'],
  ['browser_act', { steps: 'click' }, 'steps'],
  ['browser_act', { steps: [click('button'), { do: 'tap', on: 'button' }] }, 'steps[1].do'],
  ['browser_act', { steps: [click('button'), { do: 'fill', on: 'textbox' }] }, 'step 2 (fill) needs "value"'],
  ['browser_act', { steps: [click('button'), click('#order')] }, 'not a target'],
  ['browser_act', { steps: Array(201).fill(click('button')) }, '200'],
  ['browser_snapshot', { page: 0 }, 'page'],
  ['browser_inspect', { what: 'cookies' }, 'console'],
  ['crystallize_spec', { name: ' ' }, 'name'],
])('bad arguments are refused before anything is done: %s %#', async (tool, args, named) => {
  const reply = await app.fails(tool, args);
  expect(reply).toContain('Nothing was done');
  expect(reply).toContain(named);
});

describe('refusals', () => {
  test('only http and https open, and a refusal keeps the recording', async () => {
    await app.open(PAGE);
    const file = `file://${app.project.path('docs/menu.txt')}`;
    for (const url of [
      file,
      ` ${file.toUpperCase()}`,
      `view-source:${file}`,
      'javascript:void(0)',
      'data:text/html,x',
    ]) {
      expect(await app.fails('browser_navigate', { url, fresh: true })).toContain('URLs are refused');
      expect(await app.refused({ do: 'goto', value: url })).toContain('URLs are refused');
    }
    expect(await app.inspect('recording')).toContain('1. Open');
  });

  onUnix('uploads come from the project, and never from its secrets', async () => {
    const outside = createProject({ 'other.txt': 'x' }).path('other.txt');
    symlinkSync(outside, app.project.path('docs/linked.txt'));
    symlinkSync(app.project.path('.env.local'), app.project.path('docs/settings.txt'));
    await app.open('<input type="file" aria-label="Menu">');
    const reasons = {
      [outside]: 'outside the project',
      'docs/../../other.txt': 'outside the project',
      'docs/linked.txt': 'outside the project',
      '.env.local': 'may hold secrets',
      '.hover/notes.txt': 'may hold secrets',
      'docs/settings.txt': 'may hold secrets',
      docs: 'There is no file',
      'docs/menu.txt/x': 'There is no file',
      'a\0b': 'There is no file',
    };
    for (const [value, reason] of Object.entries(reasons))
      expect(await app.refused({ do: 'upload', on: 'label "Menu"', value })).toContain(reason);
    expect(await app.evaluate('$("input").files.length')).toBe(0);
  });
});

describe('the server carries on and keeps the recording', () => {
  test('when the app is down', async () => {
    await app.open(PAGE);
    await app.act(click('button'));
    await once(app.server.close().closeAllConnections() ?? app.server, 'close');
    const replies = [
      await app.call('browser_navigate', { url: '/again' }),
      await app.call('crystallize_spec', { name: 'While down' }),
    ];
    await once(app.server.listen(new URL(app.url).port, '127.0.0.1'), 'listening');
    for (const reply of replies)
      expect(reply).toMatchObject({ isError: true, text: expect.stringMatching(/Nothing answers at .*Start the app/) });
    expect(replies[1].text).not.toContain('Most likely');
    await expectToGoOn();
  });

  test('when a page is in an endless loop, also one that starts again', async () => {
    await app.open(`${PAGE}<button onclick="setInterval(() => { for (;;); }); for (;;);">Spin</button>`);
    expect(await app.refused(click('button "Order"'), click('button "Spin"'))).toContain('endless loop');
    await expectToGoOn();
  });

  test('when a call is cancelled, with the step that was done and without the rest', async () => {
    const cancel = new AbortController();
    await app.open(`<button onclick="fetch('/kitchen', { method: 'POST' })">Order</button><input>`, {
      '/kitchen': () => cancel.abort(),
    });
    const steps = [click('button'), fill('textbox', 'late')];
    await expect(app.call('browser_act', { steps }, { signal: cancel.signal })).rejects.toThrow();
    expect(await app.evaluate('$("input").value')).toBe('');
    await expectToGoOn();
  });

  test('when a navigation that never ends is cancelled', async () => {
    const cancel = new AbortController();
    await app.open(PAGE, { '/never': () => cancel.abort() });
    await app.act(click('button'));
    await expect(app.call('browser_navigate', { url: '/never' }, { signal: cancel.signal })).rejects.toThrow();
    expect(await app.snapshot()).toContain('Ordered');
    await expectToGoOn();
  });

  onUnix.each([
    ['the page crashes', ({ command }) => command.includes('--type=renderer')],
    [
      'the browser is killed',
      ({ command }) => command.includes('--remote-debugging-pipe') && !command.includes('--type='),
    ],
  ])('when %s', async (_, isVictim) => {
    await app.open(PAGE);
    await app.act(click('button'));
    for (const { pid } of startedBy(app.pid).filter(isVictim)) process.kill(pid, 'SIGKILL');
    await expect
      .poll(async () => (await app.call('browser_snapshot')).text)
      .toMatch(/(crashed|closed)\. The recording is kept/);
    await expectToGoOn();
  });
});

test('a browser that is missing or does not start is named, call after call', async () => {
  const { root } = createProject();
  for (const [HOVER_BROWSER, advice] of [
    ['no-such-browser', 'not an executable file'],
    [process.execPath, 'did not start'],
  ]) {
    const { fails } = await connect(root, { HOVER_BROWSER, HOVER_TARGET: app.url });
    expect(await fails('browser_navigate', { url: '/' })).toContain(advice);
    expect(await fails('browser_navigate', { url: '/' })).toContain(advice);
    expect(await fails('crystallize_spec', { name: 'Nothing' })).toContain('Nothing has been recorded');
  }
});

onUnix('no browser outlives a server that is killed, even with a page in a loop', async () => {
  const own = await startRecorder();
  await own.open(PAGE);
  await own.evaluate('setTimeout(() => { for (;;); }, 1100)');
  await expect
    .poll(() =>
      own.call('browser_evaluate', { function: '1' }, { timeout: 500 }).then(
        () => false,
        () => true,
      ),
    )
    .toBe(true);
  const started = startedBy(own.pid).map(({ pid }) => pid);
  expect(started.length).toBeGreaterThan(1);
  process.kill(own.pid, 'SIGKILL');
  await expect.poll(() => processes().filter(({ pid }) => started.includes(pid))).toEqual([]);
});
