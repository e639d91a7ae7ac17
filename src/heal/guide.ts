import { setTimeout as delay } from 'node:timers/promises';
import type { Browser } from 'playwright-core';
import { Driver } from '../browser/driver.ts';
import { optionsOf, plainValue } from '../flow/chain.ts';
import { HoverError, messageOf } from '../project/errors.ts';
import type { Stage } from '../spec/replay.ts';
import { replayCheck } from '../spec/replay.ts';
import { Examiner, PATIENCE, type Refusal } from './examine.ts';
import { asAction } from './intent.ts';
import type { Ledger } from './ledger.ts';
import { Sources, variablesIn } from './patch/sources.ts';
import { type Advice, type Guide, idOf, type Use } from './runner/protocol.ts';
import { Scene, watchStreams } from './scene.ts';
import type { Direction, Visit } from './visit.ts';

/** Where a run ended without passing. */
export interface Stop {
  visit: Visit;
  scene: Scene;
  /** Absent where an assertion failed and its locator is not in doubt. */
  refusal?: Refusal;
}

interface Brief {
  target: string;
  ledger: Ledger;
  /** By the place of a visit. */
  directions: ReadonlyMap<string, Direction>;
}

const DEFAULT_TIMEOUT = 5000;

/** Answers the questions of one run of a spec. */
export class RunGuide implements Guide {
  readonly sources: Sources;
  readonly examiner: Examiner;
  readonly drivers: Driver[] = [];
  stop?: Stop;
  readonly #stage: Stage;
  readonly #brief: Brief;
  readonly #asserting = new Map<string, { visit: Visit; scene: Scene; refusal?: Refusal }>();
  readonly #shared: Promise<{ browser: Browser; endpoint: string }>;
  #turn: Promise<unknown> = Promise.resolve();

  constructor(stage: Stage, brief: Brief) {
    this.#stage = stage;
    this.#brief = brief;
    this.sources = new Sources(stage.project.root);
    this.examiner = new Examiner(() => brief.ledger.knownErrors);
    this.#shared = stage.host
      .start(stage.project)
      .then(async ({ browser }) => ({ browser, ...(await browser.bind('hover heal')) }));
    this.#shared.catch(() => {});
  }

  /** The app's errors in the whole run, but for the known ones. */
  get errors(): string[] {
    return this.drivers.flatMap((driver) => this.examiner.errorsIn(driver));
  }

