import { execFile, spawn } from 'node:child_process';
import { once } from 'node:events';
import fs from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { promisify } from 'node:util';

const BUILT = fileURLToPath(new URL('../../dist/hover-cloud.js', import.meta.url));

export type Cloud = ReturnType<typeof createCloud>;
export type Server = Awaited<ReturnType<Cloud['serve']>>;

/** A database, the commands that work on it, and the servers started on it. Without a URL it is SQLite. */
export function createCloud(databaseUrl = '', bin = BUILT) {
  const data = fs.mkdtempSync(join(tmpdir(), 'hover-cloud-'));
  const env = { ...process.env, DATABASE_URL: databaseUrl };
  const stops: (() => Promise<unknown>)[] = [];
  let projects = 0;

  async function admin(...args: string[]) {
    const { stdout } = await promisify(execFile)(process.execPath, [bin, ...args, '--data', data, '--json'], { env });
    return JSON.parse(stdout);
  }

  async function serve(...args: string[]) {
    const child = spawn(process.execPath, [bin, 'serve', '--port', '0', '--data', data, ...args], { env });
    const ended = once(child, 'close');
    const stop = (signal: NodeJS.Signals = 'SIGKILL') => {
      child.kill(signal);
      return ended;
    };
    stops.push(stop);
    let log = '';
    const url = await new Promise<string>((resolve, reject) => {
      for (const stream of [child.stdout, child.stderr]) {
        stream.on('data', (text) => {
          log += text;
          const address = /Listening on (\S+) /.exec(log)?.[1];
          if (address) resolve(address);
        });
      }
      ended.then(() => reject(new Error(`The server ended:\n${log}`)), reject);
    });
    return { url, stop, log: () => log };
  }

  return {
    data,
    admin,
    serve,
    addProject: (name = `acme/app-${++projects}`) => admin('project', 'add', name),
    async remove() {
      await Promise.all(stops.map((stop) => stop()));
      fs.rmSync(data, { recursive: true, force: true });
    },
  };
}

/** The API as one token sees it. */
export function clientOf(url: string, token: string) {
  const request = (path: string, init: RequestInit = {}) =>
    fetch(url + path, { redirect: 'manual', ...init, headers: { authorization: `Bearer ${token}`, ...init.headers } });
  async function json(path: string, init?: RequestInit) {
    const response = await request(`/api/v1${path}`, init);
    if (!response.ok) throw new Error(`${path} answered ${response.status}: ${await response.text()}`);
    return response.json();
  }
  const post = (path: string, body: object) => json(path, { method: 'POST', body: JSON.stringify(body) });
  return {
    request,
    get: (path: string) => json(path),
    post,
    push: (report: object, about = {}) => post('/runs', { branch: 'main', commit: 'a'.repeat(40), ...about, report }),
    /** The open entries, as `slug branch environment`. */
    async queue(): Promise<string[]> {
      const { requests } = await json('/heal-requests?status=open');
      return requests
        .map((entry: Record<string, string>) => `${entry.slug} ${entry.branch} ${entry.environment}`)
        .sort();
    },
  };
}
