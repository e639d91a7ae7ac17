import { once } from 'node:events';
import { request } from 'node:http';
import { join } from 'node:path';
import { text } from 'node:stream/consumers';
import { pathToFileURL } from 'node:url';
import { connect } from '../../../test/helpers/mcp.ts';
import { createProject } from '../../../test/helpers/project.ts';

export const PACKAGE = join(import.meta.dirname, '..');
export const BUILT = pathToFileURL(join(PACKAGE, 'dist/index.js')).href;

export const projectFiles = (from = BUILT) => ({
  'hover.config.ts': `import security from ${JSON.stringify(from)};\nexport default { plugins: [security()] };`,
});

/** An HTTP client behind the proxy, which keeps cookies and a bearer token as a page would. */
export function visitor(proxyPort, app) {
  const cookies = new Map();
  const headers = {};
  async function call(method, path, body, extra = {}) {
    const cookie = [...cookies].map((pair) => pair.join('=')).join('; ');
    const url = new URL(path, app);
    const sending = request({
      host: '127.0.0.1',
      port: proxyPort,
      method,
      path: url.href,
      headers: {
        host: url.host,
        ...headers,
        ...(cookie && { cookie }),
        ...(body && { 'content-type': 'application/json' }),
        ...extra,
      },
    });
    const [response] = await once(sending.end(body && JSON.stringify(body)), 'response');
    for (const line of response.headers['set-cookie'] ?? []) cookies.set(...line.split(';')[0].split('='));
    return { status: response.statusCode, text: await text(response) };
  }
  return {
    call,
    get: (path, extra) => call('GET', path, undefined, extra),
    async signIn(user) {
      const { token } = JSON.parse((await call('POST', '/api/login', { user, password: `${user}-sample-pass` })).text);
      if (token) headers.authorization = `Bearer ${token}`;
      await call('GET', '/api/me');
    },
    state: () => ({
      cookies: [...cookies].map(([name, value]) => ({ name, value, domain: '127.0.0.1', path: '/' })),
      origins: [],
      headers: { [app]: headers },
    }),
  };
}

/** The built plugin with its real proxy and MCP server, where an HTTP client stands in for the browser. */
export async function startMode(atEnd) {
  const project = createProject({}, { playwright: false, atEnd });
  const options = {};
  const plugin = (await import(BUILT)).default(options);
  const app = { url: 'http://127.0.0.1:1', origins: [], accounts: [], replayable: [], ignoreHTTPSErrors: false };
  const mode = { project, plugin, options, app, events: [], specs: [] };
  const ctx = {
    devRoot: project.root,
    broadcast: (event) => mode.events.push(event),
    app: async () => ({ ...app }),
    mask: async (words) => words.replaceAll('sample-secret-name', '{{env:NAME}}'),
    setChromeProxy: (proxy) => Object.assign(mode, proxy),
    setMcpServerEnv: (_, env) => Object.assign(mode, { env }),
    async signIn(account) {
      const page = mode.visitor();
      await page.signIn(account);
      return page.state();
    },
    async saveSpec(spec) {
      mode.specs.push(spec);
      return { path: project.path('spec.ts'), slug: 'spec' };
    },
  };
  await plugin.hooks['hover:mode:activate'](ctx);
  atEnd(() => plugin.hooks['hover:service:shutdown'](ctx));
  const agent = await connect(project.root, mode.env, plugin.mcpServers[0], atEnd);
  return Object.assign(mode, {
    ...agent,
    ctx,
    visitor: () => visitor(mode.port, app.url),
    /** Starts afresh on another app. */
    async aimAt(url, more = {}) {
      Object.assign(app, { url, origins: [], accounts: ['alice', 'bob'], replayable: [url], ...more });
      for (const name of Object.keys(options)) delete options[name];
      await agent.ok('clear_flows');
    },
    /** The id of the latest flow whose line has these words. */
    async idOf(filter) {
      return /^(\d+) /m.exec((await agent.ok('list_flows', { filter, limit: 1 })).split('\n').slice(2).join('\n'))?.[1];
    },
  });
}
