import { createServer } from 'node:http';
import { afterAll, beforeAll, onTestFinished } from 'vitest';
import { connect } from './mcp.ts';
import { listen } from './processes.ts';
import { createProject } from './project.ts';

// Pages call say() to put a text where a reply, and so a test, sees it.
const HEAD = `<!doctype html><meta charset="utf-8"><script>
  const $ = (selector) => document.querySelector(selector);
  function say(text) {
    if (!$('#said')) document.body.insertAdjacentHTML('beforeend', '<p id="said" role="status"></p>');
    $('#said').textContent = text;
  }
</script>`;

/** A site whose routes a test sets. A route is HTML, or a handler that gives HTML or answers by itself. */
export async function startSite(atEnd = onTestFinished) {
  const routes = {};
  const server = createServer(async (request, response) => {
    const url = new URL(request.url, 'http://site.test');
    const route = routes[url.pathname];
    if (route === undefined) response.statusCode = 404;
    const html = typeof route === 'function' ? await route({ url, request, response }) : (route ?? 'Not found');
    if (typeof html === 'string') response.setHeader('content-type', 'text/html').end(HEAD + html);
  });
  return { server, url: await listen(server, atEnd), serve: (more) => void Object.assign(routes, more) };
}

/** A route that answers with JSON, or with what a function gives, after a delay. */
export const json =
  (body, { status = 200, after = 0 } = {}) =>
  (call) => {
    const text = JSON.stringify(typeof body === 'function' ? body(call) : body);
    setTimeout(() => call.response.writeHead(status, { 'content-type': 'application/json' }).end(text), after);
  };

/** A site, a project and a `hover-mcp` with a client, until the test ends. */
export async function startRecorder({ files, env } = {}, atEnd = onTestFinished) {
  const site = await startSite(atEnd);
  const project = createProject(typeof files === 'function' ? files(site.url) : files, { atEnd });
  const mcp = await connect(project.root, { HOVER_TARGET: site.url, ...env }, undefined, atEnd);
  let pages = 0;
  return {
    ...site,
    ...mcp,
    project,
    /** Serves a page at a new path, and starts a recording there. */
    open(page, routes) {
      const url = `/page-${String.fromCharCode(97 + Math.floor(pages / 26), 97 + (pages++ % 26))}`;
      site.serve({ [url]: page, ...routes });
      return mcp.ok('browser_navigate', { url, fresh: true });
    },
    act: (...steps) => mcp.ok('browser_act', { steps }),
    refused: (...steps) => mcp.fails('browser_act', { steps }),
    snapshot: (args) => mcp.ok('browser_snapshot', args),
    inspect: (what) => mcp.ok('browser_inspect', { what }),
    evaluate: async (source) => JSON.parse((await mcp.ok('browser_evaluate', { function: source })).split('\n')[1]),
    /** Saves the recording, and gives the reply and the spec. */
    async save(name, args) {
      const reply = await mcp.ok('crystallize_spec', { name, ...args });
      return { reply, spec: project.read(/^Saved (\S+\.spec\.ts)/.exec(reply)[1]) };
    },
  };
}

/** The same for a whole test file. */
export function sharedRecorder(options) {
  const recorder = {};
  const endings = [];
  beforeAll(async () => void Object.assign(recorder, await startRecorder(options, (end) => endings.unshift(end))));
  afterAll(async () => {
    for (const end of endings) await end();
  });
  return recorder;
}

export const click = (on, container) => ({ do: 'click', on, in: container });
export const fill = (on, value, container) => ({ do: 'fill', on, value, in: container });
export const expectThat = (on, is, value, container) => ({ do: 'expect', on, is, value, in: container });
export const times = (count, make) => Array.from({ length: count }, (_, index) => make(index + 1)).join('');

/** The ref that a reply prints right after a name. */
export function refOf(reply, name) {
  const [, ref] = /^ \[(e\d+)\]/.exec(reply.split(JSON.stringify(name))[1] ?? '') ?? [];
  if (!ref) throw new Error(`No ref follows "${name}" in:\n${reply}`);
  return ref;
}
