import { isUtf8 } from 'node:buffer';
import type { BrowserContext, Page } from '@playwright/test';
import {
  credentialHider,
  credentialKey,
  credentialsFor,
  hiddenValue,
  noteGrant,
  watchCredentials,
} from './credentials.ts';
import { addressWithAnswers, dataWithAnswers, earlierAnswers } from './earlier-answers.ts';
import { withCsrfField } from './held-tokens.ts';

export interface ApiOptions {
  /** A string is sent as plain text, and anything else as JSON. */
  body?: unknown;
  form?: Record<string, string>;
  headers?: Record<string, string>;
  signedOut?: boolean;
}

/** Tokens, session cookies and passwords in it are hidden, so that no failure prints one. */
export interface ApiAnswer {
  status: number;
  /** Where a redirect leads. It is not followed. */
  location: string | undefined;
  /** Parsed, if it is JSON. */
  body: unknown;
  /** The value at a path such as `items.0.name`, or the body for `$`. With a `*`, the list of every item's value. */
  field(path: string): unknown;
}

function valuesAt(value: unknown, keys: string[]): unknown[] {
  if (keys.length === 0) return [value];
  if (typeof value !== 'object' || value === null) return [];
  if (keys[0] === '*') return Object.values(value).flatMap((item) => valuesAt(item, keys.slice(1)));
  // A key may have dots in it.
  const keyOf = (index: number) => keys.slice(0, index + 1).join('.');
  const last = keys.findIndex((_, index) => Object.hasOwn(value, keyOf(index)));
  return last < 0 ? [] : valuesAt(Reflect.get(value, keyOf(last)), keys.slice(last + 1));
}

function readAnswer(text: string, hide: (text: string) => string): unknown {
  try {
    return JSON.parse(text, (key, value) => {
      if (typeof value !== 'string' || value === '') return value;
      return credentialKey.test(key) ? hiddenValue : hide(value);
    });
  } catch {
    return hide(text);
  }
}

/** A context of its own, so that a cookie in the answer cannot take the place of the page's. */
function strangerBeside(context: BrowserContext): Promise<BrowserContext> {
  const { extraHTTPHeaders = {}, ...options } = watchCredentials(context).options;
  const browser = context.browser();
  if (!browser) throw new Error('A call that is signed out needs a browser that can open a second context.');
  return browser.newContext({
    ...options,
    storageState: { cookies: [], origins: [] },
    extraHTTPHeaders: Object.fromEntries(
      Object.entries(extraHTTPHeaders).filter(([name]) => !/^(authorization|cookie)$/i.test(name)),
    ),
  });
}

/** Calls the app's API with the page's cookies and tokens, or signed out. */
export async function callApi(page: Page, method: string, path: string, options: ApiOptions = {}): Promise<ApiAnswer> {
  const { body, form: fields, signedOut } = dataWithAnswers(page.context(), options);
  const home = new URL(watchCredentials(page.context()).options.baseURL ?? page.url());
  const url = new URL(addressWithAnswers(page.context(), path), home);
  const form = fields && !signedOut ? await withCsrfField(page, url, fields) : fields;
  const isText = typeof body === 'string';
  const headers = {
    accept: 'application/json, */*',
    referer: `${home.origin}/`,
    ...(!/^(GET|HEAD)$/.test(method) && { origin: home.origin }),
    ...(body !== undefined && { 'content-type': isText ? 'text/plain; charset=utf-8' : 'application/json' }),
    ...options.headers,
    ...(!signedOut && (await credentialsFor(page, url))),
  };
  const data = body === undefined ? undefined : Buffer.from(isText ? body : JSON.stringify(body));
  const caller = signedOut ? await strangerBeside(page.context()) : page.context();
  try {
    const response = await caller.request
      .fetch(url.href, { method, headers, data, ...(form && { form }), maxRedirects: 0, timeout: 15_000 })
      .catch((error: Error) => {
        // The rest of Playwright's message lists the headers.
        throw new Error(`callApi: ${method} ${url.pathname} got no answer: ${error.message.split('\n')[0]}`);
      });
    const bytes = await response.body();
    const type = response.headers()['content-type'] ?? 'no type';
    const text = isUtf8(bytes) || /^text|json|xml/.test(type) ? bytes.toString() : `[${bytes.length} bytes of ${type}]`;
    if (method === 'POST' && response.ok() && !signedOut) noteGrant(page.context(), url, text);
    const [own, theirs] = await Promise.all([credentialHider(page.context()), credentialHider(caller)]);
    const hide = (shown: string) => own(signedOut ? theirs(shown) : shown);
    const { location } = response.headers();
    const answer = readAnswer(text, hide);
    await response.dispose();
    const field = (name: string) => {
      const keys = name === '$' ? [] : name.split('.');
      const values = valuesAt(answer, keys);
      return keys.includes('*') ? values : values[0];
    };
    earlierAnswers(page.context()).unshift({ method, url, field });
    return { status: response.status(), location: location && hide(location), body: answer, field };
  } finally {
    if (signedOut) await caller.close();
  }
}
