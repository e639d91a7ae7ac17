import { readFileSync } from 'node:fs';
import type { CDPSession, Page } from 'playwright-core';
import { WIDGET_KEY } from '../flow/gesture.ts';
import { HUD_DRAW, type HudView } from '../flow/hud-view.ts';
import type { Step } from '../flow/step.ts';
import { clip } from '../flow/text.ts';
import { shippedFile } from '../project/shipped.ts';
import { within } from '../support/activity.ts';
import { isHeadless } from './host.ts';
import type { Session } from './session.ts';
import { labelOf } from './tree/node-text.ts';

export type HudState = Omit<HudView['states'][number], 'owner'>;

const MAX_THOUGHTS = 3;
// A page that is busy or has a dialog open draws later, and nothing waits for that.
const DRAW_PATIENCE = 1000;
const ACTIVITY_LINGERS = 2000;

let bundle: string | undefined;

/** What a session shows over its current tab. The state lives here, so it outlasts the page that it is drawn on. */
class Hud {
  /** Off where a widget says what is going on. */
  showsActivity = true;
  readonly #session: Session;
  readonly #states = new Map<string, HudState>();
  readonly #devtools = new WeakMap<Page, Promise<CDPSession>>();
  #thoughts: HudView['thoughts'] = [];
  #lastId = 0;
  #activity?: string;
  #activityEnds?: NodeJS.Timeout;
  #hidden = 0;
  #drawnOn?: Page;
  #drawing: Promise<void> = Promise.resolve();
  #isQueued = false;

  constructor(session: Session) {
    this.#session = session;
  }

  think(owner: string, text: string, milliseconds: number): Promise<void> {
    const thought = { id: ++this.#lastId, owner, text: this.#shown(text, 400) };
    this.#thoughts = [...this.#thoughts, thought].slice(-MAX_THOUGHTS);
    setTimeout(() => {
      this.#thoughts = this.#thoughts.filter((other) => other !== thought);
      void this.draw();
    }, milliseconds).unref();
    return this.draw();
  }

  /** A state with no text takes the owner's row away. */
  setState(owner: string, { action, badge, badgeColor, groupState }: HudState): Promise<void> {
    const shown = (text?: string) => text && this.#shown(text, 120);
    if (!action && !badge && !groupState) this.#states.delete(owner);
    else
      this.#states.set(owner, {
        action: shown(action),
        badge: shown(badge),
        groupState: shown(groupState),
        badgeColor,
      });
    return this.draw();
  }

  setActivity(text: string | undefined): void {
    clearTimeout(this.#activityEnds);
    this.#activity = text && this.showsActivity ? this.#shown(text, 120) : undefined;
    void this.draw();
  }

  endActivity(): void {
    if (this.#activity) this.#activityEnds = setTimeout(() => this.setActivity(undefined), ACTIVITY_LINGERS).unref();
  }

  async hiddenDuring<T>(work: () => Promise<T>): Promise<T> {
    this.#hidden++;
    try {
      void this.draw();
      await this.#drawing;
      return await work();
    } finally {
      this.#hidden--;
      void this.draw();
    }
  }

  /** Draws the latest state once the drawing under way has ended. */
  async draw(): Promise<void> {
    if (!this.#isQueued) {
      this.#isQueued = true;
      this.#drawing = this.#drawing.then(() => {
        this.#isQueued = false;
        return this.#drawNow();
      });
    }
    await within(DRAW_PATIENCE, this.#drawing);
  }

  #shown(text: string, length: number): string {
    return clip(this.#session.mask(text), length);
  }

  async #drawNow(): Promise<void> {
    const states = [...this.#states].map(([owner, state]) => ({ owner, ...state }));
    const view = { activity: this.#activity, states, thoughts: this.#thoughts, hidden: this.#hidden > 0 };
    const isEmpty = !view.activity && states.length === 0 && view.thoughts.length === 0;
    const page = isEmpty ? undefined : this.#session.livePage;
    const left = this.#drawnOn;
    this.#drawnOn = page;
    if (left && left !== page) void this.#send(left, { states: [], thoughts: [], hidden: false });
    if (page) await this.#send(page, view);
  }

  async #send(page: Page, view: HudView): Promise<void> {
    bundle ??= readFileSync(shippedFile('hud.iife.js'), 'utf8');
    try {
      const devtools = await this.#attach(page);
      const { frameTree } = await devtools.send('Page.getFrameTree');
      const world = await devtools.send('Page.createIsolatedWorld', {
        frameId: frameTree.frame.id,
        worldName: HUD_DRAW,
      });
      await devtools.send('Runtime.evaluate', {
        contextId: world.executionContextId,
        expression: `if (typeof ${HUD_DRAW} !== 'function') {${bundle}\n} ${HUD_DRAW}(${JSON.stringify(view)})`,
      });
    } catch {
      // The page closed or navigated meanwhile. The next one is drawn when it has loaded.
    }
  }

  #attach(page: Page): Promise<CDPSession> {
    let devtools = this.#devtools.get(page);
    if (!devtools) {
      devtools = page.context().newCDPSession(page);
      this.#devtools.set(page, devtools);
      page.on('domcontentloaded', () => void this.draw());
    }
    return devtools;
  }
}

const huds = new WeakMap<Session, Hud>();

export function hudOf(session: Session): Hud {
  const hud = huds.get(session) ?? new Hud(session);
  huds.set(session, hud);
  return hud;
}

/** Every screenshot of a session's page is taken inside this. */
export async function withoutHud<T>(session: Session, work: () => Promise<T>): Promise<T> {
  const hideWidget = async (hidden: boolean) => {
    await session.livePage
      ?.evaluate(`window[Symbol.for("${WIDGET_KEY}")]?.host.toggleAttribute("hidden", ${hidden})`)
      .catch(() => {});
  };
  await hideWidget(true);
  return (huds.get(session)?.hiddenDuring(work) ?? work()).finally(() => hideWidget(false));
}

/** Shows a person who is watching which tool is at work, and takes the HUD along if the call changed tabs. */
export async function whileBusy<T>(session: Session, tool: string, work: () => Promise<T>): Promise<T> {
  if (!isHeadless()) hudOf(session).setActivity(capitalised(tool.replace(/^browser_/, '').replaceAll('_', ' ')));
  try {
    return await work();
  } finally {
    const hud = huds.get(session);
    hud?.endActivity();
    void hud?.draw();
  }
}

/** The same for a step. What is typed is left out, since it may be a password that is not known as one yet. */
export function showActivity(session: Session, step: Step): void {
  if (isHeadless()) return;
  const node = step.on === undefined ? undefined : session.refs.lastSeen(step.on);
  const what = step.do === 'goto' ? step.value : node ? labelOf(node) : step.on;
  hudOf(session).setActivity(`${step.do === 'goto' ? 'Open' : capitalised(step.do)} ${what ?? ''}`);
}

function capitalised(text: string): string {
  return text.replace(/^./, (first) => first.toUpperCase());
}
