import { cpSync, readdirSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { text } from 'node:stream/consumers';
import { describe, expect, test } from 'vitest';
import { launchOptions } from './helpers/browser.ts';
import { connect } from './helpers/mcp.ts';
import { nursery } from './helpers/nursery.ts';
import { commitAll, mustRun, run } from './helpers/processes.ts';
import { createProject, repoRoot } from './helpers/project.ts';
import { click, fill, json, sharedRecorder, startRecorder, times } from './helpers/recorder.ts';

// A wrong assertion fails sooner than with Playwright's default.
const config = (baseURL, more = {}) =>
  `export default ${JSON.stringify({ expect: { timeout: 2500 }, use: { baseURL, launchOptions }, ...more })};`;
const app = sharedRecorder({ files: (url) => ({ 'playwright.config.mjs': config(url), 'samples/plan.txt': 'plan' }) });
const bin = (path) => [process.execPath, join(repoRoot, 'node_modules', path)];
const specsOf = (project) => (project.has('__vibe_tests__') ? readdirSync(project.path('__vibe_tests__')) : []);
const GREETING = `<button onclick="say('Hello')">Greet</button>`;

test('a spec outlives harmless changes, and goes red for each broken feature', async () => {
  const { state, routes } = nursery();
  app.serve(routes);
  await app.ok('browser_navigate', { url: '/nursery', fresh: true });
  await app.act(
    click('button "Add"', 'row "Fern 1"'),
    click('button "Add"', 'row "Ivy"'),
    click('button "Delist"', 'row "Moss"'),
    { do: 'dialog', value: 'accept' },
    fill('textbox', 'For {{unique}}'),
    click('button "Order"'),
  );
  const { reply, spec } = await app.save('Order plants', { description: 'From the list\n*/ to the order' });
  expect(reply).toMatch(/It passed under Playwright.*step 4: .*Delist Moss\?.*step 6: .*total \$14\.50/s);
  expect(spec).not.toMatch(/\.nth\(|\.first\(|css-|field-|minutes|ue901|\(2\)|104\d|127\.0|waitForTimeout|hoverweave/);

  expect(reply, 'the next control shows only under the pointer').toContain('step 3: "Ivy');
  expect(spec).toMatch(/'Moss'.*toBeVisible.*Delist.*toBeHidden/s);

  const verify = async (change) => {
    Object.assign(state, { bug: undefined }, change);
    const progress = [];
    const reply = await app.call(
      'verify_specs',
      { specs: ['order-plants'] },
      { onprogress: ({ message }) => progress.push(message) },
    );
    return { ...reply, progress };
  };
  expect(await verify({ shifted: true })).toMatchObject({
    isError: false,
    progress: [expect.stringContaining('[1/1] passed: Order plants')],
  });
  for (const [bug, step] of Object.entries({ add: 'Fern 1', delist: 'Delist', total: 'Order' }))
    expect(await verify({ bug })).toMatchObject({
      isError: true,
      text: expect.stringMatching(new RegExp(`at step .*${step}`)),
    });
});

test('every kind of step passes in a saved spec', async () => {
  const tiles = times(3, (n) => `<i onclick="say('Tile ${n - 1}')" style="cursor:pointer;padding:9px"></i>`);
  const page = await app.open(
    `<p ondblclick="say('Opened')" oncontextmenu="say('Menu'); return false">Folder</p><div>${tiles}</div>
    <input aria-label="Search" onkeydown="event.key === 'Enter' && say('Found ' + value)">
    <select aria-label="Sort" onchange="say('By ' + value)"><option>date<option>size</select>
    <label style="position:relative"><input type="checkbox" style="position:absolute;opacity:0"><b style="position:absolute;inset:0"></b> Starred</label>
    <span style="position:relative"><input type="checkbox" checked aria-label="Synced"><b style="position:absolute;inset:0" onclick="previousSibling.click()"></b></span>
    <button onclick="$('[type=file]').click()">Attach</button><input type="file" hidden onchange="say('Attached ' + files[0].name)">
    <p draggable="true">Draft</p><p ondragover="return false" ondrop="say('Binned')">Bin</p>
    <button onclick="say('Named ' + prompt('Name?'))">Rename</button><a href="/zip">Download</a>
    <button onclick="window.open('/share')">Share</button><iframe title="Preview" srcdoc="<button onclick='textContent = &quot;Zoomed&quot;'>Zoom</button>"></iframe>
    <div style="height:1500px"></div><a href="/about">About</a>`,
    {
      '/zip': ({ response }) =>
        response.setHeader('content-disposition', `attachment; filename=files-${Date.now()}.zip`).end('a'),
      '/share': `<h1>Share</h1><button onclick="opener.say('Shared'); window.close()">Send</button>`,
      '/about': '<h1>About us</h1>',
    },
  );
  await app.act(
    { do: 'dblclick', on: 'text "Folder"' },
    { do: 'rightclick', on: 'text "Folder"' },
    click([...page.matchAll(/clickable \[(e\d+)\]/g)][1][1]),
    { do: 'type', on: 'textbox "Search"', value: 'tax' },
    { do: 'press', value: 'enter' },
    { do: 'select', on: 'combobox', value: 'size' },
    { do: 'check', on: 'checkbox "Starred"' },
    { do: 'uncheck', on: 'checkbox "Synced"' },
    { do: 'upload', on: 'button "Attach"', value: 'samples/plan.txt' },
    { do: 'drag', on: 'text "Draft"', to: 'text "Bin"' },
    click('button "Rename"'),
    { do: 'dialog', value: 'Taxes' },
    click('link "Download"'),
    click('button "Share"'),
    { do: 'tab', value: '1' },
    { do: 'tab', value: '2' },
    click('button "Send"'),
    click('button "Zoom"'),
    { do: 'scroll', to: 'link "About"' },
    click('link "About"'),
    { do: 'reload' },
    { do: 'back' },
  );
  const { reply } = await app.save('Work with files');
  for (const outcome of [
    'Opened',
    'Menu',
    'Tile 1',
    'Found tax',
    'By size',
    'Attached plan.txt',
    'Binned',
    'Named Taxes',
    'files-….zip',
    'Shared',
    'Zoomed',
    '/about',
  ])
    expect.soft(reply).toContain(outcome);
  expect(reply).toContain('Step 4 finds its element by position');
});

describe('what is not saved', () => {
  test('a flow that asserts nothing, or that drops what it cannot', async () => {
    await app.open('<button>Idle</button>');
    await app.act(click('button'));
    expect(await app.fails('crystallize_spec', { name: 'Idle' })).toContain('would assert nothing');
    expect(await app.fails('crystallize_spec', { name: 'Idle', drop: [3] })).toContain('no step 3');
    expect(await app.fails('crystallize_spec', { name: 'Idle', drop: [1] })).toContain('start by opening a page');
    expect(specsOf(app.project)).not.toContain('idle.spec.ts');
  });

  test('a 5xx or an uncaught error, until it is dropped or accepted; and never over a spec without replace', async () => {
    await app.open(
      `${GREETING}<button onclick="fetch('/boom', { method: 'POST' })">Sync</button><button onclick="null.length">Count</button>`,
      { '/boom': json({}, { status: 500 }) },
    );
    await app.act(click('button "Sync"'), click('button "Count"'), click('button "Greet"'));
    const name = '../Привет: "CON"';
    expect(await app.fails('crystallize_spec', { name })).toMatch(
      /step 2: POST \/boom 500\nstep 3: uncaught TypeError/,
    );
    expect(await app.fails('crystallize_spec', { name, drop: [2] })).toContain('caused errors');
    const dropped = await app.save(name, { drop: [2, 3] });
    expect(dropped.reply).toMatch(/^Saved __vibe_tests__\/[^/.":]+\.spec\.ts/);
    expect(dropped.spec).not.toMatch(/Sync|Count/);
    expect(await app.fails('crystallize_spec', { name, accept: ['errors'] })).toContain('pass replace: true');
    expect((await app.save(name, { accept: ['errors'], replace: true })).spec).toMatch(/Sync.*Count.*Hello/s);
  });

  test('an error that comes after the reply still counts against its step', async () => {
    let thrown = false;
    await app.open(
      `<button onclick="say('Queued'); setTimeout(() => { setTimeout(fetch, 0, '/thrown'); null.length }, 1100)">Queue</button>`,
      { '/thrown': json(() => (thrown = true)) },
    );
    await app.act(click('button'));
    await expect.poll(() => thrown).toBe(true);
    expect(await app.fails('crystallize_spec', { name: 'Queue' })).toContain('step 2: uncaught TypeError');
  });

  test('a spec that passes our replay and fails under Playwright', async () => {
    let loads = 0;
    await app.open(() => (++loads > 2 ? '<button>Greet</button>' : GREETING));
    await app.act(click('button'));
    expect(await app.fails('crystallize_spec', { name: 'Twice only' })).toContain(
      'did not pass under Playwright at step 2',
    );
    expect(specsOf(app.project)).not.toContain('twice-only.spec.ts');
  });
});

describe('data that a run uses up', () => {
  function serveClub(own) {
    const members = new Set();
    own.serve({
      '/join': `<input data-qa="handle"><button onclick="fetch('/members', { method: 'POST', body: $('input').value }).then((answer) => answer.text()).then(say)">Join</button>`,
      '/members': async ({ request, response }) => {
        const handle = await text(request);
        response.end(members.has(handle) ? 'That handle is taken' : `Welcome, ${handle}`);
        members.add(handle);
      },
      '/reset': json(() => members.clear() ?? {}),
    });
    return async (handle) => {
      await own.ok('browser_navigate', { url: '/join', fresh: true });
      await own.act(fill('textbox', handle), click('button'));
    };
  }

  test('the failure names the step and the remedies, a draft is kept, and reset cures it without driving again', async () => {
    const own = await startRecorder({
      files: { 'playwright.config.mjs': "export default { testDir: 'e2e', use: { testIdAttribute: 'data-qa' } };" },
    });
    await serveClub(own)('wren');
    const reply = await own.fails('crystallize_spec', { name: 'Join' });
    expect(reply).toMatch(/Step 3 failed.*\{\{unique\}\}.*reset.*That handle is taken/s);
    const [draft] = /\.hover\/drafts\S+\.ts/.exec(reply);
    expect(own.project.read(draft)).toContain('Welcome, wren');
    expect(own.project.has('e2e')).toBe(false);

    expect((await own.save('Join', { accept: ['unproven'] })).reply).toContain('UNPROVEN');
    expect(JSON.parse(own.project.read('.hover/specs/join.json')).proven).toBe(false);
    expect(own.project.has(draft)).toBe(false);

    own.project.write('hover.config.mjs', "export default { reset: '/reset' };");
    const cured = await own.save('Join', { replace: true });
    expect(cured.reply).toContain('Saved e2e/__vibe_tests__/join.spec.ts. It passed');
    expect(cured.spec).toMatch(/test\.use\(freshData\).*getByTestId\('handle'\)/s);
    expect(JSON.parse(own.project.read('.hover/specs/join.json')).proven).toBe(true);
  });

  test('{{unique}} is new in each run, and assertions follow it', async () => {
    await serveClub(app)('wren-{{unique}}');
    expect((await app.save('Join anew')).spec).toMatch(/Welcome, wren-\$\{unique\}/);
  });
});

test('a sign-in is saved once, keeps its password out of every file, and works on a clean checkout', async () => {
  const password = `pa"ss #'w0rd`;
  app.serve({
    '/login':
      '<form method="post" action="/session"><label>User <input name="user"></label><label>Password <input name="pass" type="password"></label><button>Sign in</button></form>',
    '/session': async ({ request, response }) => {
      const form = new URLSearchParams(await text(request));
      if (form.get('pass') !== password) return 'Wrong password';
      response.writeHead(303, { location: '/desk', 'set-cookie': `user=${form.get('user')}; HttpOnly` }).end();
    },
    '/desk': ({ request }) =>
      request.headers.cookie === 'user=keeper' ? `<h1>Keeper's desk</h1>${GREETING}` : '<h1>Signed out</h1>',
  });
  expect(await app.fails('browser_navigate', { url: '/desk', as: 'keeper' })).toContain('No sign-in is saved');
  await app.ok('browser_navigate', { url: '/login', fresh: true });
  await app.act(fill('label "User"', 'keeper'), fill('label "Password"', password), click('button'));
  expect((await app.save('Sign in', { signsIn: 'keeper' })).reply).toContain('It reads HOVER_KEEPER_PASS');
  expect(await app.ok('browser_navigate', { url: '/desk', as: 'keeper' })).toContain("Keeper's desk");
  await app.act(click('button'));
  expect(await app.fails('crystallize_spec', { name: 'Greet', signsIn: 'other' })).toContain('began signed in');
  const { reply, spec } = await app.save('Greet at the desk');
  expect(spec).toContain('signedIn(signInKeeper)');
  expect(reply).toContain('HOVER_KEEPER_PASS');

  const files = readdirSync(app.project.root, { recursive: true, withFileTypes: true }).filter(
    (entry) => entry.isFile() && !entry.parentPath.includes('node_modules'),
  );
  expect(
    files
      .filter(({ parentPath, name }) =>
        app.project.read(join(parentPath, name).slice(app.project.root.length)).includes('w0rd'),
      )
      .map(({ name }) => name),
  ).toEqual(['.env']);

  app.project.write('.gitignore', 'node_modules\n');
  await commitAll(app.project.root);
  const checkout = createProject();
  await mustRun(app.project.root, ['git', 'checkout-index', '--all', '--force', `--prefix=${checkout.root}/`]);
  expect(checkout.has('.hover/.env')).toBe(false);
  const env = { HOVER_KEEPER_PASS: password };
  expect(await mustRun(checkout.root, [...bin('@playwright/test/cli.js'), 'test', 'greet-at'], { env })).toContain(
    '1 passed',
  );
});

test('a password that is an ordinary word does not keep the words of the page out of the spec', async () => {
  const own = await startRecorder();
  await own.open(
    `<input type="password" aria-label="Code"><button onclick="say('Wrong user or password.')">Send password now</button>`,
  );
  await own.act(fill('label "Code"', 'password'), click('button'));
  const { spec } = await own.save('Refuse a sign-in');
  expect(spec).toMatch(/Send \\S\+ now.*Wrong user or \\S\+/s);
  expect(spec).not.toContain('password');
});

test('two servers save into one project at once, and only one gets a name that both want', async () => {
  app.serve({ '/greeting': GREETING });
  const servers = [app, await connect(app.project.root, { HOVER_TARGET: app.url })];
  const replies = await Promise.all(
    servers.map(async ({ ok, call }) => {
      await ok('browser_navigate', { url: '/greeting', fresh: true });
      await ok('browser_act', { steps: [click('button')] });
      return (await call('crystallize_spec', { name: 'Wanted twice' })).text;
    }),
  );
  expect(replies.toSorted()).toEqual([expect.stringContaining('It passed'), expect.stringContaining('exists')]);
});

test('the specs saved above pass Biome and the type checker', async () => {
  const copy = createProject({ 'biome.json': '{ "formatter": { "enabled": false } }' });
  cpSync(app.project.path('__vibe_tests__'), copy.path('specs'), { recursive: true });
  symlinkSync(join(repoRoot, 'node_modules/@types'), copy.path('node_modules/@types'), 'junction');
  const specs = readdirSync(copy.path('specs')).map((name) => `specs/${name}`);
  const strict = '--noEmit --strict --noUnusedLocals --skipLibCheck --module nodenext --types node'.split(' ');
  const results = await Promise.all([
    run(copy.root, [...bin('@biomejs/biome/bin/biome'), 'check', '--error-on-warnings', 'specs']),
    run(copy.root, [...bin('typescript/bin/tsc'), ...strict, ...specs]),
  ]);
  for (const { code, stdout, stderr } of results) expect.soft(code, stdout + stderr).toBe(0);
});

test('the title of a dialog that the flow goes on in is asserted only where it names the item', async () => {
  await app.open(`<button onclick="ask('Invite someone')">Invite</button>
    <ul><li>Ada <button onclick="ask('Remind Ada')">Remind</button></li><li>Bo <button>Remind</button></li></ul>
    <dialog aria-labelledby="heading"><h2 id="heading"></h2><button onclick="parentNode.close(); say('Sent ' + ++sent)">Send</button></dialog>
    <script>let sent = 0; const ask = (title) => { $('#heading').textContent = title; $('dialog').showModal(); };</script>`);
  await app.act(
    click('button "Invite"'),
    click('button "Send"'),
    click('button "Remind"', 'listitem "Ada"'),
    click('button "Send"'),
  );
  const { reply } = await app.save('Send two messages');
  expect(reply).toContain('"Remind Ada" is visible');
  expect(reply).not.toContain('Invite someone');
});
