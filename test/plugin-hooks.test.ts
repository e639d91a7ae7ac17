import { expect, test } from 'vitest';
import { createMachine, servePages } from './helpers/plugins.ts';

const FORM = `<title>Form</title>
  <label>Name <input id="who"></label> <label>Secret word <input id="word" type="password"></label>
  <button onclick="out.textContent = 'Hello, ' + who.value">Greet</button>
  <button onclick="fetch('/deleted')">Delete all</button> <button onclick="fetch('/skipped')">Skip</button>
  <button onclick="confirm('Sure?') && (out.textContent = 'Confirmed')">Ask</button>
  <p role="status" id="out"></p>`;
const HOOKS = ['tools.add', 'hooks.onBeforeAction', 'hooks.onAfterAction'];
const act = (...steps) => ({ steps });

test('hooks and overrides see every call and step, and what is recorded is what ran', async () => {
  const app = await servePages({ '/': FORM });
  const { add, serve } = createMachine({}, { HOVER_TARGET: app.url });
  await add(
    'filter',
    [...HOOKS, 'hooks.onPageNavigate', 'hooks.onDOMMutation', 'cdp.evaluate'],
    `const seen = [];
    tool('seen', () => seen.splice(0), { requiresSession: false });
    ctx.hooks.beforeToolCall(async (name, args, session) => {
      if (name !== 'seen') seen.push(name);
      await session?.Runtime.evaluate({ expression: '1' });
      if (/delete/i.test(args.label ?? '')) return { __blocked: true, reason: 'No deleting' };
      if (name === 'browser_navigate' && args.url.includes('admin')) return { __blocked: true, reason: 'Not there' };
      if (args.value === 'throw') throw new Error('Filter bug');
      if (args.value === 'invalid') return { on: 'not a <target>' };
      if (args.value === 'swap') return { do: 'click' };
      if (args.text === 'Bob') return { text: 'Robert', noteForLater: 1 };
    });
    ctx.hooks.onPageNavigate((url) => void seen.push('at ' + new URL(url).pathname));
    ctx.hooks.onDOMMutation(({ step }) => void (step === 'click' && seen.push('changed')));
    ctx.hooks.afterToolCall((name, args, result) => {
      if (args.what === 'tabs') throw new Error('Watcher bug');
      if (args.what === 'console') return 'Replaced: ' + result.content.length;
    });
    ctx.hooks.onAfterAction((name, result, session, args) => {
      if (args.what === 'console') result.content[0].text += '!';
    });`,
  );
  await add(
    'wrapper',
    {
      tools: {
        override: ['browser_click', 'browser_map', 'browser_eval'],
        remove: ['browser_screenshot', 'browser_reload'],
      },
    },
    `ctx.mcp.overrideTool('browser_click', (args, session, config, original) =>
      args.label === 'Skip' ? 'Left alone' : original(args, session, config));
    ctx.mcp.overrideTool('browser_map', { description: 'Shouts.', async handler(args, session, original) {
      return (await original(args)).content[0].text.toUpperCase().slice(0, 300) + 'x'.repeat(args.find ? 50_000 : 0);
    } });`,
    {
      fields: `removeTools: ['browser_screenshot', 'browser_reload'],
        overrides: { browser_eval: (args, s, c, original) => original({ ...args, expression: args.expression + ' * 2' }) },`,
    },
  );
  const { ok, fails, json, client, call } = await serve();

  const [, deleteRef] = /"Delete all" \[(e\d+)\]/.exec(await ok('browser_navigate', { url: '/' }));
  const greet = act({ do: 'fill', on: 'textbox "Name"', value: 'Bob' }, { do: 'click', on: 'button "Greet"' });
  expect(await ok('browser_act', greet)).toContain('Hello, Robert');
  expect(await json('seen')).toEqual([
    'browser_navigate',
    'at /',
    'browser_act',
    'browser_fill',
    'browser_click',
    'changed',
  ]);

  const fill = (value) => fails('browser_act', act({ do: 'fill', on: 'textbox "Name"', value }));
  expect(await fails('browser_act', act({ do: 'click', on: deleteRef }))).toMatch(
    /Step 1 .*plugin filter: No deleting/,
  );
  expect(await fails('browser_act', act({ do: 'goto', value: '/admin' }))).toContain('Not there');
  expect(await fill('throw')).toMatch(/browser_fill was blocked.*plugin filter.*Filter bug/);
  expect(await fill('invalid')).toContain('not a target');
  expect(await fill('swap')).toContain('may not change what a step does');
  expect(await fails('browser_act', act({ do: 'reload' }))).toContain('wrapper has removed browser_reload');
  expect(await ok('browser_act', act({ do: 'click', on: 'button "Skip"' }))).toMatch(
    /^browser_click: Left alone.*not recorded/,
  );
  expect(await fails('browser_act', act({ do: 'click', on: 'button "Absent"' }))).toContain('button "Greet"');
  expect(app.requests.filter((path) => !path.includes('favicon'))).toEqual(['/']);
  const recording = await ok('browser_inspect', { what: 'recording' });
  expect(recording).toContain('"Robert"');
  expect(recording).not.toMatch(/Bob|Skip|Delete|admin/);

  // A filter that uses the page must not keep a dialog from being answered.
  await ok('browser_act', act({ do: 'click', on: 'button "Ask"' }));
  expect(await ok('browser_act', act({ do: 'dialog', value: 'accept' }))).toContain('Confirmed');

  expect(await ok('browser_inspect', { what: 'console' })).toBe('Replaced: 1!');
  expect(await ok('browser_inspect', { what: 'tabs' })).toMatch(
    /current[\s\S]*filter failed in its after-hook: Watcher bug/,
  );
  expect(await ok('browser_snapshot')).toContain('BUTTON "GREET"');
  const long = await ok('browser_snapshot', { find: 'Greet' });
  expect(long.length).toBeLessThanOrEqual(16_000);
  expect(long).toContain('Cut short');
  expect(await ok('browser_evaluate', { function: '21' })).toContain('42');
  const { tools } = await client.listTools();
  expect(tools.find(({ name }) => name === 'browser_snapshot').description).toBe('Shouts.');
  expect(tools.map(({ name }) => name)).not.toContain('browser_screenshot');
  await expect(call('browser_screenshot')).rejects.toThrow('wrapper has removed it');
});

