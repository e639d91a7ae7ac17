import { existsSync } from 'node:fs';
import { mkdir, readFile } from 'node:fs/promises';
import { dirname, join } from 'node:path';
import { setTimeout as delay } from 'node:timers/promises';
import { HoverError, messageOf } from './errors.ts';
import { portablePath } from './paths.ts';
import type { Project } from './project.ts';

const GITIGNORE = `# Everything in this folder is private unless it is listed here.
/*
!/.gitignore
!/specs/
!/hover-map.md
!/memory/
!/environments.json
!/log.md
`;

/** A lock that its holder has not refreshed for this long belongs to a process that died. */
const STALE_LOCK_MS = 10_000;

const codeOf = (error: unknown) => (error as NodeJS.ErrnoException).code;

export function hoverPath(project: Project, ...parts: string[]): string {
  return join(project.root, '.hover', ...parts);
}

/** Loads what the first write needs, at a moment when there is nothing else to do. */
export function prepareToWrite(): void {
  Promise.all([import('write-file-atomic'), import('proper-lockfile')]).catch(() => {});
}

/** Writes a whole file or none of it, and makes its folders. */
export async function writeFileSafely(path: string, text: string): Promise<void> {
  const { default: writeFileAtomic } = await import('write-file-atomic');
  try {
    await mkdir(dirname(path), { recursive: true });
    await writeFileAtomic(path, text);
  } catch (error) {
    throw new HoverError(`Could not write ${path}: ${messageOf(error)}`, { cause: error });
  }
}

/** A UTF-8 file's text without its byte order mark, or undefined when there is no such file. */
export async function readText(path: string): Promise<string | undefined> {
  try {
    return new TextDecoder('utf-8', { fatal: true }).decode(await readFile(path));
  } catch (error) {
    if (codeOf(error) === 'ENOENT') return undefined;
    const cause = error instanceof TypeError ? 'it is not UTF-8 text. Save it as UTF-8.' : messageOf(error);
    throw new HoverError(`Could not read ${path}: ${cause}`, { cause: error });
  }
}

/** A JSON file that people edit, so comments and trailing commas are fine. Undefined when missing or blank. */
export async function readJson(project: Project | undefined, path: string): Promise<unknown> {
  const text = await readText(path);
  if (!text?.trim()) return undefined;
  const { parse, printParseErrorCode } = await import('jsonc-parser');
  const errors: import('jsonc-parser').ParseError[] = [];
  const value: unknown = parse(text, errors, { allowTrailingComma: true });
  const [error] = errors;
  if (!error) return value;
  const line = text.slice(0, error.offset).split(/\r\n?|\n/).length;
  const cause = printParseErrorCode(error.error)
    .replace(/\B[A-Z]/g, ' $&')
    .toLowerCase();
  throw new HoverError(
    `${project ? portablePath(project.root, path) : path} is not valid JSON: ${cause} on line ${line}. Fix that line.`,
  );
}

export function isRecord(value: unknown): value is Record<string, unknown> {
  return typeof value === 'object' && value !== null && !Array.isArray(value);
}

/** Call before writing in `.hover/`. Rules that are already in its `.gitignore` are kept, after ours, so they win. */
export async function ensureHoverFolder(project: Project): Promise<void> {
  const file = hoverPath(project, '.gitignore');
  const existing = existsSync(file) ? ((await readText(file)) ?? '') : '';
  if (!/^\/?\*\s*$/m.test(existing)) await writeFileSafely(file, GITIGNORE + existing);
}

/** Waits for a named lock that holds across processes, and returns the function that releases it. */
export async function acquireLock(project: Project, name: string, signal?: AbortSignal): Promise<() => Promise<void>> {
  await ensureHoverFolder(project);
  return lock(hoverPath(project, name), signal);
}

async function lock(path: string, signal?: AbortSignal): Promise<() => Promise<void>> {
  const { default: lockfile } = await import('proper-lockfile');
  // By default a lost lock throws from a timer, which would end a server whose machine merely slept.
  const options = { realpath: false, stale: STALE_LOCK_MS, onCompromised() {} };
  for (;;) {
    signal?.throwIfAborted();
    try {
      const release = await lockfile.lock(path, options);
      return () => release().catch(() => {});
    } catch (error) {
      if (codeOf(error) !== 'ELOCKED') throw new HoverError(`Could not lock ${dirname(path)}: ${messageOf(error)}`);
      await delay(25);
    }
  }
}

/** Runs `work` while no other process or call changes the project's files. Not re-entrant. */
export async function withProjectLock<T>(project: Project, work: () => T | Promise<T>): Promise<T> {
  await ensureHoverFolder(project);
  return withFileLock(hoverPath(project, 'project'), work);
}

/** The same for one file anywhere, which need not exist yet. */
export async function withFileLock<T>(path: string, work: () => T | Promise<T>): Promise<T> {
  await mkdir(dirname(path), { recursive: true });
  const release = await lock(path);
  try {
    return await work();
  } finally {
    await release();
  }
}
