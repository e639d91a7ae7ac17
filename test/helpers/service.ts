import { spawn } from 'node:child_process';
import { once } from 'node:events';
import fs from 'node:fs';
import { createServer } from 'node:http';
import { join } from 'node:path';
import { expect, onTestFinished } from 'vitest';
import { WebSocket } from 'ws';
import { listen } from './processes.ts';
import { createProject, repoRoot } from './project.ts';

/** A Vite project that has our package. */
export function viteProject(files = {}, plugins = 'hover({ port: 0 })') {
  const project = createProject({
    'index.html': `<!doctype html><title>Counter</title><h1>Counter</h1><p role="status">Count 0</p>
      <button onclick="document.querySelector('p').textContent = 'Count 1'">Add</button>`,
    'vite.config.js': `import { hover } from 'hoverweave';\nexport default { plugins: [${plugins}] };`,
    ...files,
  });
  const links = { vite: join(repoRoot, 'node_modules/vite'), hoverweave: repoRoot };
  for (const [name, target] of Object.entries(links)) {
    fs.symlinkSync(target, project.path(`node_modules/${name}`), 'junction');
  }
  return project;
}

/** A port that is free, with nothing on it yet. */
export async function freePort() {
  const server = createServer();
  const url = await listen(server);
  server.close();
  return new URL(url).port;
}

export const vite = (...args) => [process.execPath, join(repoRoot, 'node_modules/vite/bin/vite.js'), ...args];

/** Runs a command until the test ends, and waits until it has printed `ready`. It finds no agent but one that `env` names. */
export async function startUntil(ready, project, [command, ...args], env = {}) {
  const { PATH, HOVER_BROWSER, PLAYWRIGHT_BROWSERS_PATH, WEAVETAB_HOME, SystemRoot } = process.env;
  const base = {
    PATH,
    HOVER_BROWSER,
    PLAYWRIGHT_BROWSERS_PATH,
    WEAVETAB_HOME,
    SystemRoot,
    NO_COLOR: '1',
    HOVER_HEADLESS: '1',
  };
  const child = spawn(command, args, {
    cwd: project.root,
    env: { ...base, HOVER_CLAUDE: project.path('no-agent'), ...env },
  });
  const exited = once(child, 'exit');
  onTestFinished(async () => {
    child.kill();
    await exited;
  });
  let output = '';
  for (const stream of [child.stdout, child.stderr])
    stream.on('data', (chunk) => {
      output += chunk;
    });
  await expect.poll(() => output, { timeout: 90_000 }).toMatch(ready);
  return { child, exited, output: () => output };
}

export async function startVite(project, env) {
  const address = /http:\/\/127\.0\.0\.1:\d+/;
  const started = await startUntil(address, project, vite('--host', '127.0.0.1', '--port', '0'), env);
  return { ...started, url: () => [...started.output().matchAll(new RegExp(address, 'g'))].at(-1)[0] };
}

/** The address, with its token, that the loader is given. */
export async function socketAddress(url) {
  const loader = await (await fetch(`${url}/__hover/loader.js`)).text();
  return new URL(/"socket":"([^"]+)"/.exec(loader)[1], url.replace('http', 'ws'));
}

/** Speaks to the service as a widget on the app's page does. `next` gives the first matching message not yet taken. */
export async function connectWidget(url) {
  const socket = new WebSocket(await socketAddress(url), { origin: url });
  const messages = [];
  const taken = new Set();
  socket.on('message', (data) => messages.push(JSON.parse(data)));
  onTestFinished(() => socket.terminate());
  await once(socket, 'open');
  const send = (type, payload) => socket.send(JSON.stringify({ type, payload }));
  async function next(type, matches = () => true) {
    const find = () => messages.find((each) => !taken.has(each) && each.type === type && matches(each.payload));
    await expect.poll(() => (find() ? type : JSON.stringify(messages.slice(-8))), { timeout: 100_000 }).toBe(type);
    const found = find();
    taken.add(found);
    return found.payload;
  }
  return {
    socket,
    messages,
    send,
    next,
    async setMode(modeId) {
      messages.length = 0;
      send('set-mode', { modeId });
      return next('modes', ({ switching }) => !switching);
    },
  };
}
