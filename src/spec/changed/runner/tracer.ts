// Runs inside Playwright: follows one browser context, and writes its trace.
import { writeFileSync } from 'node:fs';
import { setTimeout as delay } from 'node:timers/promises';
import type { BrowserContext, Frame, Page, Response } from '@playwright/test';
import { after, before } from '../../run/intercept.ts';
import type { ScriptUse, Trace } from '../trace.ts';
import { PageCoverage } from './page-coverage.ts';
import { isAppScript, type scriptKeeper } from './scripts.ts';

/** That of Mock Service Worker only passes requests on to the page. */
const RELAY = /\/mockServiceWorker\.js$/;

interface TracerOptions {
  file: string;
  keep: ReturnType<typeof scriptKeeper>;
  /** How long to wait for the browser, in milliseconds. The wait counts towards the test's timeout. */
  patience: number;
}

export class ContextTracer {
  readonly context: BrowserContext;
  readonly #file: string;
  readonly #patience: number;
  readonly #trace: Trace;
  readonly #pages = new Map<Page, PageCoverage>();
  readonly #loads: { url: string; page?: Page; id: Promise<string | undefined> }[] = [];
  #pageCount = 0;
  #isSignedIn = false;
  #wasGivenCookies = false;
  #finished?: Promise<void>;

  constructor(context: BrowserContext, { file, keep, patience }: TracerOptions) {
    this.context = context;
    this.#file = file;
    this.#patience = patience;
    this.#trace = { files: [], openedAt: Date.now(), scripts: [], signIn: [], borrowsState: true };

    context.on('response', (response) => isAppScript(response) && this.#noteLoad(response, keep(response)));
    context.on('serviceworker', (worker) => {
      if (!RELAY.test(worker.url())) this.#trace.gap = 'it starts a service worker';
    });
    context.on('page', (page) => {
      this.#pageCount++;
      page.on('worker', (worker) => {
        if (!worker.url().startsWith('http')) this.#trace.gap = 'it starts a worker that has no file';
      });
    });
    after(context, 'newPage', (page: Page) => this.#cover(page));
    before(context, 'addCookies', () => {
      this.#trace.borrowsState = true;
      this.#wasGivenCookies = true;
    });
    for (const name of ['storageState', 'cookies'] as const) before(context, name, () => this.#noteSignIn(name));
    before(context, 'close', () => this.finish());
  }

  /** To be called before it has a page. Nothing else tells whether it was made with a `storageState`. */
  async noteStartingState(): Promise<void> {
    const isEmpty = async () =>
      (await this.context.cookies()).length === 0 &&
      (await this.context.storageState({ indexedDB: true })).origins.length === 0;
    if ((await this.#inTime(isEmpty())) === true) this.#trace.borrowsState = false;
  }

  serve(file: string | undefined): void {
    if (file && !this.#trace.files.includes(file)) this.#trace.files.push(file);
    if (!this.#finished) this.#write({ ...this.#trace, gap: 'one of its browser contexts was never closed' });
  }

  finish(): Promise<void> {
    this.#finished ??= this.#scriptsSoFar(true).then((scripts) => this.#write({ ...this.#trace, scripts }));
    return this.#finished;
  }

  /** Popups are not covered, as they run before anything can attach. All that they load counts as run. */
  async #cover(page: Page): Promise<void> {
    const coverage = new PageCoverage();
    if ((await this.#inTime(coverage.start(page))) === 'no answer') return;
    this.#pages.set(page, coverage);
    let wasRead = false;
    before(page, 'close', async () => {
      wasRead = true;
      if (!page.isClosed()) await this.#read(coverage);
    });
    page.on('close', () => wasRead || coverage.giveUp());
  }

  #noteLoad(response: Response, id: Promise<string | undefined>): void {
    const frame = frameOf(response);
    const page = frame?.page();
    this.#loads.push({ url: response.url(), page, id });
    if (page) this.#pages.get(page)?.noteLoad(response.url(), frame === page.mainFrame());
  }

  /**
   * Cookies may be read before a sign-in is over. What runs after the whole state was read is the test's own. A state
   * that it began with may be only a consent banner's, while cookies that are added later resume a session.
   */
  async #noteSignIn(reader: 'storageState' | 'cookies'): Promise<void> {
    const isResumed = reader === 'cookies' ? this.#trace.borrowsState : this.#wasGivenCookies;
    if (this.#isSignedIn || isResumed || this.#loads.length === 0) return;
    this.#isSignedIn = reader === 'storageState';
    this.#trace.signIn = await this.#scriptsSoFar();
  }

  async #read(coverage: PageCoverage): Promise<void> {
    if ((await this.#inTime(coverage.read())) === 'no answer') coverage.giveUp();
  }

  async #scriptsSoFar(isEnd = false): Promise<ScriptUse[]> {
    const loads = [...this.#loads];
    const reading = [...this.#pages].map(([page, coverage]) => {
      if (!page.isClosed()) return this.#read(coverage);
      // Another page can see what this one's unload handlers did, and they ran after the last reading.
      return isEnd && this.#pageCount > 1 ? coverage.giveUp() : undefined;
    });
    const [ids] = await Promise.all([Promise.all(loads.map(({ id }) => this.#inTime(id))), ...reading]);
    const seen = new Set<string>();
    const pages = [...this.#pages.keys()];
    return loads.flatMap(({ url, page }, at) => {
      const id = ids[at];
      if (!id || id === 'no answer') {
        this.#trace.gap = `${new URL(url).pathname} could not be read`;
        return [];
      }
      const key = `${id} ${page && pages.indexOf(page)}`;
      if (seen.has(key)) return [];
      seen.add(key);
      return { id, url, ranges: page && this.#pages.get(page)?.rangesOf(url) };
    });
  }

  /** A page that is stuck, or shows a dialog, does not answer. */
  #inTime<T>(work: Promise<T>): Promise<T | 'no answer'> {
    const silence = delay(this.#patience, 'no answer' as const, { ref: false });
    return Promise.race([work.catch(() => 'no answer' as const), silence]);
  }

  #write(trace: Trace): void {
    try {
      writeFileSync(this.#file, JSON.stringify(trace));
    } catch {
      // A spec without its trace always runs.
    }
  }
}

function frameOf(response: Response): Frame | undefined {
  try {
    return response.frame();
  } catch {
    // A service worker's request has none.
    return undefined;
  }
}
