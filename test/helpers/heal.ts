import { createServer } from 'node:http';
import { text } from 'node:stream/consumers';
import { connect } from './mcp.ts';
import { hover, listen, run } from './processes.ts';
import { createProject } from './project.ts';

const REPORTER = `<script>
  const did = (what) => fetch('/did', { method: 'POST', body: what });
  const say = (text) => { document.querySelector('[role=status]').textContent = text; };
</script>`;

/** A project, its server, and an app whose one page a test rewrites. The page reports what is done with `did`. */
export async function healingStage(html, files = {}, env = {}, atEnd = undefined) {
  const app = { html, done: [], status: 200 };
  const url = await listen(
    createServer(async (request, response) => {
      if (request.url === '/did') app.done.push(await text(request));
      if (request.url === '/reset') app.done.push('reset');
      response.writeHead(request.url === '/api' ? app.status : 200, { 'content-type': 'text/html; charset=utf-8' });
      response.end(`<!doctype html>${REPORTER}${app.html}<p role="status"></p>`);
    }),
    atEnd,
  );
  const project = createProject(files, { atEnd });
  const variables = { HOVER_TARGET: url, ...env };
  const mcp = await connect(project.root, variables, undefined, atEnd);
  return {
    ...mcp,
    url,
    app,
    project,
    spec: (slug) => project.read(`__vibe_tests__/${slug}.spec.ts`),
    cli: (...args) => run(project.root, hover(...args), { env: variables }),
    /** Serves another page, and forgets what has been done so far. */
    change(next) {
      Object.assign(app, { html: next, done: [] });
    },
    async record(name, steps, { start = {}, ...options } = {}) {
      await mcp.ok('browser_navigate', { url: '/', fresh: true, ...start });
      await mcp.ok('browser_act', { steps });
      await mcp.ok('crystallize_spec', { name, ...options });
    },
  };
}

export const refOf = (reply, name) => new RegExp(`"${name}" \\[(e\\d+)\\]`).exec(reply)?.[1];