  async browserEndpoint(): Promise<string> {
    return (await this.#shared).endpoint;
  }

  /** Ends the sharing of the browser. Rejects if the browser never started. */
  async end(): Promise<void> {
    await (await this.#shared).browser.unbind().catch(() => {});
  }

  async contextOpened(id: string): Promise<void> {
    const { project, host, signal } = this.#stage;
    const { browser } = await this.#shared;
    const context = await soon(() => browser.contexts().find((candidate) => idOf(candidate) === id));
    if (!context) return;
    const driver = await Driver.over(await host.prepare(project, context), project, this.#brief.target);
    // The spec answers its own dialogs.
    Object.assign(driver.tabs, { signal, autoAnswer: () => true });
    context.on('page', watchStreams);
    this.drivers.push(driver);
  }

  async errorStaged(url: string): Promise<void> {
    this.examiner.stagedErrors.add(url);
  }

  beforeAction(use: Use): Promise<Advice> {
    return this.#inTurn(asAction(use, this.sources) ?? use, async (scene, visit) => {
      if (this.#mayFail(use)) return {};
      const refusal = await this.examiner.action(scene, visit, this.#brief.directions.get(visit.place));
      return refusal ? this.#stopAt({ visit, scene, refusal }) : { chain: visit.repaired };
    });
  }

  beforeAssertion(use: Use): Promise<Advice> {
    const action = asAction(use, this.sources);
    if (action) return this.beforeAction(action);
    return this.#inTurn(use, async (scene, visit) => {
      this.#asserting.set(use.id, { visit, scene });
      this.examiner.keepAbleToFail(visit);
      return { chain: visit.repaired };
    });
  }

  async whileAsserting(id: string): Promise<Advice> {
    const pending = this.#asserting.get(id);
    // Without an answer, the assertion takes its own time.
    const never = new Promise<Advice>(() => {});
    if (!pending) return never;
    const { visit, scene } = pending;
    const timeout = visit.timeout || DEFAULT_TIMEOUT;
    if (this.#mayFail(visit)) return never;
    const hasEnded = () => !this.#asserting.has(id);
    const direction = this.#brief.directions.get(visit.place);
    const before = visit.repaired;
    try {
      if (await scene.waitFor(hasEnded, PATIENCE.toRepair, timeout / 2)) return never;
      pending.refusal = await this.examiner.assertion(scene, visit, direction);
      if (visit.repaired !== before) return { chain: visit.repaired };
      // A longer timeout was chosen for something that a quiet page may still bring.
      return timeout > DEFAULT_TIMEOUT || (await scene.waitFor(hasEnded, timeout, timeout)) ? never : {};
    } catch {
      return never;
    }
  }

  async afterAssertion(id: string, held: boolean): Promise<Advice> {
    const pending = this.#asserting.get(id);
    this.#asserting.delete(id);
    if (!pending) return {};
    if (held) await this.examiner.noteFound(pending.scene, pending.visit).catch(() => {});
    else if (!this.#mayFail(pending.visit)) this.stop ??= pending;
    return { stop: !!this.stop };
  }

  #mayFail({ expectedToFail, callers = [] }: Use): boolean {
    return expectedToFail || callers.some((site) => this.sources.mayFail(site));
  }

  /** A spec may start several things at once. They are looked at one by one. */
  #inTurn(use: Use, advise: (scene: Scene, visit: Visit) => Promise<Advice>): Promise<Advice> {
    const advice = this.#turn.then(async () => {
      if (this.stop) return { stop: true };
      const scene = await soon(() => this.#sceneOf(use.page));
      if (!scene) return {};
      const visit = await this.#visit(use, scene);
      try {
        await this.#insert(scene, visit);
        return await advise(scene, visit);
      } catch (error) {
        if (!scene.tab.isOpen && !scene.tab.crashed) return {};
        const reason = error instanceof HoverError ? error.message : `Unexpected error: ${messageOf(error)}`;
        return this.#stopAt({ visit, scene, refusal: { kind: 'unclear', reason } });
      }
    });
    this.#turn = advice.catch(() => {});
    return advice;
  }

  #stopAt(stop: Stop): Advice {
    this.stop = stop;
    return { stop: true };
  }

  #sceneOf(pageId: string): Scene | undefined {
    for (const driver of this.drivers) {
      const tab = driver.tabs.all.find(({ page }) => idOf(page) === pageId);
      if (tab) return new Scene(driver, tab);
    }
    return undefined;
  }

  async #visit(use: Use, { driver }: Scene): Promise<Visit> {
    const { bindings } = driver.run;
    bindings.unique = this.#tokenIn(use) ?? bindings.unique;
    const site = JSON.stringify(use.call);
    const count = this.examiner.visits.filter(({ call }) => JSON.stringify(call) === site).length;
    const visit: Visit = { ...use, place: `${site} ${count}`, bindings: { ...bindings } };
    this.examiner.visits.push(visit);
    if (use.chain.length > 0) await this.#brief.ledger.file(visit, this.sources);
    return visit;
  }

  /** The value of the spec's `unique` in this run, where this use shows it. */
  #tokenIn({ call, value, chain }: Use): string | undefined {
    const calls = [
      { site: call, values: [value] },
      ...chain.map((link) => ({
        site: link.site,
        values: [...link.args, ...Object.values(optionsOf(link))].map(plainValue),
      })),
    ];
    return calls.flatMap(({ site, values }) => variablesIn(this.sources.callAt(site), values, 'unique'))[0];
  }

  async #insert(scene: Scene, visit: Visit): Promise<void> {
    const { inserted = [] } = this.#brief.directions.get(visit.place) ?? {};
    if (inserted.length === 0) return;
    const { driver, tab } = scene;
    const { autoAnswer } = driver.tabs;
    await scene.waitFor(() => false, 0);
    await scene.look();
    for (const { action, checks } of inserted) {
      if (action) await driver.act({ ...action, tab: tab.index });
      for (const check of checks) await replayCheck(driver, { ...check, tab: tab.index });
    }
    driver.tabs.autoAnswer = autoAnswer;
    visit.inserted = inserted;
  }
}

/** Our client hears of a new context or page a moment after the spec's, at the latest. */
async function soon<T>(find: () => T | undefined): Promise<T | undefined> {
  for (let tries = 0; tries < 100 && !find(); tries++) await delay(10);
  return find();
}
