import { spawn } from 'node:child_process';
import { randomUUID } from 'node:crypto';
import { once } from 'node:events';
import { existsSync, mkdirSync, readdirSync, readFileSync, statSync, unlinkSync, writeFileSync } from 'node:fs';
import { request as httpRequest } from 'node:http';
import { request as httpsRequest } from 'node:https';
import { join } from 'node:path';
import { setTimeout as pause } from 'node:timers/promises';
import { within } from './activity.ts';

interface ResetOptions {
  root: string;
  baseURL?: string | undefined;
  ignoreHTTPSErrors?: boolean;
  /** In milliseconds. Two minutes unless given. */
  timeout?: number;
}

async function postReset(address: string, { baseURL, ignoreHTTPSErrors }: ResetOptions, signal: AbortSignal) {
  if (address.startsWith('/') && !baseURL) throw new Error('it is a path, and the Playwright config has no baseURL');
  const url = new URL(address, baseURL);
  const send = url.protocol === 'https:' ? httpsRequest : httpRequest;
  const options = { method: 'POST', agent: false, rejectUnauthorized: !ignoreHTTPSErrors, signal };
  const [response] = await once(send(url, options).end(), 'response').catch((error) => {
    throw new Error(`${url.origin} did not answer (${error.code ?? error.message}). Is the app running?`);
  });
  let body = '';
  for await (const chunk of response.setEncoding('utf8')) body = (body + chunk).slice(0, 300);
  // Other redirects than "see other" tend to lead to a sign-in page, with nothing reset.
  if (response.statusCode >= 300 && response.statusCode !== 303) {
    throw new Error(`POST ${url.pathname} answered ${response.statusCode} ${response.headers.location ?? body}`);
  }
}

async function runResetCommand(command: string, { root, baseURL }: ResetOptions, signal: AbortSignal) {
  const isWindows = process.platform === 'win32';
  const env = { ...process.env, ...(baseURL && { HOVER_TARGET: baseURL }) };
  // In a process group of its own, so that a timeout ends its children too.
  const child = spawn(command, {
    cwd: root,
    env,
    shell: true,
    detached: !isWindows,
    stdio: ['ignore', 'pipe', 'pipe'],
  });
  const end = () => {
    if (isWindows) spawn('taskkill', ['/pid', String(child.pid), '/t', '/f']);
    else if (child.pid) process.kill(-child.pid, 'SIGKILL');
  };
  let output = '';
  for (const stream of [child.stdout, child.stderr]) {
    stream.setEncoding('utf8').on('data', (text) => {
      output = (output + text).slice(-2000);
    });
  }
  const closed = new Promise((done) => child.on('close', done));
  signal.addEventListener('abort', end);
  process.on('exit', end);
  const [code, killedBy] = await once(child, 'exit').finally(() => {
    signal.removeEventListener('abort', end);
    process.off('exit', end);
  });
  if (code === 0) return;
  await within(500, closed); // A service that the command started may keep its output open for good.
  throw new Error(`it ended with ${killedBy ?? `exit code ${code}`}\n${output}`);
}

function dataLockFolder(root: string): string {
  const folder = join(root, '.hover', 'data-lock');
  mkdirSync(folder, { recursive: true });
  return folder;
}

/** A mark that changes with every reset, in whichever process. */
export function lastReset(root: string): string {
  const file = join(root, '.hover', 'data-lock', 'last-reset');
  return existsSync(file) ? readFileSync(file, 'utf8') : '';
}

/** Puts the app's data back. A URL or path gets a POST; anything else is a shell command, run in the root. */
export async function runReset(setting: string, options: ResetOptions): Promise<void> {
  const { root, timeout = 120_000 } = options;
  const signal = AbortSignal.timeout(timeout);
  const reset = /^(https?:\/)?\/\S*$/i.test(setting.trim()) ? postReset : runResetCommand;
  try {
    await reset(setting.trim(), options, signal);
  } catch (error) {
    const cause = signal.aborted ? `it did not finish within ${timeout / 1000} s` : (error as Error).message.trim();
    throw new Error(`The reset "${setting}" failed: ${cause}\nFix it, or change \`reset\` in hover.config.`);
  } finally {
    writeFileSync(join(dataLockFolder(root), 'last-reset'), randomUUID());
  }
}

function removeClaim(file: string): void {
  try {
    unlinkSync(file);
  } catch (error) {
    if (existsSync(file)) throw error; // Otherwise another process was quicker.
  }
}

/** A claim is void once its process is gone. The heartbeat covers a process id that has been given out again. */
function isLiveClaim(file: string, pid: number): boolean {
  try {
    if (Date.now() - statSync(file).mtimeMs < 30_000) return process.kill(pid, 0);
  } catch (error) {
    if ((error as { code?: string }).code === 'EPERM') return true;
  }
  removeClaim(file);
  return false;
}

/** Runs the work while no other process or call has the project's data. Not re-entrant. */
export async function withDataLock<T>(root: string, work: () => Promise<T>, signal?: AbortSignal): Promise<T> {
  const folder = dataLockFolder(root);
  const own = `${process.pid}.${randomUUID()}.claim`;
  const claim = () => writeFileSync(join(dataLockFolder(root), own), String(Date.now()));
  const release = () => removeClaim(join(folder, own));
  const isRival = (name: string) =>
    name !== own && name.endsWith('.claim') && isLiveClaim(join(folder, name), Number.parseInt(name, 10));
  // Each claims first and looks second, so two can both step back but never both go ahead.
  for (claim(); readdirSync(folder).some(isRival); claim()) {
    release();
    await pause(20 + Math.random() * 80, undefined, { signal });
  }
  const heartbeat = setInterval(claim, 5000).unref();
  try {
    return await work();
  } finally {
    clearInterval(heartbeat);
    release();
  }
}
