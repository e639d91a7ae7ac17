import { join } from 'node:path';
import { z } from 'zod';
import type { Session } from '../browser/session.ts';
import { HoverError, messageOf } from '../project/errors.ts';
import { within } from '../support/activity.ts';
import type { Proceed, Scope } from '../tools/extensions.ts';
import type { Args } from '../tools/served.ts';
import { Connection, type Line } from './connection.ts';
import { deepMerge } from './deep-merge.ts';
import { type Home, readSettings } from './home.ts';
import { NOTHING, type Offer, offerSchema, permitted } from './offer.ts';
import type { Grants } from './permissions.ts';
import type { GuestApi, Setup } from './protocol.ts';
import { Errand, Services } from './services.ts';
import { Storage } from './storage.ts';

const LOAD_PATIENCE = 20_000;
const LONGEST_BACKOFF = 60_000;

/** What all of a host's plugins share. */
export interface Surroundings {
  home: Home;
  root: string;
  log(plugin: string, text: string): void;
  onChange(): void;
}

export interface Launch {
  grants: Grants;
  open(): Line | Promise<Line>;
  /** What it offered last time, which spares starting it just to list its tools. */
  knownOffer?: Offer;
  onLoaded?(offer: Offer): Promise<void>;
  /** Values from hover.config, which win over the user's file. */
  config?: Args;
}

export interface Question {
  /** Completes "The plugin … failed in". */
  what: string;
  milliseconds: number;
  scope?: Scope;
  /** Whether the plugin is handed the scope's session. */
  withSession?: boolean;
  original?: Proceed;
}

interface Running {
  connection: Connection;
  services: Services;
}

/** The tool side of a plugin. It starts when it is needed, and again after it has crashed. */
export class ToolPlugin {
  readonly name: string;
  readonly grants: Grants;
  /** What it has registered and is permitted to. */
  offer = NOTHING;
  /** Why it last failed to load. */
  fault?: string;
  readonly #launch: Launch;
  readonly #around: Surroundings;
  readonly #storage: Storage;
  #starting?: Promise<Running>;
  #running?: Running;
  #warm?: Promise<void>;
  #abandonStart?: () => void;
  #failures = 0;
  #retryAt = 0;
  #isStopped = false;
  #tickets = 0;

  constructor(launch: Launch, around: Surroundings) {
    this.name = launch.grants.plugin;
    this.grants = launch.grants;
    this.#launch = launch;
    this.#around = around;
    this.#storage = new Storage(around.home.dataFolder(this.name));
    this.#take(launch.knownOffer ?? NOTHING);
  }

  /** Whether its permissions let it have a say in calls to other tools than its own. */
  get mayInterfere(): boolean {
    return this.grants.list.some((grant) => /^(\*|hooks\.|tools\.(override|remove))/.test(grant));
  }

  /** Starts it once, so that its offer is no longer a remembered one. A failure is logged. */
  warmUp(): Promise<void> {
    this.#warm ??= this.start().catch(() => {});
    return this.#warm;
  }

  async start(): Promise<void> {
    await this.#ensureRunning();
  }

