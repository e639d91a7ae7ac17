import type { Untyped } from '../../sdk/schema.ts';
import type { Listener, PluginSession, PluginTab } from '../../sdk/session.ts';
import { requireCdp } from '../cdp-permissions.ts';
import type { Grants } from '../permissions.ts';
import type { HostApi } from '../protocol.ts';

/** Where a session object keeps the host's number for it. Objects that inherit from a session have it too. */
export const SESSION_ID = Symbol('session');

/** The events that can be awaited by calling them with nothing. Any event takes a listener. */
const EVENT =
  /(Fired|Paused|Received|Sent|Finished|Failed|Called|Thrown|Added|Created|Destroyed|Updated|Navigated|Attached|Detached|Opening|Closed|edLoading|Document)$/;
const COMMAND = /^(get|set|add|remove|stop|clear)[A-Z]/;
const LOADED = /^Page\.(load|domContent)EventFired$/;

export interface Surroundings extends Pick<PluginSession, 'storage' | 'config'> {
  host: HostApi;
  grants: Grants;
  report(error: unknown): void;
}

/** What handlers get in any case, with or without a browser. */
export function withoutBrowser({ storage, config, grants }: Surroundings) {
  const refuse = (name: string) => async () => {
    if (grants.valuesOf('desktop.apps').length === 0 && !grants.has('desktop.apps'))
      throw new Error(grants.denial(`desktop.${name}`, 'desktop.apps'));
    throw new Error(`desktop.${name} is not available: Hoverweave drives browsers only.`);
  };
  return { storage, config, desktop: members({}, refuse) };
}

/** A stand-in for one of the host's sessions. */
export class RemoteSession {
  readonly api: PluginSession;
  readonly #id: number;
  readonly #around: Surroundings;
  readonly #listeners = new Map<string, Map<Listener, { once: boolean }>>();
  /** A navigation here ends after the load, whose event a plugin awaits only then. */
  #hasJustLoaded = false;

  constructor(id: number, around: Surroundings) {
    this.#id = id;
    this.#around = around;
    const chained = (change: (name: string, listener: Listener) => void) => (name: string, listener: Listener) => {
      change(name, listener);
      return this.api;
    };
    const own = {
      ...withoutBrowser(around),
      [SESSION_ID]: id,
      tab: this.#tab(),
      send: (method: string, params?: object) => this.#send(method, params),
      on: chained((name, listener) => this.#on(name, listener)),
      once: chained((name, listener) => this.#on(name, listener, true)),
      off: chained((name, listener) => this.#off(name, listener)),
      removeListener: chained((name, listener) => this.#off(name, listener)),
    };
    this.api = members(own, (domain) => (/^[A-Z]/.test(domain) ? this.#domain(domain) : undefined));
    Object.defineProperty(this.api, 'session', { value: this.api });
  }

  emit(name: string, params: unknown): void {
    for (const [listener, { once }] of [...(this.#listeners.get(name) ?? [])]) {
      if (once) this.#off(name, listener);
      (async () => listener(params))().catch(this.#around.report);
    }
  }

  #domain(domain: string): object {
    const subscribe = (event: string, listener: Listener) => {
      this.#on(`${domain}.${event}`, listener);
      return () => this.#off(`${domain}.${event}`, listener);
    };
    return members({ on: subscribe }, (member) => (given?: object) => {
      if (typeof given === 'function') return subscribe(member, given as Listener);
      const name = `${domain}.${member}`;
      return EVENT.test(member) && !COMMAND.test(member) ? this.#next(name) : this.#send(name, given);
    });
  }

  #tab(): PluginTab {
    return {
      evaluate: async (code, ...args) => {
        const expression = typeof code === 'string' ? code : `(${code})(...${JSON.stringify(args)})`;
        const options = { expression, awaitPromise: true, returnByValue: true };
        const { result, exceptionDetails } = await this.#send('Runtime.evaluate', options);
        if (exceptionDetails) throw new Error(exceptionDetails.exception?.description ?? exceptionDetails.text);
        return result.value;
      },
      navigate: async (url) => void (await this.#send('Page.navigate', { url })),
      act: (...steps) => this.#around.host.act({ session: this.#id, steps: steps.flat().map((step) => ({ ...step })) }),
    };
  }

  async #send(method: string, params?: object): Promise<Untyped> {
    if (!method.endsWith('.enable')) this.#hasJustLoaded = false;
    const result = await this.#around.host.cdp({ session: this.#id, method, params: { ...params } });
    if (method === 'Page.navigate' || method === 'Page.reload') this.#hasJustLoaded = true;
    return result;
  }

  async #next(name: string): Promise<unknown> {
    if (!LOADED.test(name) || !this.#hasJustLoaded) return new Promise((resolve) => this.#on(name, resolve, true));
    if (name === 'Page.loadEventFired') this.#hasJustLoaded = false;
    return { timestamp: performance.now() / 1000 };
  }

  #on(name: string, listener: Listener, once = false): void {
    const { host, grants, report } = this.#around;
    // The host checks too, but its refusal would come too late to be thrown here.
    requireCdp(grants, name);
    const listeners = this.#listeners.get(name) ?? new Map();
    if (listeners.size === 0) host.listen({ session: this.#id, name, on: true }).catch(report);
    this.#listeners.set(name, listeners.set(listener, { once }));
  }

  #off(name: string, listener: Listener): void {
    const listeners = this.#listeners.get(name);
    if (listeners?.delete(listener) && listeners.size === 0)
      this.#around.host.listen({ session: this.#id, name, on: false }).catch(this.#around.report);
  }
}

/** An object that makes up the members that it lacks, except those that `await` and JSON look for. */
function members(own: object, make: (name: string) => unknown): Untyped {
  return new Proxy(own, {
    get: (target, name) =>
      name in target || typeof name === 'symbol' || name === 'then' || name === 'toJSON'
        ? Reflect.get(target, name)
        : make(name),
  });
}
