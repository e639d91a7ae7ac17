import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { createServer } from 'node:http';
import { join } from 'node:path';
import { onTestFinished } from 'vitest';
import { repoRoot } from './project.ts';

export const PAGE = `<h1>Shop</h1><p data-testid="total">Total: 5</p><label>Password <input type="password"></label>
  <button onclick="this.textContent = 'Saved'">Save</button><button disabled>Pay</button>
  <a href="#">Twin</a><a href="#">Twin</a>`;

/** Serves a small page, a crashing one and one whose API fails, until the test ends. */
export async function startApp(host = '127.0.0.1') {
  const requests = [];
  const pages = {
    '/crash': '<script>undefinedFunction()</script>',
    '/api-down': '<script>fetch("/api/cart")</script>',
  };
  const server = createServer((request, response) => {
    requests.push(request.url);
    response.writeHead(request.url === '/api/cart' ? 500 : 200, { 'content-type': 'text/html' });
    response.end(pages[request.url] ?? PAGE);
  });
  const app = { requests, connections: 0 };
  server.on('connection', () => app.connections++);
  await once(server.listen(0, host), 'listening');
  const stop = () => new Promise((resolve) => server.close(resolve).closeAllConnections());
  onTestFinished(stop);
  const { port } = server.address();
  return Object.assign(app, { port, url: `http://${host}:${port}`, stop });
}

/** An address on this machine where nothing listens. */
export async function deadAddress() {
  const app = await startApp();
  await app.stop();
  return app;
}

export const spec = (body, { test = 'test', fixtures = '{ page }' } = {}) =>
  `import { expect, test } from '@playwright/test';\n${test}('flow', async (${fixtures}) => {\n${body}\n});\n`;

/** A spec that needs no browser, which keeps a run short. */
export const quickSpec = (body = '', test = 'test') => spec(body, { test, fixtures: '{ request, baseURL }' });

export const specFiles = (specs, folder = '__vibe_tests__') =>
  Object.fromEntries(Object.entries(specs).map(([slug, text]) => [`${folder}/${slug}.spec.ts`, text]));

/** Starts the built `hover verify`. */
export function startVerify(cwd, args = [], env = {}) {
  const child = spawn(process.execPath, [join(repoRoot, 'dist/hover.js'), 'verify', ...args], {
    cwd,
    env: { ...process.env, ...env },
  });
  onTestFinished(() => void child.kill());
  const printed = { stdout: '', stderr: '' };
  for (const name of ['stdout', 'stderr']) {
    child[name].on('data', (text) => {
      printed[name] += text;
    });
  }
  return { child, ended: once(child, 'close').then(([code]) => ({ code, ...printed })) };
}

export const verify = (...args) => startVerify(...args).ended;

export async function verifyJson(cwd, args = [], env = {}) {
  const run = await verify(cwd, ['--json', ...args], env);
  const json = JSON.parse(run.stdout);
  const by = (pick) => Object.fromEntries(json.results.map((result) => [result.slug, pick(result)]));
  return { ...run, ...json, bySlug: by((result) => result), statuses: by((result) => result.status) };
}
