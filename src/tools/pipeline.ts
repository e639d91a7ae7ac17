import { BrowserHost } from '../browser/host.ts';
import { whileBusy } from '../browser/hud.ts';
import { Session } from '../browser/session.ts';
import { HoverError } from '../project/errors.ts';
import { openProject, type Project } from '../project/project.ts';
import { maskSecrets, readSecrets } from '../project/secrets.ts';
import { dispatch } from './dispatch.ts';
import type { Extensions, Scope } from './extensions.ts';
import type { ToolResult } from './reply.ts';
import { failure, maskDeep } from './result.ts';
import { BUILT_IN, type Catalog, NotOffered } from './served.ts';
import type { Call } from './tool.ts';

const MAX_SESSIONS = 32;

interface Seat {
  session: Session;
  /** Ends when the session's last call has. */
  turn: Promise<unknown>;
}

/**
 * Every call passes through here: validate, wait for the session, plugin hooks, override, handler, mask, budget.
 * It holds all state, so any number of short-lived MCP servers can stand in front of one pipeline.
 */
export class Pipeline {
  readonly host = new BrowserHost();
  /** Set by a service: where the app is that its widget is on. */
  appOrigin?: string;
  readonly #folder: string;
  readonly #exact: boolean;
  readonly #extensions?: Extensions;
  readonly #seats = new Map<string, Seat>();
  #lastCatalog = BUILT_IN;
  #pause: Promise<unknown> = Promise.resolve();

  constructor(folder: string, { exact = false, extensions }: { exact?: boolean; extensions?: Extensions } = {}) {
    this.#folder = folder;
    this.#exact = exact;
    this.#extensions = extensions;
    extensions?.attach(this);
  }

  /** The session of calls that name none. */
  get session(): Session {
    return this.#seat('').session;
  }

  /** Opened anew each time, so that an edit to the config counts at once. */
  async project(): Promise<Project> {
    return { ...(await openProject(this.#folder, { exact: this.#exact })), appOrigin: this.appOrigin };
  }

  /** Does work that is no tool call on the default session, after the calls before it and before those after. */
  inTurn<T>(work: (call: Pick<Call, 'project' | 'host' | 'session'>) => Promise<T>): Promise<T> {
    const seat = this.#seat('');
    const done = seat.turn.then(async () => {
      const project = await this.project();
      seat.session.serve(project, undefined);
      return work({ project, host: this.host, session: seat.session });
    });
    seat.turn = done.catch(() => {});
    return done;
  }

  /** Does work between calls: it waits for those under way, and every session waits for it. */
  betweenCalls<T>(work: (sessions: Session[]) => Promise<T>): Promise<T> {
    const seats = [...this.#seats.values()];
    const done = Promise.all([this.#pause, ...seats.map(({ turn }) => turn)]).then(() =>
      work(seats.map(({ session }) => session)),
    );
    this.#pause = done.catch(() => {});
    for (const seat of seats) seat.turn = this.#pause;
    return done;
  }

  /** What is on offer now. A broken config leaves the list as it was, and each call then reports the fault. */
  async catalog(): Promise<Catalog> {
    if (!this.#extensions) return BUILT_IN;
    try {
      const project = await openProject(this.#folder, { exact: this.#exact, onlyPlugins: true });
      this.#lastCatalog = await this.#extensions.catalog(project, BUILT_IN);
    } catch (error) {
      if (!(error instanceof HoverError)) throw error;
    }
    return this.#lastCatalog;
  }

  /** Tells of each change to the catalog, until the returned function is called. */
  onChange(listener: () => void): () => void {
    return this.#extensions?.onChange(listener) ?? (() => {});
  }

  /** Gives every failure as a result, except that of a tool which is not on offer. */
  async call(
    name: string,
    args: unknown,
    { signal, progress = () => {} }: Partial<Pick<Call, 'signal' | 'progress'>> = {},
  ): Promise<ToolResult> {
    let mask = (text: string) => text;
    try {
      const project = await this.project();
      const secrets = readSecrets(project);
      mask = (text) => maskSecrets(text, secrets);
      const extensions = this.#extensions;
      const catalog = (await extensions?.catalog(project, BUILT_IN, name)) ?? BUILT_IN;
      const tool = catalog.tools.find((candidate) => candidate.name === name);
      if (!tool)
        throw new NotOffered(
          name,
          catalog.tools.map((offered) => offered.name),
          catalog,
        );
      const input = await tool.validate(args);
      const hasTurn = tool.usesBrowser;
      const seat = this.#seat(hasTurn && typeof input.session === 'string' ? input.session : '');
      const { session } = seat;
      mask = (text) => maskSecrets(session.mask(text), secrets);
      const { host } = this;
      const scope: Scope = {
        project,
        host,
        session,
        signal,
        progress,
        catalog,
        extensions,
        hasTurn,
        startedBy: [],
        mask,
      };
      if (!hasTurn) return await dispatch(tool, input, scope);
      const work = seat.turn.then(() => {
        signal?.throwIfAborted();
        session.serve(project, signal);
        return whileBusy(session, name, () => dispatch(tool, input, scope));
      });
      seat.turn = work.catch(() => {});
      return await work;
    } catch (error) {
      if (error instanceof NotOffered) throw error;
      return failure(error, mask);
    }
  }

  /** For what leaves by another way than a tool's result. */
  async masked<T>(value: T): Promise<T> {
    const secrets = readSecrets(await openProject(this.#folder, { exact: this.#exact, onlyPlugins: true }));
    return maskDeep(value, (text) => maskSecrets(text, secrets));
  }

  /** Plugins go first, so that they can still use the page as they unload. */
  async close(): Promise<void> {
    await this.#extensions?.close();
    await this.host.close();
  }

  #seat(name: string): Seat {
    const known = this.#seats.get(name);
    if (known) return known;
    if (this.#seats.size >= MAX_SESSIONS)
      throw new HoverError(`There are ${MAX_SESSIONS} sessions already. Use one of their names again.`);
    const seat = { session: new Session(this.host), turn: this.#pause };
    this.#seats.set(name, seat);
    return seat;
  }
}
