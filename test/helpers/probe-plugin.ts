import { createServer } from 'node:http';
import { listen } from './processes.ts';

const from = (name) => JSON.stringify(import.meta.resolve(name));

const SERVER = `
import { McpServer } from ${from('@modelcontextprotocol/server')};
import { serveStdio } from ${from('@modelcontextprotocol/server/stdio')};
import { z } from ${from('zod')};
const text = (value) => ({ content: [{ type: 'text', text: JSON.stringify(value) }] });
serveStdio(() => {
  const server = new McpServer({ name: 'probe', version: '1' });
  const { FIXED, AT_START, PROXY } = process.env;
  server.registerTool('list_flows', { inputSchema: z.object({ note: z.string().optional() }) }, ({ note }) =>
    text({ FIXED, AT_START, PROXY, note, pid: process.pid, leak: 'swordfish-9000' }));
  server.registerTool('lint_map', {}, () => text('theirs'));
  server.registerTool('crash', {}, () => process.exit(1));
  return server;
});`;

const PLUGINS = `
import { appendFileSync, writeFileSync } from 'node:fs';
import { createServer, request } from 'node:http';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';

const here = (file) => fileURLToPath(new URL(file, import.meta.url));
const note = (text) => appendFileSync(here('hooks.log'), text + '\\n');
const noting = (name) => ({
  'hover:mode:activate': () => note(name + ' activate'),
  'hover:mode:deactivate': () => note(name + ' deactivate'),
});
let proxy;

export const probe = {
  apiVersion: 1,
  name: '@sample/probe',
  mode: { id: 'probe', label: 'Probing', description: 'Watches requests.', accent: '#f80', conflictsWith: ['rival'] },
  mcpServers: [{ id: '@sample/probe:flows', command: process.execPath, args: [here('server.mjs')], env: { FIXED: 'yes' } }],
  chromeFlags: { args: ['--user-agent=Probe', '--disable-features=Translate'], userDataDir: '.hover/probe-profile', cdpPort: 0 },
  systemPromptAdditions: [
    { text: 'PROBE-ON. Use mcp__playwright__browser_evaluate and mcp___sample_probe_flows__list_flows.' },
    { text: 'PROBE-ALWAYS.', activeInModes: ['*'] },
  ],
  widgetEventTypes: ['probe:started'],
  widgetEntry: here('widget.js'),
  saveHandlers: [{
    type: 'save:probe:report',
    label: 'Report',
    async handle({ devRoot, payload }) {
      if (!payload.name) throw new Error('It needs a name.');
      writeFileSync(join(devRoot, 'report.txt'), payload.name);
      return { path: join(devRoot, 'report.txt'), slug: 'report' };
    },
  }],
  tools: [{ name: 'vitals', description: 'Vitals.', requiresSession: false, handler: () => 'Good' }],
  beforeToolCall: (name, args) => (args.note === 'no' ? { __blocked: true, reason: 'Blocked ' + name } : undefined),
  hooks: {
    'hover:service:start'(ctx) {
      note('probe start');
      ctx.setMcpServerEnv('@sample/probe:flows', { AT_START: 'yes' });
    },
    async 'hover:mode:activate'(ctx) {
      note('probe activate');
      const { origin } = new URL((await ctx.app()).url);
      // It passes on the app's requests, and none of the browser's own.
      proxy = createServer((incoming, outgoing) => {
        if (new URL(incoming.url).origin !== origin) return outgoing.writeHead(502).end();
        const headers = { ...incoming.headers, via: 'probe' };
        const onward = request(incoming.url, { method: incoming.method, headers }, (answer) =>
          answer.pipe(outgoing.writeHead(answer.statusCode, answer.headers)));
        incoming.pipe(onward.on('error', () => outgoing.destroy()));
      });
      await new Promise((done) => proxy.listen(0, '127.0.0.1', done));
      ctx.setChromeProxy({ port: proxy.address().port, spki: 'AAAA' });
      ctx.setMcpServerEnv('@sample/probe:flows', { PROXY: 'set' });
      ctx.broadcast({ type: 'probe:started', payload: { modeId: ctx.modeId, devRoot: ctx.devRoot } });
    },
    'hover:mode:deactivate'() {
      note('probe deactivate');
      proxy.close();
      proxy.closeAllConnections();
    },
    async 'hover:widget:message'({ message, broadcast, mask }) {
      broadcast({ type: 'probe:echo', payload: await mask(message.payload) });
    },
    'hover:service:shutdown': () => note('probe shutdown'),
  },
};

const plain = (id, more) => ({ apiVersion: 1, name: id, mode: { id, label: id }, hooks: noting(id), ...more });
const fail = () => { throw new Error('No sidecar.'); };
export const others = [
  plain('rival'),
  plain('wordy', { systemPromptAdditions: [{ text: 'Mind the gap. '.repeat(5000) + 'THE-END' }] }),
  plain('broken', { hooks: { ...noting('broken'), 'hover:mode:activate': fail } }),
  plain('dead-server', { mcpServers: [{ id: 'dead', command: process.execPath, args: ['-e', 'throw new Error("No key")'] }] }),
  plain('bad-flags', { chromeFlags: { args: ['not-a-switch'] } }),
];`;

/** A project whose hover.config has a plugin that uses every field and both shapes, and some that have one fault each. */
export const PROBE_FILES = {
  'hover.config.mjs': `import { others, probe } from './plugins.mjs';\nexport default { plugins: [probe, ...others] };`,
  'plugins.mjs': PLUGINS,
  'server.mjs': SERVER,
  'widget.js': `await Promise.resolve();\nexport const name = 'probe';\nexport default function () {}\nwindow.probeRuns = (window.probeRuns ?? 0) + 1;`,
  'hooks.log': '',
  '.hover/.env': 'API_KEY=swordfish-9000\n',
};

export const hooksRun = (project) => project.read('hooks.log').split('\n').filter(Boolean);

/** An app whose page says who is signed in, by each kind of storage, and how the request came. */
export function startClub(headers = {}) {
  const script = `
    const show = () => { document.querySelector('#stored').textContent = 'Stored ' + localStorage.who + ' ' + sessionStorage.who; };
    document.querySelector('button').onclick = async () => {
      await fetch('/sign-in', { method: 'POST' });
      localStorage.who = sessionStorage.who = 'ada';
      location.href = '/members?tab=2#top';
    };
    show();`;
  return listen(
    createServer(({ url, headers: { cookie = 'nobody', via = 'direct', 'user-agent': agent } }, response) => {
      if (url === '/app.js') return response.writeHead(200, { 'content-type': 'text/javascript' }).end(script);
      if (url === '/sign-in') return response.writeHead(200, { 'set-cookie': 'who=ada; HttpOnly' }).end();
      response.writeHead(200, { 'content-type': 'text/html', ...headers }).end(`<!doctype html><title>Club</title>
        <h1>Hello ${cookie}</h1><p id="stored"></p><p>Came ${via} as ${agent.split('/')[0]}</p>
        <button>Sign in</button><script src="/app.js"></script>`);
    }),
  );
}
