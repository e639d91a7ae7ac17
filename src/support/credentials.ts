import type {
  BrowserContext,
  BrowserContextOptions,
  Fixtures,
  Frame,
  Page,
  PlaywrightTestArgs,
  PlaywrightTestOptions,
  Request,
} from '@playwright/test';
import { bearerIn, tokensHeldFor } from './held-tokens.ts';

/** A header with which a page proved who it is. It stays in memory. */
interface SentHeader {
  value: string;
  /** The method and path of the call that had it. */
  call: string;
  /** Whether the page kept it in its storage at the time. */
  wasStored: Promise<boolean>;
  /** The frame that sent it, until that loads another page. */
  sender: Frame | undefined;
}

interface Credentials {
  options: BrowserContextOptions;
  /** By origin, the token with which a call to the API was signed in. */
  granted: Map<string, string>;
  /** By origin, then by name. */
  headers: Map<string, Map<string, SentHeader>>;
  /** Every token so far, to keep them out of what is shown. */
  tokens: Set<string>;
}

export const credentialHeader =
  /^(x-)?(auth(orization|entication)?|jwt|session(-?id)?|access-key)$|^(?!.*(idempoten|captcha)).*token|api-?key|csrf|xsrf|-auth\b|-session\b/;
export const credentialCookie = /sess|sid\b|token|auth|jwt|csrf|xsrf/i;
const credentialName =
  '(?:token|secret|passw(?:or)?d(?:[_-]?(?:hash|confirm(?:ation)?))?|pwd|api[_-]?key|authorization|cookie|jwt|session[_-]?(?:id|key)|csrf|xsrf)';
export const credentialKey = new RegExp(`${credentialName}$|^(?:sid|pass)$`, 'i');
export const hiddenValue = '••••';

const signInPath =
  /(?:\/(?:(?:log|sign)[_-]?(?:in|up)|register|auth|authenticate|token)|^(?:\/api|\/v\d+|\/auth)*\/sessions?)\/?$/i;
const signOutPath = /(?:log|sign)[_-]?out/i;

const credentialsByContext = new WeakMap<BrowserContext, Credentials>();

const bareToken = (header: string) => header.replace(/^\w+ +/, '');

function storedText(frame: Frame): Promise<string> {
  return frame
    .evaluate(() => [...Object.values(localStorage), ...Object.values(sessionStorage), document.cookie].join('\n'))
    .catch(() => '');
}

function frameThatSent(sent: Request): Frame | undefined {
  try {
    return sent.frame();
  } catch {
    return undefined; // A popup's first request comes before its frame.
  }
}

function noteCredentials({ options, granted, headers, tokens }: Credentials, sent: Request) {
  if (sent.serviceWorker() || !sent.url().startsWith('http')) return;
  const { origin, pathname } = new URL(sent.url());
  if (signOutPath.test(pathname) || sent.headers().authorization) granted.delete(origin);
  if (sent.isNavigationRequest()) {
    options.baseURL ??= origin;
    for (const header of [...headers.values()].flatMap((known) => [...known.values()])) {
      if (header.sender === frameThatSent(sent)) header.sender = undefined;
    }
  }
  if (!/^(fetch|xhr)$/.test(sent.resourceType()) || sent.method() === 'OPTIONS') return;
  const known = headers.get(origin) ?? new Map<string, SentHeader>();
  headers.set(origin, known);
  const call = `${sent.method()} ${pathname}`;
  const now = sent.headers();
  // The same call without its header is that of someone who has signed out.
  for (const [name, header] of known) if (header.call === call && !now[name]) known.delete(name);
  for (const [name, value] of Object.entries(now)) {
    if (!credentialHeader.test(name) || !value) continue;
    const earlier = known.get(name);
    const wasStored =
      earlier?.value === value
        ? earlier.wasStored
        : storedText(sent.frame()).then((text) => text.includes(bareToken(value)));
    known.set(name, { value, call, wasStored, sender: sent.frame() });
    if (bareToken(value).length >= 8) tokens.add(bareToken(value));
  }
}

/** Notes, from now on, the tokens that a context's pages send. `options` are those that the context was made with. */
export function watchCredentials(context: BrowserContext, options: BrowserContextOptions = {}): Credentials {
  const watched = credentialsByContext.get(context);
  if (watched) return watched;
  const credentials: Credentials = {
    options: { ...options },
    granted: new Map(),
    headers: new Map(),
    tokens: new Set(),
  };
  credentialsByContext.set(context, credentials);
  context.on('request', (sent) => noteCredentials(credentials, sent));
  return credentials;
}