  /** Fails with an error that names the plugin. */
  async ask<T>(
    { what, milliseconds, scope, withSession, original }: Question,
    question: (guest: GuestApi, about: { session?: number; ticket: number }) => Promise<T>,
  ): Promise<T> {
    const ticket = ++this.#tickets;
    const errand = scope && new Errand(scope, original);
    let running: Running | undefined;
    try {
      running = (!this.#isStopped && this.#running) || (await this.#ensureRunning());
      const { connection, services } = running;
      if (errand) services.errands.set(ticket, errand);
      const session = scope && withSession ? services.introduce(scope) : undefined;
      const patience = { milliseconds, signal: scope?.signal, isPaused: () => !!errand?.isWaitingForUs };
      return await connection.ask(question(connection.guest, { session, ticket }), patience);
    } catch (error) {
      if (scope?.signal?.aborted) throw error;
      throw new HoverError(`The plugin ${this.name} failed in ${what}: ${messageOf(error)}`, { cause: error });
    } finally {
      running?.services.errands.delete(ticket);
      // The session's turn must not end while a step that the plugin started is under way.
      await errand?.settled();
    }
  }

  follow(session: Session): Promise<void> | undefined {
    return this.#running?.services.follow(session);
  }

  async stop(): Promise<void> {
    this.#isStopped = true;
    // One that is loading gets a moment to finish, so that its onUnload runs too.
    const starting = this.#starting?.catch(() => undefined);
    if (starting && !(await within(500, starting))) this.#abandonStart?.();
    await (await starting)?.connection.close().catch((error) => this.#log(`onUnload failed: ${messageOf(error)}`));
    await this.#storage.settled();
  }

  #ensureRunning(): Promise<Running> {
    if (this.#isStopped) return Promise.reject(new HoverError('It has been unloaded.'));
    if (!this.#starting && performance.now() < this.#retryAt) return Promise.reject(new HoverError(this.fault));
    this.#starting ??= this.#load().catch((error) => {
      this.#starting = undefined;
      this.fault = `It could not be loaded. ${messageOf(error)}`;
      // What it would have registered is unknown, so one that may filter is taken to, and blocks.
      if (this.grants.has('hooks.onBeforeAction'))
        this.offer = { ...this.offer, hooks: [...new Set([...this.offer.hooks, 'onBeforeAction' as const])] };
      const pause = Math.min((2 ** this.#failures++ - 1) * 1000, LONGEST_BACKOFF);
      if (!this.#isStopped) this.#log(this.fault);
      this.#retryAt = performance.now() + pause;
      throw new HoverError(this.fault, { cause: error });
    });
    return this.#starting;
  }

  async #load(): Promise<Running> {
    const setup = await this.#setup();
    const line = await this.#launch.open();
    this.#abandonStart = () => line.end('It was unloaded.');
    if (this.#isStopped) this.#abandonStart();
    // Asked rather than told, so that a plugin which spins while it holds the page's requests is noticed.
    const services = new Services(this.grants, (event) =>
      connection.ask(connection.guest.event(event), { milliseconds: LOAD_PATIENCE }).catch(() => {}),
    );
    const connection: Connection = new Connection(line, {
      ...services.api(this.#storage),
      log: ({ text }) => this.#log(String(text)),
      offer: (offer) => this.#take(checked(offer)),
    });
    try {
      const offer = checked(await connection.ask(connection.guest.load(setup), { milliseconds: LOAD_PATIENCE }));
      this.#take(offer);
      await this.#launch.onLoaded?.(offer);
    } catch (error) {
      line.end('It could not be loaded.');
      await line.ended;
      throw error;
    }
    this.#abandonStart = undefined;
    this.#running = { connection, services };
    this.#failures = 0;
    this.fault = undefined;
    void line.ended.then((reason) => {
      services.close();
      this.#running = this.#starting = undefined;
      if (!this.#isStopped) this.#log(`${reason} It starts again when it is next needed.`);
    });
    return this.#running;
  }

  async #setup(): Promise<Setup> {
    const { home, root } = this.#around;
    const [own, ofUser, ofProject] = await Promise.all(
      [home.configFile(this.name), join(home.folder, 'config.json'), join(root, '.weavetab', 'config.json')].map(
        readSettings,
      ),
    );
    const values = deepMerge(ofUser, ofProject);
    return {
      name: this.name,
      grants: this.grants.list,
      dataFolder: home.dataFolder(this.name),
      config: deepMerge(own, this.#launch.config),
      hostConfig: this.grants.has('config.read')
        ? { values, withheld: [] }
        : { values: {}, withheld: Object.keys(values) },
    };
  }

  #take(given: Offer): void {
    const offer = permitted(given, this.grants);
    if (JSON.stringify(offer) === JSON.stringify(this.offer)) return;
    for (const { why } of offer.skipped) if (!this.offer.skipped.some((old) => old.why === why)) this.#log(why);
    this.offer = offer;
    this.#around.onChange();
  }

  #log(text: string): void {
    this.#around.log(this.name, text);
  }
}

function checked(offer: unknown): Offer {
  const parsed = offerSchema.safeParse(offer);
  if (parsed.success) return parsed.data;
  throw new HoverError(`What it registers is not valid: ${z.prettifyError(parsed.error)}`);
}
