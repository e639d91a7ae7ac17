import { join } from 'node:path';
import type { BrowserContext, Dialog, Locator as LiveLocator, Page } from 'playwright-core';
import { type Action, actionCode, type DialogAnswer, isOneCall, revealCode } from '../flow/action.ts';
import type { Check } from '../flow/check.ts';
import { type Code, code, evaluate } from '../flow/code.ts';
import { type Locator, locatorCode } from '../flow/locator.ts';
import { fill } from '../flow/phrase.ts';
import { HoverError } from '../project/errors.ts';
import { readPlaywrightSettings } from '../project/playwright-config.ts';
import type { Project } from '../project/project.ts';
import { readSecrets } from '../project/secrets.ts';
import { drag, scrollDown, scrollUntil } from '../support/actions.ts';
import { within } from '../support/activity.ts';
import { watchCredentials } from '../support/credentials.ts';
import { Cancelled, DialogOpen, playwrightReason } from './errors.ts';
import { explain } from './explain.ts';
import type { BrowserHost } from './host.ts';
import type { Happenings } from './journal.ts';
import { askAgent } from './mirror.ts';
import { activityIn, type Settled, settle } from './settle.ts';
import { byShortcut, wasLetGo } from './sighting.ts';
import type { Tab } from './tab.ts';
import { Tabs } from './tabs.ts';
import type { PageTree } from './tree/page-tree.ts';
import type { Run } from './tree/query.ts';

/** What came of an action. */
export interface Outcome extends Happenings, Settled {
  before: PageTree;
  after: PageTree;
  /** The tab that was current afterwards. */
  tab: number;
  /** On the clock of `performance.now()`. */
  endedAt: number;
}

interface InProgress {
  before: PageTree;
  tab: Tab;
  work: Promise<unknown>;
  abort?: AbortController;
  byHand?: boolean;
}

const ACTION_TIMEOUT = 10_000;
// A click that has had its effect belongs in the recording, so one that is under way may end.
const CANCEL_GRACE = 2000;

/** Runs actions in one browser context, for the agent and for a replay alike. */
export class Driver {
  /** As of the call that is being served. */
  project: Project;
  readonly tabs: Tabs;
  readonly run: Run;
  /** The current tab when it was last read. */
  tree!: PageTree;
  /** Runs just before Playwright sends an action's input. */
  beforeAction?: (action: Action) => Promise<void>;
  /** The locator that was last confirmed. An action on that very one need not search the page again. */
  sighted?: { locator: Locator; shortcut: string };
  #inProgress?: InProgress;

  private constructor(project: Project, tabs: Tabs, run: Run) {
    this.project = project;
    this.tabs = tabs;
    this.run = run;
  }

  static async open(host: BrowserHost, project: Project, baseURL: string, unique = newToken()): Promise<Driver> {
    const driver = await Driver.over(await host.newContext(project, baseURL), project, baseURL, unique);
    await driver.tabs.context.newPage();
    await driver.tabs.current.ready;
    await driver.look();
    return driver;
  }

  /** For a prepared context that has no page yet. */
  static async over(context: BrowserContext, project: Project, baseURL: string, unique = newToken()): Promise<Driver> {
    context.setDefaultTimeout(ACTION_TIMEOUT);
    context.setDefaultNavigationTimeout(25_000);
    const { testIdAttribute, context: options } = await readPlaywrightSettings(project);
    watchCredentials(context, { ...options, baseURL });
    const bindings = { unique, secrets: readSecrets(project) };
    return new Driver(project, new Tabs(context, testIdAttribute), { baseURL, testIdAttribute, bindings });
  }

  async close(): Promise<void> {
    await this.tabs.context.close().catch(() => {});
  }

  /** Runs a sign-in, which is no part of the flow, and waits for what it started. */
  async signIn(signIn: (page: Page) => Promise<void>): Promise<void> {
    const tab = this.tabs.current;
    // The sign-in answers its own dialogs.
    this.tabs.autoAnswer = () => true;
    await this.tabs.attend(signIn(tab.page));
    await settle(this.tabs, tab);
    // Its popups are not the flow's, whose own are numbered from 1.
    for (const popup of this.tabs.all.splice(1)) await popup.page.close();
    this.tabs.journal.takeUnreported();
  }

  async look(): Promise<PageTree> {
    this.tree = await this.tabs.read();
    return this.tree;
  }

  /** Tries `find` on the page, and again for a while if something that no step started may still change it. */
  async eventually<T>(
    find: () => T | undefined | Promise<T | undefined>,
    milliseconds: number,
  ): Promise<T | undefined> {
    const deadline = performance.now() + milliseconds;
    for (let found = await find(); ; found = await find()) {
      if (found !== undefined || performance.now() > deadline) return found;
      const { tree } = this;
      const mayChange = (await this.tabs.attend(activityIn(this.tabs.current))).some((activity) => activity.mayChange);
      if ((await this.look()) !== tree) continue;
      if (!mayChange) return undefined;
      await this.tabs.attend(new Promise((resolve) => setTimeout(resolve, 40)));
    }
  }

  locate(locator: Locator, tab = this.tabs.current.index): LiveLocator {
    return this.evaluate(locatorCode(locator, tab)) as LiveLocator;
  }

  openTab(index: number): Tab {
    const tab = this.tabs.all[index];
    if (!tab?.isOpen) throw new HoverError('The tab that this step belongs to is not open.');
    return tab;
  }

  /** The element that a check is about, or its page. */
  subjectOf({ on, tab }: Check): LiveLocator | Page {
    const { page } = this.openTab(tab);
    return on ? this.locate(on, tab) : page;
  }

