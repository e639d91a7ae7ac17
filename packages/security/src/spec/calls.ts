import { randomBytes } from 'node:crypto';
import { hiddenValue, printKey, printString, printTemplate } from 'hoverweave/plugin-kit';
import { FORGERY_GUARD, isProofHeader, isSecretKey } from '../flows/credentials.ts';
import { type Call, isForm, parseJson } from '../flows/flow.ts';
import type { Hide } from '../flows/masking.ts';
import type { Id } from '../matrix/ids.ts';

/** An id that the spec looks up as it runs, by the number of its variable. */
export interface Variable {
  id: Id;
  index: number;
}

/** A call without its credentials, as plain data. */
export interface SpecCall {
  method: string;
  path: string;
  options: { body?: unknown; form?: Record<string, string>; headers?: Record<string, string> };
}

/** Random, so that no text of the app has it. Letters only, so that a URL keeps it as it is. */
const MARK = String.fromCharCode(...randomBytes(16).map((byte) => 97 + (byte % 26)));
const hole = (index: number, kind: 'Text' | 'Number' | 'Url') => `0${MARK}${kind}${index}x`;
const HOLE = new RegExp(`0${MARK}(Text|Number|Url)(\\d+)x|\\{\\{env:(\\w+)\\}\\}`, 'g');

/** Before masking, sets the app's own `{{env:NAME}}` apart from ours, which becomes a call of `secret`. */
export const guardLookalikes = (text: string): string => text.replaceAll('{{env:', `{{${MARK}env:`);
export const restoreLookalikes = (source: string): string => source.replaceAll(`{{${MARK}env:`, '{{env:');

/** Those that belong to one request, and those that `callApi` or the browser sets. */
const NOT_KEPT =
  /^(sec-|proxy-|if-|accept-|content-length|host$|connection$|user-agent$|origin$|referer$|priority$|cache-control$|pragma$|range$|te$|dnt$|upgrade|transfer-encoding$)|request-id|correlation|trace|baggage|idempoten|nonce|timestamp/;

/** Throws for a call that cannot be written without a credential or a file. */
export function specCallOf(call: Call, variables: Variable[], home: string, hide: Hide): SpecCall {
  const url = new URL(call.url);
  const type = call.headers['content-type'] ?? '';
  if (call.body.digest || call.body.isCut || type.startsWith('multipart/')) throw new Error('its body is an upload');
  const json = parseJson(call.body.text);
  const form = !json && isForm(call) ? Object.fromEntries(new URLSearchParams(call.body.text)) : undefined;
  const holder = { body: json ?? form ?? (call.body.text || undefined) };

  for (const { id, index } of variables) {
    const { place, value } = id;
    const inUrl = hole(index, encodeURIComponent(value) === value ? 'Text' : 'Url');
    const within = (text: string, mark: string) => {
      const escaped = value.replace(/\W/g, '\\$&');
      return text === value ? mark : text.replace(new RegExp(`(?<=:\\s*"?)${escaped}(?![\\w-])`), mark);
    };
    if (place.in === 'path') {
      const segments = url.pathname.split('/');
      segments[place.index + 1] = inUrl + decodeURIComponent(segments[place.index + 1] ?? '').slice(value.length);
      url.pathname = segments.join('/');
    } else if (place.in === 'query')
      url.searchParams.set(place.name, within(url.searchParams.get(place.name) ?? '', inUrl));
    else {
      const keys = ['body', ...place.keys];
      const last = keys.pop() as string;
      const parent = keys.reduce<object>((at, key) => Reflect.get(at, key), holder);
      const sent = Reflect.get(parent, last);
      Reflect.set(
        parent,
        last,
        typeof sent === 'number' ? hole(index, 'Number') : within(`${sent}`, hole(index, 'Text')),
      );
    }
  }

  // `callApi` sends the caller's own CSRF token as a header.
  const body =
    holder.body &&
    JSON.parse(JSON.stringify(holder.body), (key, value) => {
      if (FORGERY_GUARD.test(key)) return undefined;
      return isSecretKey(key) && value && !/cursor|page|next/i.test(key) ? hiddenValue : value;
    });
  const isUsual = (name: string, value: string) =>
    (name === 'accept' && /^(\*\/\*|application\/json)/.test(value)) ||
    (name === 'content-type' && (!body || form || (json && value.startsWith('application/json'))));
  const headers = Object.entries(call.headers)
    .filter(([name, value]) => !isProofHeader(name) && !NOT_KEPT.test(name) && !isUsual(name, value))
    .map(([name, value]) => [name, name === 'accept' && value.startsWith('text/html') ? 'text/html' : value]);
  const isHome = url.origin === new URL(home).origin && !url.pathname.startsWith('//');
  const written: SpecCall = {
    method: call.method,
    path: (isHome ? '' : url.origin) + url.pathname + url.search,
    options: {
      ...(body && (form ? { form: body } : { body })),
      ...(headers.length > 0 && { headers: Object.fromEntries(headers) }),
    },
  };
  if (hide(JSON.stringify(written)).includes(hiddenValue))
    throw new Error('it has a token or a password in its address or body');
  if (JSON.stringify(written).includes('{{answer:'))
    throw new Error('it has the text {{answer:…}}, which a spec would take for a field of an earlier answer');
  return written;
}

/** Prints data as code, with variables and secrets in their holes. */
export class ValuePrinter {
  usesSecret = false;
  readonly #nameOf: (index: number) => string;

  constructor(nameOf: (index: number) => string) {
    this.#nameOf = nameOf;
  }

  call({ method, path, options }: SpecCall): string {
    const rest = Object.keys(options).length > 0 ? [this.value(options)] : [];
    return [printString(method), this.text(path, true), ...rest].join(', ');
  }

  value(value: unknown): string {
    if (typeof value === 'string') return this.text(value);
    if (Array.isArray(value)) return `[${value.map((item) => this.value(item)).join(', ')}]`;
    if (typeof value !== 'object' || value === null) return JSON.stringify(value);
    return `{ ${Object.entries(value)
      .map(([key, item]) => `${printKey(key)}: ${this.value(item)}`)
      .join(', ')} }`;
  }

  text(text: string, isUrl = false): string {
    const parts: (string | { code: string })[] = [];
    let from = 0;
    for (const { 0: whole, 1: kind, 2: index, 3: secret, index: at } of text.matchAll(HOLE)) {
      this.usesSecret ||= secret !== undefined;
      const name = secret ? `secret(${printString(secret)})` : this.#nameOf(Number(index));
      const code =
        kind === 'Number'
          ? `Number(${name})`
          : kind === 'Url' || (secret && isUrl)
            ? `encodeURIComponent(${name})`
            : name;
      parts.push(text.slice(from, at), { code });
      from = at + whole.length;
    }
    const [only, ...rest] = [...parts, text.slice(from)].filter((part) => part !== '');
    if (rest.length > 0) return printTemplate([only as string, ...rest]);
    return typeof only === 'object' ? only.code : printString(only ?? '');
  }
}