/** `test.use(pageCredentials)` lets `callApi` send the tokens that the page itself sends. */
export const pageCredentials: object = {
  watchedCredentials: [
    async ({ context, baseURL, extraHTTPHeaders }, use) => {
      watchCredentials(context, { ...(baseURL && { baseURL }), ...(extraHTTPHeaders && { extraHTTPHeaders }) });
      await use(undefined);
    },
    { auto: true },
  ],
} satisfies Fixtures<{ watchedCredentials: undefined }, object, PlaywrightTestArgs & PlaywrightTestOptions>;

/** Keeps the token in the answer to a sign-in for the calls that follow, and forgets it at a sign-out. */
export function noteGrant(context: BrowserContext, url: URL, answer: string): void {
  const { granted, tokens } = watchCredentials(context);
  if (signOutPath.test(url.pathname)) granted.delete(url.origin);
  const token = signInPath.test(url.pathname) && bearerIn({ answer });
  if (!token) return;
  granted.set(url.origin, token);
  tokens.add(token);
}

/** The headers with which the page would now prove itself to an address. A token stays with its origin. */
export async function credentialsFor(page: Page, url: URL): Promise<Record<string, string>> {
  const headers: Record<string, string> = {};
  const stored = await storedText(page.mainFrame());
  const { headers: sent, granted, tokens } = watchCredentials(page.context());
  for (const [name, header] of sent.get(url.origin) ?? []) {
    const isHeld = stored.includes(bareToken(header.value)) || (header.sender && !(await header.wasStored));
    if (isHeld) headers[name] = header.value;
  }
  const { bearer, csrf } = await tokensHeldFor(page, url);
  // A stored token that the page has sent is left to the headers above, which know where and how it goes.
  const isUnsent =
    bearer && ![...sent.values()].some((known) => [...known.values()].some(({ value }) => bareToken(value) === bearer));
  const token = granted.get(url.origin) ?? (isUnsent && !headers.authorization ? bearer : undefined);
  if (token) headers.authorization = `Bearer ${token}`;
  for (const held of [bearer, csrf?.value]) if (held) tokens.add(held);

  // The usual places of a token against forged requests, for a page that has not written anything yet.
  if (csrf) headers[csrf.header ?? 'x-csrf-token'] ??= csrf.value;
  for (const { name, value, httpOnly } of await page.context().cookies(url.href)) {
    if (name === 'XSRF-TOKEN') headers['x-xsrf-token'] = decodeURIComponent(value);
    else if (name === 'csrftoken') headers['x-csrftoken'] = value;
    else if (/csrf/i.test(name) && !httpOnly) headers['x-csrf-token'] ??= value;
  }
  return headers;
}

/** Gives a function that hides a context's tokens and session cookies in a text, and what is named or shaped like one. */
export async function credentialHider(context: BrowserContext): Promise<(text: string) => string> {
  const cookies = (await context.cookies().catch(() => []))
    .filter(({ name, httpOnly, value }) => (httpOnly || credentialCookie.test(name)) && !/@|%40/.test(value))
    .flatMap(({ value }) => [value, value.replace(/%[0-7][\dA-F]/gi, decodeURIComponent)]);
  return hiderOf([...watchCredentials(context).tokens, ...cookies]);
}

/** The same for credentials that are known by value. */
export function hiderOf(values: string[]): (text: string) => string {
  const known = values.filter(({ length }) => length >= 8).sort((a, b) => b.length - a.length);
  const named = [
    `(${credentialName}"\\s*:\\s*")(?:[^"\\\\]|\\\\.)+`,
    `(${credentialName}(?:\\]|%5D)?=)[^&\\s"';<]+`,
    `(${credentialName}\\]?"(?:\\s+(?:value|content)="|\\r\\n\\r\\n))[^"\\r]+`,
  ].map((source) => new RegExp(source, 'gi'));
  return (text) =>
    named
      .reduce(
        (rest, search) => rest.replace(search, `$1${hiddenValue}`),
        known.reduce((rest, value) => rest.replaceAll(value, hiddenValue), text),
      )
      .replace(/\beyJ[\w-]{8,}\.[\w-]{8,}\.[\w-]*/g, hiddenValue);
}
