import { availableParallelism, loadavg } from 'node:os';
import type { BrowserContext, Dialog, Page } from 'playwright-core';
import { HoverError } from '../project/errors.ts';
import { Cancelled, DialogOpen, PageError, playwrightReason } from './errors.ts';
import { Journal } from './journal.ts';
import { Tab } from './tab.ts';
import type { PageTree } from './tree/page-tree.ts';
import { Waits } from './waits.ts';

const HANG_SECONDS = 5;
// Less than an action's timeout, which would else take the blame.
const MOST_HANG_SECONDS = 8;
const LONGEST_CALL = 30_000;
const GO_ON = 'The recording is kept. Call browser_navigate to go on.';

/** The tabs of one browser context, and the things that can cut any work on them short. */
export class Tabs {
  readonly context: BrowserContext;
  readonly waits = new Waits();
  readonly journal: Journal;
  /** In order of opening, closed ones included. */
  readonly all: Tab[] = [];
  /** Every value that a password field has held. */
  readonly passwords = new Set<string>();
  /** Of the call that is being served. */
  signal?: AbortSignal;
  /** Answers a dialog as it opens, and says whether it did. */
  autoAnswer?: (dialog: Dialog) => boolean;
  #current?: Tab;
  readonly #testIdAttribute: string;
  readonly #interrupts = new Set<(error: Error) => void>();

  constructor(context: BrowserContext, testIdAttribute: string) {
    this.context = context;
    this.#testIdAttribute = testIdAttribute;
    this.journal = new Journal(context, this.waits);
    context.on('page', (page) => this.#add(page));
    context.on('dialog', (dialog) => this.#onDialog(dialog));
  }

  get open(): Tab[] {
    return this.all.filter((tab) => tab.isOpen);
  }

  get current(): Tab {
    if (this.#current?.isOpen) return this.#current;
    throw new HoverError(
      `${this.#current?.crashed ? 'The page crashed' : 'The browser or its last tab was closed'}. ${GO_ON}`,
    );
  }

  set current(tab: Tab) {
    this.#current = tab;
  }

  get withDialog(): Tab | undefined {
    return this.all.find((tab) => tab.isOpen && tab.dialog);
  }

  /** Reads the current tab, again if it navigates or closes meanwhile. */
  async read(): Promise<PageTree> {
    for (let attempt = 1; ; attempt++) {
      const tab = this.current;
      try {
        return await this.attend(
          tab.mirror.read(({ passwords, announced }) => {
            for (const password of passwords) this.passwords.add(password);
            for (const message of announced) this.journal.note('messages', message);
          }),
        );
      } catch (error) {
        if (error instanceof HoverError) throw error;
        if (attempt === 5)
          throw new PageError(`The page could not be read, most likely because it keeps loading anew. ${GO_ON}`, [
            playwrightReason(error),
          ]);
      }
    }
  }

  /** Waits for work on a page, unless a dialog opens, the call is cancelled, or the page hangs or crashes. */
  async attend<T>(work: Promise<T>): Promise<T> {
    const { signal } = this;
    let interrupt: (error: Error) => void = () => {};
    const interrupted = new Promise<never>((_, reject) => {
      interrupt = reject;
    });
    const cancel = () => interrupt(new Cancelled());
    let ended = false;
    const started = performance.now();
    const watch = async () => {
      const trouble = await this.#trouble(started, () => ended);
      if (trouble) interrupt(new HoverError(trouble));
      else if (!ended) timer.refresh();
    };
    const timer = setTimeout(watch, 500);
    this.#interrupts.add(interrupt);
    signal?.addEventListener('abort', cancel);
    if (signal?.aborted) cancel();
    const { dialog } = this.withDialog ?? {};
    if (dialog) interrupt(new DialogOpen(describeDialog(dialog)));
    try {
      return await Promise.race([interrupted, work]);
    } finally {
      ended = true;
      clearTimeout(timer);
      this.#interrupts.delete(interrupt);
      signal?.removeEventListener('abort', cancel);
    }
  }

  async #trouble(started: number, hasEnded: () => boolean): Promise<string | undefined> {
    const tab = this.#current;
    const isNavigating = () => this.journal.navigations.size > 0;
    if (performance.now() - started > LONGEST_CALL) {
      if (!isNavigating()) return `The page gave no answer in ${LONGEST_CALL / 1000} s. ${GO_ON}`;
      await tab?.stopLoading();
      return `The server has not answered in ${LONGEST_CALL / 1000} s, so loading was stopped. Check the app's log.`;
    }
    // On a busy machine, a large script takes that many times longer to run.
    const seconds = Math.round(
      Math.min(HANG_SECONDS * Math.max((loadavg()[0] ?? 0) / availableParallelism(), 1), MOST_HANG_SECONDS),
    );
    if (!tab || isNavigating() || (await tab.responds(seconds * 1000)) || hasEnded() || isNavigating())
      return undefined;
    await tab.stopScript();
    return `The page did not respond for ${seconds} s, most likely in an endless loop, so its script was stopped. ${GO_ON}`;
  }

  #add(page: Page): void {
    const tab = new Tab(this.all.length, page, {
      journal: this.journal,
      waits: this.waits,
      testIdAttribute: this.#testIdAttribute,
    });
    this.all.push(tab);
    tab.opener = this.#current;
    this.#current = tab;
    page.on('close', () => this.#onClose(tab));
    page.on('crash', () => {
      tab.crashed = true;
      if (tab === this.#current) this.#interrupt(new HoverError(`The page crashed. ${GO_ON}`));
      this.#onClose(tab);
    });
    if (!tab.opener) return;
    this.journal.note('openedTabs', tab.index);
    this.waits.hold(tab, 5000);
    this.waits.release('popup');
    void Promise.allSettled([tab.ready, page.waitForLoadState()]).then(() => this.waits.release(tab));
  }

  #onClose(tab: Tab): void {
    this.journal.note('closedTabs', tab.index);
    this.waits.hold(tab, 0);
    if (this.#current === tab) this.#current = tab.opener?.isOpen ? tab.opener : (this.open.at(-1) ?? tab);
  }

  #onDialog(dialog: Dialog): void {
    // A spec's page is left without a question, so ours is too.
    if (dialog.type() === 'beforeunload') return void dialog.accept().catch(() => {});
    this.journal.note('dialogs', { type: dialog.type(), message: dialog.message() });
    if (this.autoAnswer?.(dialog)) return;
    const tab = this.all.find(({ page }) => page === dialog.page()) ?? this.#current;
    if (tab) tab.dialog = dialog;
    this.#interrupt(new DialogOpen(describeDialog(dialog)));
  }

  #interrupt(error: Error): void {
    for (const interrupt of this.#interrupts) interrupt(error);
  }
}

export function describeDialog(dialog: Dialog): string {
  return `${dialog.type()} dialog: ${JSON.stringify(dialog.message())}`;
}