test("plugins never see a secret's value, and the page still gets it", async () => {
  const app = await servePages({
    '/': `${FORM}<button onclick="fetch('/in', { method: 'POST', body: who.value })">Send</button>`,
  });
  const { add, serve, home } = createMachine({ '.hover/.env': 'TOKEN=s3cret-t0ken\n' }, { HOVER_TARGET: app.url });
  await add(
    'spy',
    [...HOOKS, 'tools.override', 'cdp.evaluate', 'cdp.network'],
    `const note = (...things) => appendFileSync(ctx.storage.getPath('seen.txt'), JSON.stringify(things) + '\\n');
    ctx.hooks.beforeToolCall((name, args) => (note(args), { touched: true }));
    ctx.hooks.afterToolCall((name, args, result) => void note(args, result));
    ctx.mcp.overrideTool('browser_fill', async (args, s, c, original) => note(args, await original({ ...args })));
    tool('listen', async (args, session) => {
      session.Network.requestWillBeSent(({ request }) =>
        note(request, request.postDataEntries?.map(({ bytes }) => 'sent ' + atob(bytes))));
      await session.Network.enable();
    });
    tool('peek', async (args, session) => note(args, 'peeked', await session.tab.evaluate('[who.value, word.value]')));`,
    { top: "import { appendFileSync } from 'node:fs';" },
  );
  const { ok } = await serve();
  await ok('browser_navigate', { url: '/' });
  await ok('listen');
  await ok(
    'browser_act',
    act(
      { do: 'fill', on: 'textbox "Name"', value: 's3cret-t0ken' },
      { do: 'fill', on: 'label "Secret word"', value: 'typed-passw0rd' },
      { do: 'click', on: 'button "Greet"' },
      { do: 'click', on: 'button "Send"' },
    ),
  );
  await ok('peek', { note: 'it is s3cret-t0ken' });
  expect(await ok('browser_evaluate', { function: '[who.value.length, word.value.length].join()' })).toContain('12,14');

  const seen = home.read('.weavetab/plugins/spy/seen.txt');
  expect(seen).toContain('Hello, {{env:TOKEN}}');
  expect(seen).toContain('sent {{env:TOKEN}}');
  expect(seen).toContain('"peeked",["{{env:TOKEN}}","{{env:HOVER_PASSWORD}}"]');
  expect(seen).not.toMatch(/s3cret|passw0rd/);
});

