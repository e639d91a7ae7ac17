import { execFile } from 'node:child_process';
import fs from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import { promisify } from 'node:util';
import { browser, connectMcp } from './connection.ts';

const REPO = join(import.meta.dirname, '..');
const PLAYWRIGHT = join(REPO, 'node_modules/@playwright/test');

export type BenchProject = Awaited<ReturnType<typeof startProject>>;

/** An empty project with Playwright and a running `hover-mcp`. */
export async function startProject(baseURL: string) {
  const root = fs.realpathSync(fs.mkdtempSync(join(tmpdir(), 'hover-bench-')));
  function write(file: string, content: string | Buffer) {
    fs.mkdirSync(dirname(join(root, file)), { recursive: true });
    fs.writeFileSync(join(root, file), content);
  }
  const config = { testDir: '__vibe_tests__', use: { baseURL, launchOptions: { executablePath: browser } } };
  write('package.json', '{ "private": true, "type": "module" }\n');
  write('playwright.config.ts', `export default ${JSON.stringify(config)};\n`);
  fs.mkdirSync(join(root, 'node_modules/@playwright'), { recursive: true });
  fs.symlinkSync(PLAYWRIGHT, join(root, 'node_modules/@playwright/test'), 'junction');

  const own = { HOVER_TARGET: baseURL, HOVER_BROWSER: browser, HOVER_HEADLESS: '1', WEAVETAB_HOME: root };
  const env = { ...process.env, ...own } as Record<string, string>;
  // Commands keep tokens in the home folder.
  const home = { HOME: join(root, 'home'), USERPROFILE: join(root, 'home') };
  const node = async (...args: string[]) =>
    (await promisify(execFile)(process.execPath, args, { cwd: root, env: { ...env, ...home } })).stdout;
  const server = await connectMcp({ args: [join(REPO, 'dist/hover-mcp.js')], cwd: root, env });
  return {
    root,
    write,
    call: server.call,
    pid: server.pid,
    hover: (...args: string[]) => node(join(REPO, 'dist/hover.js'), ...args),
    playwright: () => node(join(PLAYWRIGHT, 'cli.js'), 'test'),
    async close() {
      await server.close();
      fs.rmSync(root, { recursive: true, force: true, maxRetries: 3 });
    },
  };
}
