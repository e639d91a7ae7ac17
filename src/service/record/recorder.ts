import { readFileSync } from 'node:fs';
import type { Frame, Page } from 'playwright-core';
import type { Driver } from '../../browser/driver.ts';
import { DialogOpen } from '../../browser/errors.ts';
import { askAgent } from '../../browser/mirror.ts';
import type { Session } from '../../browser/session.ts';
import { perform } from '../../browser/steps/perform.ts';
import { readAddress } from '../../browser/steps/values.ts';
import type { PageTree } from '../../browser/tree/page-tree.ts';
import { type Gesture, RECORDER_BINDING } from '../../flow/gesture.ts';
import { HoverError, messageOf } from '../../project/errors.ts';
import { shippedFile } from '../../project/shipped.ts';
import { Edit } from './edit.ts';
import {
  announce,
  askRecorder,
  clickSpot,
  gestureSchema,
  isFocusLent,
  letThroughEverywhere,
  nodeOf,
} from './gestures.ts';
import { type BrowserMove, watchBrowser } from './history.ts';
import { check, click, drag, focusedIn, press } from './replay.ts';
import { Turns } from './turns.ts';

export interface RecorderEvents {
  changed(): void;
  problem(message: string): void;
  /** The browser was closed, or another flow took its place. */
  ended(): void;
}

const MAX_WAITING = 500;
const LOOK_EVERY = 500;
const SAME_TRAVERSAL = 3000;

