import { execFile, execFileSync } from 'node:child_process';
import { once } from 'node:events';
import fs from 'node:fs';
import { createServer } from 'node:http';
import type { AddressInfo } from 'node:net';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import { createServer as createVite } from 'vite';
import { browser } from '../connection.ts';
import { APP } from './screens.ts';

const REPO = join(import.meta.dirname, '../..');

export type Stage = Awaited<ReturnType<typeof openStage>>;

/** The app and these specs in a new repository, with Vite's dev server running. */
export async function openStage(specs: Record<string, string>) {
  const root = fs.realpathSync(fs.mkdtempSync(join(tmpdir(), 'hover-bench-')));
  const put = (file: string, text?: string) => {
    fs.mkdirSync(dirname(join(root, file)), { recursive: true });
    if (text === undefined) fs.rmSync(join(root, file));
    else fs.writeFileSync(join(root, file), text);
  };
  for (const [file, text] of Object.entries(APP)) put(file, text);
  for (const [slug, text] of Object.entries(specs)) put(`__vibe_tests__/${slug}.spec.ts`, text);
  fs.mkdirSync(join(root, 'node_modules/@playwright'), { recursive: true });
  for (const name of ['@playwright/test', 'react', 'react-dom'])
    fs.symlinkSync(join(REPO, 'node_modules', name), join(root, 'node_modules', name), 'junction');

  /** Each as a spec's slug and a fault's id. */
  const tripped = new Set<string>();
  const server = createServer((request, response) => {
    const [, id] = /^\/tripped\/(\d+)/.exec(request.url ?? '') ?? [];
    if (!id) return vite.middlewares(request, response);
    tripped.add(`${request.headers['user-agent']?.split(' ')[0]} ${id}`);
    response.end();
  });
  const vite = await createVite({
    root,
    logLevel: 'silent',
    server: { middlewareMode: true, hmr: { server }, watch: null },
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  const url = `http://127.0.0.1:${(server.address() as AddressInfo).port}`;
  const config = { testDir: '__vibe_tests__', use: { baseURL: url, launchOptions: { executablePath: browser } } };
  put('playwright.config.js', `export default ${JSON.stringify(config)};\n`);
  const git = (...args: string[]) => execFileSync('git', args, { cwd: root, stdio: 'ignore' });
  git('init');
  git('add', '.');
  Object.assign(process.env, { HOVER_TARGET: url, HOVER_BROWSER: browser });

  /** A red suite is no error. */
  const node = (args: string[], env = {}) =>
    new Promise<string>((resolve) => {
      const options = { cwd: root, env: { ...process.env, ...env }, maxBuffer: 2 ** 28 };
      execFile(process.execPath, args, options, (_, stdout, stderr) => resolve(stdout || stderr));
    });

  return {
    root,
    url,
    tripped,
    /** Also does a file watcher's work, which would otherwise race with the next run. */
    write(file: string, text?: string) {
      put(file, text);
      vite.environments.client.moduleGraph.onFileChange(join(root, file).replaceAll('\\', '/'));
    },
    playwright: (...args: string[]) => node([join(REPO, 'node_modules/@playwright/test/cli.js'), 'test', ...args]),
    verify: (args: string[], env = {}) => node([join(REPO, 'dist/hover.js'), 'verify', ...args], env),
    async close() {
      await vite.close();
      server.close().closeAllConnections();
      fs.rmSync(root, { recursive: true, force: true });
    },
  };
}
