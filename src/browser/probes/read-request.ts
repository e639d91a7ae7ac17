import { type Code, code } from '../../flow/code.ts';
import { fill, type Phrase, pattern } from '../../flow/phrase.ts';
import type { ApiCall, ApiField } from '../../flow/probe.ts';
import { REQUEST_LINE, type Step } from '../../flow/step.ts';
import { HoverError } from '../../project/errors.ts';
import { isRecord } from '../../project/files.ts';
import { credentialHider, credentialKey, hiddenValue } from '../../support/credentials.ts';
import type { Driver } from '../driver.ts';
import { asSecret, isAppOrigin, parseAddress, readAddress, readData } from '../steps/values.ts';
import { followingIds } from './follow-ids.ts';

const LARGEST = 100_000;
const DEEPEST = 20;
const MAX_FIELDS = 100;
const ANY = /\{\{\s*any\s*\}\}/;
const JSON_START = /^\s*(\{(?!\{)|\[)/;
const FORM = /^[^\s=&]+=[^&\n]*(&[^\s=&]+=[^&\n]*)*$/;

/** A call without its status, which is known once it has been made. Nothing that it refuses has been sent. */
export async function readRequest(driver: Driver, step: Step): Promise<Omit<ApiCall, 'status'>> {
  const [, verb = 'GET', written = ''] = REQUEST_LINE.exec(step.value ?? '') ?? [];
  const method = verb.toUpperCase();
  const { bindings, baseURL } = driver.run;
  const address = followingIds(driver, readAddress(driver, written));
  const { origin, username } = parseAddress(fill(address, bindings), baseURL);
  if (!isAppOrigin(driver, origin) || username)
    throw new HoverError(
      `A request goes only to the app's own origin, without a user name in its address, and this is ${origin}. If it is the app's API, add it to "origins" in hover.config.ts.`,
    );
  const body = JSON_START.test(step.body ?? '') ? parsed('body', step.body ?? '') : step.body || undefined;
  if (body !== undefined && /^(GET|HEAD)$/.test(method))
    throw new HoverError(`A ${method} request takes no body. Put its values in the address, or name another method.`);

  const hide = await credentialHider(driver.tabs.context);
  const reader = new DataReader(driver, hide);
  reader.assertNoToken(written.replace(/[?&][^=&]*=/g, ' '));
  const fields = reader.fields(parsed('fields', step.fields || '{}'), '');
  const isForm = typeof body === 'string' && FORM.test(body);
  const sent = body === undefined ? undefined : await reader.code(isForm ? formFields(body) : body);
  return { method, address, [isForm ? 'form' : 'body']: sent, signedOut: step.signedOut || undefined, fields };
}

function parsed(name: string, text: string): object {
  try {
    if (JSON_START.test(text)) return JSON.parse(text);
  } catch {
    // The parser's message would quote the text, which may hold a password.
  }
  throw new HoverError(
    `"${name}" is not a JSON object or list. Put names and texts in double quotes: {"id": "{{unique}}"}.`,
  );
}

function formFields(text: string): Record<string, string> {
  const entries = [...new URLSearchParams(text)];
  const fields = Object.fromEntries(entries);
  if (Object.keys(fields).length < entries.length) throw new HoverError('A form body can have each name only once.');
  return fields;
}

/** Turns the JSON that an agent wrote into data for the spec. */
class DataReader {
  readonly #driver: Driver;
  readonly #hide: (text: string) => string;
  #size = 0;
  #fieldCount = 0;

  constructor(driver: Driver, hide: (text: string) => string) {
    this.#driver = driver;
    this.#hide = hide;
  }

  assertNoToken(text: string): void {
    // Word by word, since "token=" in a sentence is no token.
    if (text.split(/[\s="]+/).some((word) => word.includes(hiddenValue) || this.#hide(word) !== word))
      throw new HoverError(
        'The step holds a token or a session cookie, and those are never written to a spec. The page\'s own are sent by themselves. Expect one with "{{any}}", or put a fixed one in .hover/.env and write {{env:NAME}}.',
      );
  }

  async code(value: unknown, key = '', depth = 0): Promise<Code> {
    this.#count(key, value, depth);
    if (typeof value === 'string') {
      const isPassword = /passw|^(pass|pwd)$/i.test(key) && value !== '' && !value.includes('{{env:');
      return code.phrase(isPassword ? await asSecret(this.#driver, value) : this.#phrase(value));
    }
    if (typeof value !== 'object' || value === null) return code.value(value);
    const entries: [string, Code][] = [];
    for (const [name, item] of Object.entries(value)) entries.push([name, await this.code(item, name, depth + 1)]);
    return Array.isArray(value)
      ? code.list(entries.map(([, item]) => item))
      : { kind: 'object', fields: Object.fromEntries(entries) };
  }

  /** An object stands for the fields that it names, and a list for its length and its items. */
  fields(expected: unknown, path: string, depth = 0): ApiField[] {
    this.#count('', expected, depth);
    const below = (key: string) => {
      const keys = key.replace(/\[(\d+|\*)\]/g, '.$1').replace(/^\$?\./, '');
      return path === '' || path === '$' ? keys : `${path}.${keys}`;
    };
    const inner = typeof expected === 'object' && expected !== null ? Object.entries(expected) : [];
    if (Array.isArray(expected)) inner.unshift(['length', expected.length]);
    if (inner.length > 0 || path === '')
      return inner.flatMap(([key, item]) => this.fields(item, below(key), depth + 1));
    if (++this.#fieldCount > MAX_FIELDS) throw new HoverError(`A request can expect at most ${MAX_FIELDS} fields.`);
    return [{ path: this.#phrase(path), expected: this.#expected(expected, path) }];
  }

  #expected(value: unknown, path: string): ApiField['expected'] {
    if (isRecord(value)) return 'present';
    if (typeof value !== 'string') return code.value(value);
    if (/^\{\{\s*absent\s*\}\}$/.test(value)) return 'absent';
    const parts = value.split(ANY);
    if (parts.length > 1 && parts.join('') === '') return 'present';
    if (value !== '' && credentialKey.test(path.split('.').at(-1) ?? ''))
      throw new HoverError(`The value of ${path} is never read. Expect "{{any}}" or "{{absent}}" for it.`);
    return code.phrase(
      parts.flatMap((part, index) => [...(index ? [pattern('[\\s\\S]*')] : []), ...this.#phrase(part)]),
    );
  }

  #phrase(text: string): Phrase {
    const phrase = readData(this.#driver, text);
    for (const piece of phrase) if (typeof piece === 'string') this.assertNoToken(piece);
    return phrase;
  }

  #count(key: string, value: unknown, depth: number): void {
    this.#size += key.length + (typeof value === 'string' ? value.length : 4);
    if (this.#size > LARGEST || depth > DEEPEST)
      throw new HoverError(`A request's body and fields take at most ${LARGEST} characters, ${DEEPEST} levels deep.`);
  }
}