/** Turns what a person does in a session's browser context into the steps of its recording. */
export class Recorder {
  /** The ref of a control that opened a file chooser, until the person names the file. */
  wantsFile?: string;
  readonly #session: Session;
  readonly #driver: Driver;
  readonly #events: RecorderEvents;
  readonly #turns = new Turns(async (run) => {
    await run().catch((error) => this.#complain(error));
    this.#session.notes.length = 0;
    this.#events.changed();
  });
  readonly #undo: (() => unknown)[] = [];
  /** When the page itself went through its history, which is no step. */
  readonly #ownTraversals: number[] = [];
  #edit?: Edit;
  /** The page as it last was with nothing going on. Typing is heard of too late to read the page before it. */
  #rested: PageTree;

  constructor(session: Session, events: RecorderEvents) {
    this.#session = session;
    this.#driver = session.driver;
    this.#rested = session.driver.tree;
    this.#events = events;
  }

  /** The step that is being typed. */
  get typing(): string | undefined {
    return this.#edit?.description;
  }

  async start(): Promise<void> {
    const driver = this.#driver;
    const { context, open } = driver.tabs;
    const content = readFileSync(shippedFile('recorder.iife.js'), 'utf8');
    const watch = async (page: Page) => {
      const stop = await watchBrowser(page, (move) => this.#onMove(page, move)).catch(() => undefined);
      if (stop) this.#undo.push(stop);
    };
    const binding = await context.exposeBinding(RECORDER_BINDING, ({ frame }, sent) => this.#onGesture(frame, sent));
    const script = await context.addInitScript({ content });
    const everyFrame = () => driver.tabs.open.flatMap(({ page }) => page.frames());
    const timer = setInterval(() => void this.#rest(), LOOK_EVERY).unref();
    context.on('page', watch).on('close', this.#events.ended);
    driver.tabs.signal = driver.tabs.autoAnswer = undefined;
    driver.beforeAction = (action) => announce(driver, action);
    this.#undo.push(
      () => clearInterval(timer),
      () => context.off('page', watch).off('close', this.#events.ended),
      () => Object.assign(driver, { beforeAction: undefined }),
      () => script.dispose(),
      () => driver.tabs.attend(Promise.all(everyFrame().map((frame) => askRecorder(frame, 'stop')))),
      () => binding.dispose(),
    );
    await Promise.all(open.map(({ page }) => watch(page)));
    await Promise.all(open.map(({ mirror }) => mirror.askFrames((frame) => frame.evaluate(content))));
  }

  /** Finishes what is waiting, and leaves the pages to themselves. */
  async stop(): Promise<void> {
    if (this.#driver.tabs.open.length > 0) await this.flush();
    for (const undo of this.#undo.splice(0)) await Promise.resolve(undo()).catch(() => {});
  }

  /** Resolves once all that the person has done so far is in the recording. */
  flush(): Promise<void> {
    return this.#turns.add(() => this.#endEdit());
  }

  /** Answers the file chooser that the last click opened. Without a path, that click is forgotten. */
  upload(path: string | undefined): Promise<void> {
    return this.#turns.add(async () => {
      const on = this.wantsFile;
      if (on && path) await this.#step(undefined, () => perform(this.#session, { do: 'upload', on, value: path }));
      this.wantsFile = undefined;
    });
  }

  #onGesture(frame: Frame, sent: unknown): Promise<void> | undefined {
    const { data: gesture } = gestureSchema.safeParse(sent);
    if (!gesture || this.#turns.waiting >= MAX_WAITING) return undefined;
    if (gesture.kind === 'traverse') this.#ownTraversals.push(performance.now());
    return this.#turns.add(() => this.#take(frame, gesture), gesture.kind === 'edit' && gesture.echo);
  }

  #onMove(page: Page, move: BrowserMove): void {
    const session = this.#session;
    const { tabs } = this.#driver;
    if (move.kind === 'dialog')
      void this.#turns.add(
        async () => tabs.withDialog && this.#acting(() => perform(session, { do: 'dialog', value: move.answer })),
      );
    else void this.#turns.add(() => this.#takeLoad(page, move));
  }

  async #takeLoad(page: Page, move: BrowserMove & { kind: 'load' }): Promise<void> {
    const session = this.#session;
    const { tabs } = this.#driver;
    await this.#endEdit();
    const tab = tabs.all.find((candidate) => candidate.page === page);
    if (!tab || this.#isPagesOwn(move)) return;
    tabs.current = tab;
    const finish = this.#driver.witness(this.#rested);
    tabs.waits.hold(move, 100);
    const outcome = await finish();
    const verb = await move.verb();
    const value = verb === 'goto' ? readAddress(this.#driver, move.url) : undefined;
    this.#rested = outcome.after;
    // The page's word may come a moment after the browser's.
    if (this.#isPagesOwn(move)) return;
    session.assertRoom();
    session.record({ action: { do: verb, tab: tab.index, value }, outcome, targets: {} });
  }

  #isPagesOwn({ traversedAt = Number.NaN }: BrowserMove & { kind: 'load' }): boolean {
    const index = this.#ownTraversals.findIndex((at) => Math.abs(at - traversedAt) < SAME_TRAVERSAL);
    return this.#ownTraversals.splice(0, index + 1).length > 0;
  }

  async #take(frame: Frame, gesture: Gesture): Promise<void> {
    const session = this.#session;
    switch (gesture.kind) {
      case 'edit':
        return this.#takeEdit(frame, gesture);
      case 'key':
      case 'text':
        return this.#takeTyping(frame, gesture);
      case 'arrive':
      case 'traverse':
        return;
      case 'field':
        return this.#takeField(frame, gesture);
      case 'press':
        // These work a select's list, whose choice is the step.
        if (/^(Arrow(Up|Down)|Enter)$/.test(gesture.keys) && (await focusedIn(session, frame))?.options)
          return this.#takeTyping(frame, gesture);
        return this.#step(frame, () => press(session, frame, gesture.keys));
      case 'drag':
        return this.#step(frame, () => drag(session, frame, gesture));
      case 'check':
        return this.#step(frame, () => check(session, frame, gesture));
      default:
        return this.#step(frame, async () => {
          await click(session, frame, { ...gesture, kind: gesture.kind as 'click' });
          const { outcome, targets } = session.actions.at(-1) ?? {};
          const chooser = outcome?.fileChooser && outcome.before.get(targets?.on);
          if (!chooser || session.actions.at(-1)?.action.do !== 'click') return;
          session.recording?.steps.pop();
          this.wantsFile = session.refs.of(chooser);
        });
    }
  }

  async #takeField(frame: Frame, gesture: Gesture & { kind: 'field' }): Promise<void> {
    const driver = this.#driver;
    const edited = this.#edit?.node;
    const isSame = edited && edited.id === (await nodeOf(driver, frame, gesture.element).catch(() => undefined))?.id;
    // It only moves the caret, unless it may open the field's list.
    if (isSame && !edited.states?.['aria-expanded']) return void (await driver.tabs.attend(clickSpot(frame, gesture)));
    return this.#step(frame, async () => {
      const node = await nodeOf(driver, frame, gesture.element);
      // The field may have been lent the focus since, and styles follow that.
      const edit = new Edit(this.#session, node, this.#rested.get(node.id) ? this.#rested : driver.tree);
      await edit.located();
      await driver.tabs.attend(askAgent(frame, 'beginStep'));
      await driver.tabs.attend(clickSpot(frame, gesture));
      this.#edit = edit;
    });
  }

  async #takeEdit(frame: Frame, { id, element, value }: Gesture & { kind: 'edit' }): Promise<void> {
    const driver = this.#driver;
    if (!this.#edit || this.#edit.node.id !== id) {
      if (this.#edit) await this.#endEdit();
      const known = driver.tabs.current.page === frame.page() ? this.#rested.get(id) : undefined;
      if (known) this.#edit = new Edit(this.#session, known, this.#rested);
      else {
        await this.#turnTo(frame);
        this.#edit = new Edit(this.#session, await nodeOf(driver, frame, element), driver.tree);
      }
    }
    const edit = this.#edit;
    edit.value = value;
    await edit.located();
    if (edit.node.options) await this.#acting(() => this.#endEdit());
  }

  /** Typing that had to wait. Where the focus is not in a field after all, it is a key press. */
  async #takeTyping(frame: Frame, typed: Gesture & { kind: 'key' | 'press' | 'text' }): Promise<void> {
    const driver = this.#driver;
    const keys = typed.kind === 'text' ? typed.text : typed.keys;
    if (!this.#edit) {
      await this.#turnTo(frame);
      const node = await focusedIn(this.#session, frame);
      if (node?.act !== 'edit' && !node?.options) {
        if (typed.kind === 'text') throw new HoverError('No field had the focus for what was typed. Type it again.');
        return this.#step(frame, () => press(this.#session, frame, keys));
      }
      this.#edit = new Edit(this.#session, node, driver.tree);
    }
    const { keyboard } = frame.page();
    await askRecorder(frame, 'letThrough', { key: keys });
    const send = typed.kind === 'text' ? 'insertText' : [...keys].length === 1 ? 'type' : 'press';
    await driver.tabs.attend(keyboard[send](keys));
    // By the time this is answered, the key's effect has been reported.
    await askRecorder(frame, 'letThrough');
  }

  async #step(frame: Frame | undefined, work: () => Promise<void>): Promise<void> {
    await this.#endEdit().catch((error) => this.#complain(error));
    await this.#acting(async () => {
      await this.#turnTo(frame);
      await work();
      if (!this.#driver.tabs.withDialog) await this.#driver.tabs.attend(letThroughEverywhere(this.#driver));
    });
  }

  async #acting(work: () => Promise<void>): Promise<void> {
    try {
      await work();
    } finally {
      this.#rested = this.#driver.tree;
    }
  }

  /** Reads the page, after recording the change of tab if the person has gone to another. */
  async #turnTo(frame: Frame | undefined): Promise<void> {
    const { tabs } = this.#driver;
    const index = tabs.open.findIndex(({ page }) => page === frame?.page());
    if (index >= 0 && tabs.open[index] !== tabs.current)
      await perform(this.#session, { do: 'tab', value: `${index + 1}` });
    await this.#driver.look();
  }

  async #endEdit(): Promise<void> {
    const edit = this.#edit;
    this.#edit = undefined;
    await edit?.record();
    if (edit) this.#rested = this.#driver.tree;
  }

  async #rest(): Promise<void> {
    if (this.#turns.isBusy || this.#edit || this.#driver.tabs.withDialog) return;
    if (this.#driver.tabs.open.length === 0) return this.#events.ended();
    const heard = this.#turns.count + 1;
    await this.#turns.add(async () => {
      const tree = await this.#driver.look().catch(() => this.#rested);
      if (tree === this.#rested || (await isFocusLent(this.#driver).catch(() => true))) return;
      if (heard === this.#turns.count) this.#rested = tree;
    });
  }

  #complain(error: unknown): void {
    if (error instanceof DialogOpen || this.#driver.tabs.open.length === 0) return;
    const [reason = ''] = messageOf(error).split('\n');
    this.#events.problem(this.#session.mask(error instanceof HoverError ? reason : `That was not recorded: ${reason}`));
  }
}
