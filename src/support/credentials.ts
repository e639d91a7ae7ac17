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
  /** By origin, then by name. */
  headers: Map<string, Map<string, SentHeader>>;
  /** Every token so far, to keep them out of what is shown. */
  tokens: Set<string>;
}

export const credentialHeader =
  /^authorization$|^(?!.*(idempoten|captcha)).*token|api-?key|csrf|xsrf|-auth\b|-session\b/;
export const credentialCookie = /sess|sid\b|token|auth|jwt|csrf|xsrf/i;
const credentialName =
  '(?:token|secret|passw(?:or)?d(?:[_-]?(?:hash|confirm(?:ation)?))?|pwd|api[_-]?key|authorization|cookie|jwt|session[_-]?(?:id|key)|csrf|xsrf)';
export const credentialKey = new RegExp(`${credentialName}$|^(?:sid|pass)$`, 'i');
export const hiddenValue = '••••';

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

function noteCredentials({ options, headers, tokens }: Credentials, sent: Request) {
  if (sent.serviceWorker() || !sent.url().startsWith('http')) return;
  const { origin, pathname } = new URL(sent.url());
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
  const credentials: Credentials = { options: { ...options }, headers: new Map(), tokens: new Set() };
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

/** The headers with which the page would now prove itself to an address. A token goes only where the page sent it. */
export async function credentialsFor(page: Page, url: URL): Promise<Record<string, string>> {
  const headers: Record<string, string> = {};
  const stored = await storedText(page.mainFrame());
  for (const [name, header] of watchCredentials(page.context()).headers.get(url.origin) ?? []) {
    const isHeld = stored.includes(bareToken(header.value)) || (header.sender && !(await header.wasStored));
    if (isHeld) headers[name] = header.value;
  }
  // The usual places of a token against forged requests, for a page that has not written anything yet.
  for (const { name, value } of await page.context().cookies(url.href)) {
    if (name === 'XSRF-TOKEN') headers['x-xsrf-token'] = decodeURIComponent(value);
    if (name === 'csrftoken') headers['x-csrftoken'] = value;
  }
  const inHead =
    page.url().startsWith(`${url.origin}/`) &&
    (await page.evaluate(() => document.querySelector('meta[name=csrf-token]')?.getAttribute('content')));
  return inHead ? { 'x-csrf-token': inHead, ...headers } : headers;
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