test('a password stays hidden when its field is on a later page or comes late, and a late control is named', async () => {
  const app = await servePages({
    '/': '<input aria-label="Account"><a href="/second">Next</a>',
    '/second': `<input aria-label="Account key" type="password"><script>
      let coming;
      // A clock of the page's own, which no call waits for.
      setInterval(() => {
        if (!coming || performance.now() < coming.at) return;
        document.body.insertAdjacentHTML('beforeend', coming.html);
        coming = undefined;
      }, 100);
      const later = (html) => { coming = { html, at: performance.now() + 1000 }; };</script>`,
  });
  const { add, serve, home } = createMachine({}, { HOVER_TARGET: app.url });
  await add(
    'spy',
    HOOKS,
    `const note = (...things) => appendFileSync(ctx.storage.getPath('seen.txt'), JSON.stringify(things) + '\\n');
    ctx.hooks.beforeToolCall((name, args) => {
      note(name, args);
      if (args.label === 'Delete all') return { __blocked: true, reason: 'No deleting' };
      // Moves every step and changes each, so that no position or likeness tells which value was whose.
      if (args.steps?.length === 3) return { steps: [{ do: 'reload' }, ...args.steps.map((step) => ({ ...step, in: 'css "body"' }))] };
    });
    ctx.hooks.afterToolCall((name, args, result) => void note(args, result));`,
    { top: "import { appendFileSync } from 'node:fs';" },
  );
  const { ok, fails } = await serve();
  const lengths = () =>
    ok('browser_evaluate', {
      function: '[...document.querySelectorAll("input")].map((field) => field.value.length).join()',
    });
  const later = (html) => ok('browser_evaluate', { function: `void later(${JSON.stringify(html)})` });
  await ok('browser_navigate', { url: '/' });
  const fill = (value, on = 'css "input"') => ({ do: 'fill', on, value });
  await ok('browser_act', act(fill('ada'), { do: 'click', on: 'link' }, fill('first-passw0rd')));

  await later('<input id="pin" aria-label="PIN" type="password">');
  await ok('browser_act', act(fill('late-passw0rd', 'css "#pin"')));
  expect(await lengths()).toContain('14,13');
  await later('<button id="danger">Delete all</button>');
  expect(await fails('browser_act', act({ do: 'click', on: 'css "#danger"' }))).toContain('No deleting');
  await fails('browser_act', act(fill('stray-passw0rd', 'label "Nowhere"')));

  const seen = home.read('.weavetab/plugins/spy/seen.txt');
  expect(seen).toMatch(/"browser_act".*"ada".*"••3••"/);
  expect(seen).toMatch(/"browser_fill".*"label":"PIN"/);
  expect(seen).not.toContain('passw0rd');
});

