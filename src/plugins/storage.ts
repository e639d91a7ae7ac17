import { lstatSync } from 'node:fs';
import { join } from 'node:path';
import { isDeepStrictEqual } from 'node:util';
import { HoverError } from '../project/errors.ts';
import { isRecord, readText, withFileLock, writeFileSafely } from '../project/files.ts';
import { readSettings } from './home.ts';
import type { StorageRequest } from './protocol.ts';

const LARGEST_FILE = 10_000_000;
const LONGEST_KEY = 1000;
/** The file is a flat object, as Weavetab's is. A value that expires is wrapped with this key. */
const EXPIRES = '$expiresAt';

/** One plugin's `storage.json` and `config.json`. Keys never become paths. */
export class Storage {
  readonly #folder: string;
  /** Requests take effect in the order made, also those that a plugin does not wait for. */
  #queue: Promise<unknown> = Promise.resolve();

  constructor(folder: string) {
    this.#folder = folder;
  }

  serve(request: StorageRequest): Promise<unknown> {
    const isKeyed = request.op !== 'list' && request.op !== 'clear';
    if (isKeyed && !('key' in request && typeof request.key === 'string' && request.key.length <= LONGEST_KEY))
      throw new HoverError(`A storage key must be a text of at most ${LONGEST_KEY} characters.`);
    return this.#inOrder(async () => {
      const file = this.#file('storage.json');
      if (request.op === 'list') return [...(await read(file)).keys()];
      if (request.op === 'get') return unwrap((await read(file)).get(request.key));
      return withFileLock(file, async () => {
        const entries = request.op === 'clear' ? new Map<string, unknown>() : await read(file);
        const changed = change(entries, request);
        if (changed) await write(file, Object.fromEntries(entries));
        return changed;
      });
    });
  }

  saveConfig(values: object): Promise<void> {
    return this.#inOrder(() => {
      const file = this.#file('config.json');
      return withFileLock(file, async () => write(file, { ...(await readSettings(file)), ...values }));
    });
  }

  /** Ends when every request so far has. */
  async settled(): Promise<void> {
    await this.#queue;
  }

  #inOrder<T>(work: () => Promise<T>): Promise<T> {
    const done = this.#queue.then(work);
    this.#queue = done.catch(() => {});
    return done;
  }

  #file(name: string): string {
    const file = join(this.#folder, name);
    if (lstatSync(file, { throwIfNoEntry: false })?.isSymbolicLink())
      throw new HoverError(`${file} is a link, which could lead out of the plugin's folder. Make it a plain file.`);
    return file;
  }
}

function change(entries: Map<string, unknown>, request: StorageRequest): boolean {
  if (request.op === 'delete') return entries.delete(request.key);
  if (request.op !== 'set') return true;
  const { key, value = null, ttlMs, ifStill } = request;
  if (ifStill && !isDeepStrictEqual(unwrap(entries.get(key)), ifStill.value)) return false;
  if (ttlMs !== undefined && !Number.isFinite(ttlMs)) throw new HoverError('An expiry is a number of milliseconds.');
  const expiresAt = ttlMs === undefined ? null : Date.now() + ttlMs;
  entries.set(key, expiresAt !== null || isWrapped(value) ? { [EXPIRES]: expiresAt, value } : value);
  return true;
}

function isWrapped(stored: unknown): stored is { [EXPIRES]: number | null; value: unknown } {
  return isRecord(stored) && EXPIRES in stored;
}

function unwrap(stored: unknown): unknown {
  return (isWrapped(stored) ? stored.value : stored) ?? null;
}

async function read(file: string): Promise<Map<string, unknown>> {
  const text = (await readText(file))?.trim() || '{}';
  let stored: unknown;
  try {
    stored = JSON.parse(text);
  } catch {}
  if (!isRecord(stored)) throw new HoverError(`${file} is not a JSON object, and is left as it is. Mend or delete it.`);
  const isCurrent = (value: unknown) => !isWrapped(value) || (value[EXPIRES] ?? Number.POSITIVE_INFINITY) > Date.now();
  return new Map(Object.entries(stored).filter(([, value]) => isCurrent(value)));
}

async function write(file: string, value: object): Promise<void> {
  const text = `${JSON.stringify(value, null, 2)}\n`;
  if (text.length > LARGEST_FILE)
    throw new HoverError(
      `${file} would pass ${LARGEST_FILE / 1e6} MB. Keep large data in files under storage.getPath().`,
    );
  await writeFileSafely(file, text);
}