  /** Does an action and waits for the page. If that opens a dialog, it returns at once and `answer` goes on. */
  async act(action: Action, afterwards?: () => Promise<unknown>): Promise<Outcome> {
    const tab = this.openTab(action.tab);
    this.tabs.current = tab;
    const answers = [...(action.answers ?? [])];
    this.tabs.autoAnswer = (dialog) => {
      const answer = answers.shift();
      if (answer !== undefined) void this.#answer(dialog, answer);
      return answer !== undefined;
    };
    await this.tabs.attend(tab.mirror.askFrames((frame) => askAgent(frame, 'beginStep')).catch(() => {}));
    this.tabs.waits.clear();
    this.tabs.journal.beginStep();
    const abort = new AbortController();
    const work = this.#perform(action, tab, abort.signal).then(afterwards);
    this.#inProgress = { before: this.tree, tab, work, abort };
    return this.#finish(this.#inProgress);
  }

  /** Begins a step that a person does by hand. What it gives waits for the page, and tells what came of the step. */
  witness(before: PageTree): () => Promise<Outcome> {
    const step = { before, tab: this.tabs.current, work: Promise.resolve(), byHand: true };
    this.tabs.waits.clear();
    this.tabs.journal.beginStep();
    this.#inProgress = step;
    return () => this.#finish(step);
  }

  /** Answers the open dialog. The outcome is that of the action that opened it, dialog and all. */
  async answer(answer: DialogAnswer): Promise<Outcome> {
    const tab = this.tabs.withDialog;
    if (!tab?.dialog)
      throw new HoverError('No native dialog is open. For a dialog that the page draws, click its buttons.');
    const { dialog } = tab;
    tab.dialog = undefined;
    await this.#answer(dialog, answer);
    const { before = this.tree, work, byHand } = this.#inProgress ?? {};
    // The action may have timed out while the dialog was open, after it had its effect.
    return this.#finish({ before, tab, byHand, work: Promise.resolve(work).catch(() => {}) });
  }

  async #answer(dialog: Dialog, answer: DialogAnswer): Promise<void> {
    const text = typeof answer === 'boolean' ? dialog.defaultValue() : fill(answer, this.run.bindings);
    await (answer === false ? dialog.dismiss() : dialog.accept(text)).catch(() => {});
  }

  async #finish(action: InProgress): Promise<Outcome> {
    let settled: Settled = { glimpses: [], restless: false, delayed: false, backgroundUrls: new Set() };
    let requestCount: number | undefined;
    try {
      await this.tabs.attend(action.work);
      settled = await settle(this.tabs, action.tab, !action.byHand);
      // What starts once the page is quiet, such as the next poll, is not the step's.
      requestCount = this.tabs.journal.step.requests.length;
      await this.look();
    } catch (error) {
      if (!(error instanceof DialogOpen)) {
        await this.#giveUp(action, error);
        settled.restless = true;
      }
    }
    const { step } = this.tabs.journal;
    return {
      ...structuredClone({ ...step }),
      // An answer or an error that comes after the wait is still this step's.
      requests: step.requests.slice(0, requestCount),
      errors: step.errors,
      ...settled,
      before: action.before,
      after: this.tree,
      tab: this.tabs.current.index,
      endedAt: performance.now(),
    };
  }

  /** Leaves the page ready for the next call, and throws, unless the action was done before its call was cancelled. */
  async #giveUp({ tab, work, abort }: InProgress, error: unknown): Promise<void> {
    const done = work.then(
      () => true,
      () => false,
    );
    const wasDone = error instanceof Cancelled && (await within(CANCEL_GRACE, done));
    abort?.abort();
    if (this.tabs.journal.navigations.size > 0) await tab.stopLoading();
    if (!wasDone) throw error;
    const { signal } = this.tabs;
    this.tabs.signal = undefined;
    await this.look().finally(() => {
      this.tabs.signal = signal;
    });
  }

  async #perform(action: Action, tab: Tab, signal: AbortSignal): Promise<void> {
    const reveal = revealCode(action);
    try {
      if (reveal) await this.evaluate(reveal);
      await this.beforeAction?.(action);
      const chooser =
        action.do === 'chooseFile' && tab.page.waitForEvent('filechooser', { timeout: 2500 }).catch(() => undefined);
      await this.#send(action, signal);
      if (chooser === false) return;
      const opened = await chooser;
      if (!opened)
        throw new HoverError(
          'It was clicked, and no file chooser opened. Name the file input, or the control that opens the chooser.',
        );
      await opened.setFiles(this.evaluate(code.helper('projectFile', code.phrase(action.value ?? []))) as string);
    } catch (error) {
      if (error instanceof HoverError) throw error;
      // A popup may close itself before Playwright has seen the click through, and an address may be a file.
      const closedItself = tab.page.isClosed() && this.tabs.open.length > 0;
      if (!closedItself && !/Download is starting/.test(playwrightReason(error))) throw explain(error, action);
    }
  }

  async #send(action: Action, signal: AbortSignal): Promise<unknown> {
    const { sighted } = this;
    this.sighted = undefined;
    const sendTo = async (on = action.on) =>
      this.evaluate(actionCode({ ...action, on }, { signal: code.value(signal) }));
    if (!sighted || sighted.locator !== action.on || !isOneCall(action)) return sendTo();
    return sendTo(byShortcut(sighted.locator, sighted.shortcut)).catch((error) => {
      if (!wasLetGo(error)) throw error;
      return sendTo();
    });
  }

  evaluate(expression: Code): unknown {
    return evaluate(expression, {
      bindings: this.run.bindings,
      tab: (index) => this.tabs.all[index]?.page,
      helpers: { drag, scrollDown, scrollUntil, projectFile: (path: string) => join(this.project.root, path) },
    });
  }
}

function newToken(): string {
  return Math.random().toString(36).slice(2, 10).padEnd(8, '0');
}