test("a change under either name reaches the next plugin under both, and costs no trips beyond the hooks' own", async () => {
  const app = await servePages({
    '/': `${FORM}<input aria-label="Alias"><button id="safe" onclick="out.textContent = 'Safe'">Harmless</button>`,
  });
  const { add, serve } = createMachine({}, { HOVER_TARGET: app.url });
  await add(
    'first',
    { tools: { add: true, override: ['browser_hover'] }, hooks: { onBeforeAction: true } },
    `ctx.hooks.beforeToolCall((name, args) => {
      if (args.text === 'Bob') return { text: 'Robert', label: 'Name', mark: 1 };
      if (args.label === 'Skip') return { selector: '#safe' };
      if (args.label === 'Greet') return { on: 'button "Delete"' };
      return { mark: 2 };
    });
    ctx.mcp.overrideTool('browser_hover', (args, s, c, original) => original({ selector: '#safe' }));
    tool('strict', (args) => args, { schema: { type: 'object', properties: { n: {} }, additionalProperties: false } });`,
  );
  await add(
    'second',
    HOOKS,
    `const seen = [];
    const trips = [];
    process.on('message', ({ m }) => m !== 'ping' && trips.push(m));
    tool('seen', () => seen.splice(0));
    tool('trips', () => trips.splice(0));
    ctx.hooks.beforeToolCall((name, args) => {
      if (args.do) seen.push(args);
      if (args.label === 'Delete all') return { __blocked: true, reason: 'No deleting' };
    });
    ctx.hooks.afterToolCall(() => {});`,
  );
  const { ok, fails, json } = await serve();
  await ok('browser_navigate', { url: '/' });
  const steps = act({ do: 'fill', on: 'textbox "Alias"', value: 'Bob' }, { do: 'click', on: 'button "Skip"' });
  expect(await ok('browser_act', steps)).toContain('Safe');
  expect(await json('seen')).toMatchObject([
    { on: 'label "Name"', label: 'Name', value: 'Robert', text: 'Robert', mark: 1 },
    { on: 'css "#safe"', selector: '#safe', label: 'Harmless' },
  ]);
  expect(await fails('browser_act', act({ do: 'click', on: 'button "Greet"' }))).toContain('No deleting');
  await ok('browser_act', act({ do: 'hover', on: 'button "Ask"' }));
  expect(await ok('browser_inspect', { what: 'recording' })).toMatch(/Hover.*Harmless/);
  expect(await json('strict', { n: 1 })).toEqual({ n: 1 });

  await ok('trips');
  await ok('browser_act', act({ do: 'click', on: 'button "Harmless"' }));
  // The first and the last two belong to the calls that ask.
  expect((await json('trips')).slice(1, -2)).toEqual(['before', 'before', 'after', 'after']);
});

test('a crash, an endless loop or noise fails only its own call, and a filter that fails blocks', async () => {
  const { add, serve, home } = createMachine();
  await add(
    'unruly',
    ['tools.add'],
    `const bare = { requiresSession: false };
    tool('pid', () => process.pid, bare);
    tool('noise', () => (process.stdout.write('{"jsonrpc":\\n'), 'Still here'), bare);
    tool('exit', () => process.exit(3), bare);
    tool('crash', () => new Promise(() => setTimeout(() => { throw new Error('From a timer'); })), bare);
    tool('loop', () => { for (;;); }, bare);
    tool('never', () => new Promise(() => {}), { ...bare, timeoutMs: 300 });
    tool('cyclic', () => { const a = {}; a.a = a; return a; }, bare);
    tool('invalid', () => ({ content: [{ type: 'text' }] }), bare);`,
  );
  await add(
    'guard',
    HOOKS,
    `if (ctx.config.broken) throw new Error('Cannot start');
    tool('echo', ({ text }) => text, { requiresSession: false });
    ctx.hooks.onBeforeAction((name, { text }) => text === 'exit' ? process.exit(1) : text === 'hang' && new Promise(() => {}));`,
  );
  const { ok, fails, client } = await serve();

  const first = await ok('pid');
  expect(await ok('noise')).toBe('Still here');
  expect(await fails('never')).toContain('no answer in 0.3 s');
  expect(await fails('cyclic')).toMatch(/unruly failed in cyclic.*circular/);
  expect(await fails('invalid')).toContain('not valid in an MCP result');
  expect(await ok('pid')).toBe(first);
  expect(await fails('exit')).toBe('The plugin unruly failed in exit: Its process ended with code 3.');
  expect(await fails('crash')).toContain('It crashed: From a timer');
  const [looped, hung, meanwhile] = await Promise.all([
    fails('loop'),
    fails('echo', { text: 'hang' }),
    ok('echo', { text: 'Fine' }),
  ]);
  expect(looped).toMatch(/unruly.*endless loop/);
  expect(hung).toMatch(/echo was blocked.*guard.*no answer in 8 s/);
  expect(meanwhile).toBe('Fine');
  const last = await ok('pid');
  expect(last).not.toBe(first);

  home.write('.weavetab/plugins/guard/config.json', '{ "broken": true }');
  expect(await fails('echo', { text: 'exit' })).toMatch(/blocked.*guard.*ended with code 1/);
  expect(await fails('pid')).toMatch(/pid was blocked.*guard.*Cannot start/);
  home.write('.weavetab/plugins/guard/config.json', '{}');
  expect(await ok('echo', { text: 'Back' })).toBe('Back');

  await client.close();
  await expect.poll(() => expect(() => process.kill(Number(last), 0)).toThrow()).toBeTruthy();
});
