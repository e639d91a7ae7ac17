import type {
  BrowserContext,
  Fixtures,
  Page,
  PlaywrightTestArgs,
  PlaywrightTestOptions,
  Response,
} from '@playwright/test';
import { settled } from './activity.ts';
import { projectRoot } from './project.ts';
import { lastReset } from './reset.ts';

type SignIn = (page: Page) => Promise<void>;
type BrowserState = Awaited<ReturnType<BrowserContext['storageState']>> & { tab: [string, string][] };

interface Session {
  /** The app and the reset for which it was made. */
  madeFor: string;
  /** Where signing in ended. */
  url: string;
  state: BrowserState;
  signedInLines: string[];
  signedOutLines?: string[];
}

async function readBrowserState(page: Page): Promise<BrowserState> {
  const options: object = { indexedDB: true }; // Older versions of Playwright ignore it.
  // A blank or closed page has no sessionStorage.
  const tab = await page.evaluate(() => Object.entries<string>(sessionStorage)).catch(() => []);
  return { ...(await page.context().storageState(options)), tab };
}

async function writeBrowserState(page: Page, url: string, { tab, ...state }: BrowserState) {
  const appOrigin = new URL(url).origin;
  for (const origin of new Set([appOrigin, ...state.origins.map((entry) => entry.origin)])) {
    // Storage is written from an empty page of that origin, which no server is asked for.
    const empty = `${origin}/hover-support-storage`;
    await page.route(empty, (route) => route.fulfill({ contentType: 'text/html', body: '' }), { times: 1 });
    await page.goto(empty);
    const local = state.origins.find((entry) => entry.origin === origin)?.localStorage ?? [];
    await page.evaluate(
      (items) => {
        localStorage.clear();
        sessionStorage.clear();
        for (const { name, value } of items.local) localStorage.setItem(name, value);
        for (const [name, value] of items.tab) sessionStorage.setItem(name, value);
      },
      { local, tab: origin === appOrigin ? tab : [] },
    );
  }
  const context: BrowserContext & { setStorageState?: (all: typeof state) => Promise<void> } = page.context();
  await context.clearCookies();
  await context.addCookies(state.cookies);
  await context.setStorageState?.(state); // Newer versions of Playwright restore IndexedDB too.
}

async function visibleLines(page: Page): Promise<string[]> {
  return (await page.locator('body').ariaSnapshot()).split('\n').map((line) => line.trim());
}

/** Restores a session, and says whether the app then looks as it did when signed in rather than signed out. */
async function resumeSession(page: Page, session: Session): Promise<boolean> {
  const visit = async () => {
    await settled(page, () => page.goto(session.url));
    return visibleLines(page);
  };
  session.signedOutLines ??= await visit();
  const { signedInLines, signedOutLines } = session;
  await writeBrowserState(page, session.url, session.state);
  let refused = false;
  const onResponse = (response: Response) => {
    refused ||= response.status() === 401;
  };
  page.on('response', onResponse);
  const lines = await visit().finally(() => page.off('response', onResponse));
  const showsOnly = (these: string[], those: string[]) =>
    lines.some((line) => these.includes(line) && !those.includes(line));
  return !refused && showsOnly(signedInLines, signedOutLines) && !showsOnly(signedOutLines, signedInLines);
}

/** Signing out drops a cookie, or drops or changes what is stored. */
function keepsSession(before: BrowserState, after: BrowserState): boolean {
  const itemsOf = ({ cookies, origins, tab }: BrowserState) => [
    ...cookies.filter(({ value }) => value).map(({ name }) => name),
    ...origins.flatMap((entry) => entry.localStorage).map(({ name, value }) => `${name}=${value}`),
    ...tab.map(([name, value]) => `${name}=${value}`),
  ];
  const kept = itemsOf(after);
  return itemsOf(before).every((item) => kept.includes(item));
}

/** In this worker's memory only, so no session is ever written to disk. */
const sessions = new Map<SignIn, Session>();

async function startSession(page: Page, signIn: SignIn, baseURL?: string): Promise<Session> {
  const madeFor = `${baseURL} ${lastReset(projectRoot())}`;
  const earlier = sessions.get(signIn);
  sessions.delete(signIn);
  // A sign-in that opens no page leaves nothing to check the session against.
  if (earlier?.madeFor === madeFor && earlier.url.startsWith('http')) {
    const signedOut = await readBrowserState(page);
    if (await resumeSession(page, earlier).catch(() => false)) return earlier;
    await writeBrowserState(page, earlier.url, signedOut);
  }
  await settled(page, () => signIn(page));
  return { madeFor, url: page.url(), state: await readBrowserState(page), signedInLines: await visibleLines(page) };
}

const signedInPages = new WeakSet<Page>();

/** `test.use(signedIn(signInAlice))` starts each test's page signed in, and reuses the session while it holds. */
export function signedIn(signIn: SignIn): object {
  return {
    hoverAccount: { signIn },
    page: [
      async ({ page, baseURL, hoverAccount }, use) => {
        // Where a `describe` names another account, both fixtures run, and both see the inner account.
        if (signedInPages.has(page)) return use(page);
        signedInPages.add(page);
        const session = await startSession(page, hoverAccount.signIn, baseURL);
        await use(page);
        const state = await readBrowserState(page).catch(() => undefined);
        if (state && keepsSession(session.state, state)) sessions.set(hoverAccount.signIn, session);
      },
      // With a timeout of its own, signing in takes none of the test's time.
      { scope: 'test', timeout: 90_000 },
    ],
  } satisfies Fixtures<{ hoverAccount: { signIn: SignIn } }, object, PlaywrightTestArgs & PlaywrightTestOptions>;
}
