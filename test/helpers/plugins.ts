import { createServer } from 'node:http';
import { join } from 'node:path';
import { Home } from '../../src/plugins/home.ts';
import { addPlugin } from '../../src/plugins/install/add.ts';
import { connect } from './mcp.ts';
import { listen, run } from './processes.ts';
import { createProject, repoRoot } from './project.ts';

export const WEAVETAB = { command: process.execPath, args: [join(repoRoot, 'dist/weavetab.js')] };

/** A plugin's files. `body` is the inside of its `onLoad(ctx)`, where `tool(name, handler, more)` registers a tool. */
export function pluginFiles(name, permissions, body = '', { top = '', fields = '' } = {}) {
  return {
    'package.json': JSON.stringify({ name, version: '1.0.0', type: 'module' }),
    'weavetab.json': JSON.stringify({ name, version: '1.0.0', entry: 'index.js', permissions }),
    'index.js': `import { definePlugin } from '@weavetab/sdk';
      ${top}
      export default definePlugin({ name: '${name}', ${fields}
        async onLoad(ctx) {
          const tool = (name, handler, more) => ctx.mcp.registerTool({ name, description: name, handler, ...more });
          ${body}
        } });`,
  };
}

/** A user's machine: a home folder, a project, and a folder of plugins beside them. */
export function createMachine(projectFiles = {}, env = {}) {
  const home = createProject({}, { playwright: false });
  const sources = createProject({}, { playwright: false });
  const project = createProject(projectFiles);
  const environment = { HOME: home.root, USERPROFILE: home.root, WEAVETAB_HOME: '', ...env };

  function write(folder, files) {
    for (const [file, text] of Object.entries(files)) sources.write(`${folder}/${file}`, text);
    return sources.path(folder);
  }
  return {
    home,
    sources,
    project,
    environment,
    write,
    /** Installs as the CLI does, without the cost of starting it. */
    add: (name, ...rest) =>
      addPlugin(write(name, pluginFiles(name, ...rest)), { home: new Home(home.path('.weavetab')), approve() {} }),
    weavetab: (...args) => run(sources.root, [WEAVETAB.command, ...WEAVETAB.args, ...args], { env: environment }),
    async serve(more = {}) {
      const server = await connect(project.root, { ...environment, ...more }, WEAVETAB);
      const names = async () => (await server.client.listTools()).tools.map(({ name }) => name);
      return { ...server, names, json: async (name, args) => JSON.parse(await server.ok(name, args)) };
    },
  };
}

/** Serves HTML by path, and lists the paths that were asked for. */
export async function servePages(pages, headers = {}) {
  const requests = [];
  const server = createServer((request, response) => {
    requests.push(request.url);
    response.writeHead(200, { 'content-type': 'text/html; charset=utf-8', ...headers });
    const page = pages[request.url.split('?')[0]] ?? '';
    response.end(typeof page === 'function' ? page(request) : page);
  });
  return { url: await listen(server), requests };
}
