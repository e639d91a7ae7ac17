import type { Page } from 'playwright-core';
import type { Action } from '../flow/action.ts';
import { fill } from '../flow/phrase.ts';
import { HoverError } from '../project/errors.ts';
import type { Project } from '../project/project.ts';
import { maskSecrets, readSecrets } from '../project/secrets.ts';
import { Driver } from './driver.ts';
import type { BrowserHost } from './host.ts';
import type { Setting } from './locate/keys.ts';
import { isAction, MAX_STEPS, type RecordedAction, type RecordedStep, type Recording } from './recording.ts';
import { PageTree } from './tree/page-tree.ts';
import { Refs } from './view/refs.ts';
import type { Viewer } from './view/snapshot.ts';

const HIDDEN_PASSWORD = 'PASSWORD_FIELD';

/** One agent's browser context, and the flow that it has recorded there. */
export class Session implements Viewer {
  readonly refs = new Refs();
  recording?: Recording;
  /** The page as the agent last saw it. */
  shown = PageTree.EMPTY;
  /** Things to tell the agent with the next reply. */
  notes: string[] = [];
  /** The same for what the app said, which is quoted. */
  quotes: string[] = [];
  /** The open dialog is the doing of `browser_evaluate`, and of no recorded step. */
  strayDialog = false;
  /** Each is given every new context, before its first page of the app. */
  readonly onOpen = new Set<(driver: Driver) => Promise<void>>();
  readonly #host: BrowserHost;
  #driver?: Driver;
  #signal?: AbortSignal;
  #detour?: { flow?: Recording };

  constructor(host: BrowserHost) {
    this.#host = host;
  }

  get driver(): Driver {
    if (this.#driver) return this.#driver;
    throw new HoverError('No page is open. Call browser_navigate first.');
  }

  get hasPage(): boolean {
    return !!this.#driver?.tabs.open.length;
  }

  /** The current tab's page, unless it has closed or crashed. */
  get livePage(): Page | undefined {
    try {
      return this.driver.tabs.current.page;
    } catch {
      return undefined;
    }
  }

  /** Takes up a new call: its signal, and the settings and secrets as they are now. */
  serve(project: Project, signal: AbortSignal | undefined): void {
    this.#signal = signal;
    if (!this.#driver) return;
    this.#driver.project = project;
    this.#driver.tabs.signal = signal;
    this.#driver.run.bindings.secrets = readSecrets(project);
  }

  /** Starts a new recording in a clean context. */
  async begin(
    project: Project,
    baseURL: string,
    account?: { label: string; signIn(page: Page): Promise<void> },
  ): Promise<void> {
    const driver = await this.#open(project, baseURL, account?.signIn);
    this.recording = { steps: [], run: driver.run, as: account?.label };
  }

  /** Goes on with the recording in a new context, after the browser was lost. */
  async resume(project: Project, recording: Recording, signIn?: (page: Page) => Promise<void>): Promise<void> {
    const driver = await this.#open(project, recording.run.baseURL, signIn, recording.run.bindings.unique);
    recording.run = driver.run;
    this.recording = recording;
  }

  async #open(
    project: Project,
    baseURL: string,
    signIn?: (page: Page) => Promise<void>,
    unique?: string,
  ): Promise<Driver> {
    const driver = await Driver.open(this.#host, project, baseURL, unique);
    driver.tabs.signal = this.#signal;
    try {
      if (signIn) await driver.signIn(signIn);
      for (const prepare of this.onOpen) await prepare(driver);
    } catch (error) {
      await driver.close();
      throw error;
    }
    this.#switchTo(driver);
    return driver;
  }

  /** Takes a page that a spec has driven so far. What is done there is recorded apart, and the flow is set aside. */
  takeOver(driver: Driver): void {
    driver.tabs.signal = this.#signal;
    driver.tabs.autoAnswer = undefined;
    const flow = this.flow;
    this.#switchTo(driver);
    this.#detour = { flow };
    this.recording = { steps: [], run: driver.run };
  }

  /** The recording that can be saved. */
  get flow(): Recording | undefined {
    return this.#detour ? this.#detour.flow : this.recording;
  }

  #switchTo(driver: Driver): void {
    for (const password of this.#driver?.tabs.passwords ?? []) driver.tabs.passwords.add(password);
    void this.#driver?.close();
    this.#driver = driver;
    this.#detour = undefined;
    this.shown = PageTree.EMPTY;
    this.strayDialog = false;
  }

  mask = (text: string): string => {
    if (!this.#driver) return text;
    const masked = maskSecrets(text, this.#driver.run.bindings.secrets);
    const hide = (rest: string, password: string) =>
      rest.length < password.length ? rest : maskSecrets(rest, new Map([[HIDDEN_PASSWORD, password]]));
    return [...this.#driver.tabs.passwords].reduce(hide, masked).replaceAll(`{{env:${HIDDEN_PASSWORD}}}`, '••••');
  };

  get actions(): RecordedAction[] {
    return this.recording?.steps.filter(isAction) ?? [];
  }

  /** What locator choice needs to know. `named` is the text that the agent picked a container by. */
  setting(named = ''): Setting {
    const { tree, run } = this.driver;
    return settingAfter(this.actions, { tree, run }, named);
  }

  record(step: RecordedStep): void {
    this.recording?.steps.push(step);
  }

  /** Does an action and records it. */
  async act(action: Action, targets: RecordedAction['targets'] = {}): Promise<RecordedAction> {
    this.assertRoom();
    const step = { action, targets, outcome: await this.driver.act(action) };
    this.record(step);
    return step;
  }

  assertRoom(): void {
    if ((this.recording?.steps.length ?? 0) >= MAX_STEPS)
      throw new HoverError(
        `A recording holds at most ${MAX_STEPS} steps. Start a new one with browser_navigate and fresh.`,
      );
  }
}

export function settingAfter(
  actions: Pick<RecordedAction, 'action' | 'outcome'>[],
  page: Pick<Setting, 'tree' | 'run'>,
  named = '',
): Setting {
  const typed = actions.flatMap(({ action }) => [
    action.do === 'press' || action.do === 'goto' ? undefined : action.value,
    ...(action.answers ?? []),
  ]);
  const texts = typed.flatMap((value) => (typeof value === 'object' ? [fill(value, page.run.bindings).trim()] : []));
  return {
    ...page,
    hints: [named, ...texts.filter(Boolean).reverse()],
    earlier: actions.slice(-5).map(({ outcome }) => outcome.before),
  };
}
