import type { EventEmitter } from 'node:events';
import type { CDPSession, Page } from 'playwright-core';
import { playwrightReason } from '../browser/errors.ts';
import { withoutHud } from '../browser/hud.ts';
import type { Session } from '../browser/session.ts';
import { HoverError } from '../project/errors.ts';
import { isRecord } from '../project/files.ts';
import type { Scope } from '../tools/extensions.ts';
import { maskDeep } from '../tools/result.ts';
import type { Args } from '../tools/served.ts';

/** Commands that set how a tab behaves, of which the last one counts. */
const SETTING =
  /\.(enable|disable)$|^Emulation\.|^Network\.(emulate\w+|set(ExtraHTTPHeaders|BlockedURLs|CacheDisabled|UserAgentOverride))$/;
const SCRIPT = 'Page.addScriptToEvaluateOnNewDocument';

/**
 * One plugin's DevTools connection to one session. It follows the live tab: listeners and settings are put on each
 * new one, because a plugin that mocks a request or throttles expects that of the page that the agent opens next.
 */
export class PageLink {
  readonly id: number;
  readonly session: Session;
  /** Of the latest call on this session. */
  scope: Scope;
  readonly #emit: (name: string, params: unknown) => void;
  readonly #listeners = new Map<string, (params: unknown) => void>();
  readonly #settings = new Map<string, { method: string; params: Args; once?: boolean }>();
  #attached?: { page: Page; devtools: Promise<CDPSession> };

  constructor(id: number, scope: Scope, emit: (name: string, params: unknown) => void) {
    this.id = id;
    this.session = scope.session;
    this.scope = scope;
    this.#emit = emit;
  }

  async follow(): Promise<void> {
    if (this.#listeners.size + this.#settings.size > 0 && this.session.hasPage) await this.#devtools().catch(() => {});
  }

  async send(method: string, params: Args): Promise<unknown> {
    const devtools = await this.#devtools();
    const send = () => devtools.send(method as 'Page.enable', params);
    const isImage = method === 'Page.captureScreenshot';
    const result = await (isImage ? withoutHud(this.session, send) : send()).catch((error) => {
      throw new HoverError(this.scope.mask(playwrightReason(error)));
    });
    this.#remember(method, params, result);
    return isImage ? result : this.#masked(result);
  }

  async listen(name: string, on: boolean): Promise<void> {
    const attached = this.#attached;
    const old = this.#listeners.get(name);
    const listener = (params: unknown) => this.#emit(name, this.#masked(params));
    if (on) this.#listeners.set(name, listener);
    else this.#listeners.delete(name);
    const devtools = (await attached?.devtools.catch(() => {})) as EventEmitter | undefined;
    if (old) devtools?.off(name, old);
    if (on) devtools?.off(name, listener).on(name, listener);
    await this.follow();
  }

  /** Detaching also lets go of the requests that the plugin has paused. */
  close(): void {
    this.#attached?.devtools.then((devtools) => devtools.detach()).catch(() => {});
    this.#attached = undefined;
  }

  #remember(method: string, params: Args, result: unknown): void {
    const keep = (key: string, once?: boolean) => this.#settings.set(key, { method, params, once });
    if (method === SCRIPT && isRecord(result)) keep(`script ${result.identifier}`);
    else if (method === 'Page.removeScriptToEvaluateOnNewDocument')
      this.#settings.delete(`script ${params.identifier}`);
    else if (SETTING.test(method)) {
      const key = method.replace(/disable$/, 'enable');
      this.#settings.delete(key);
      if (key === method) keep(key);
    }
    // The first browser_navigate starts a clean context, and cookies set before it are meant for that one.
    else if (/^Network\.setCookies?$/.test(method) && !this.session.recording?.steps.length)
      keep(`cookies ${this.#settings.size}`, true);
  }

  #devtools(): Promise<CDPSession> {
    const { page } = this.session.driver.tabs.current;
    if (this.#attached?.page === page) return this.#attached.devtools;
    this.close();
    this.#attached = { page, devtools: this.#attach(page) };
    return this.#attached.devtools;
  }

  async #attach(page: Page): Promise<CDPSession> {
    const devtools = await page.context().newCDPSession(page);
    const emitter = devtools as unknown as EventEmitter;
    for (const [name, listener] of this.#listeners) emitter.on(name, listener);
    // So that a plugin can await a load without having asked for page events.
    await devtools.send('Page.enable');
    for (const [key, { method, params, once }] of this.#settings) {
      if (once) this.#settings.delete(key);
      await devtools.send(method as 'Page.enable', params).catch(() => {});
    }
    return devtools;
  }

  #masked(value: unknown): unknown {
    const { mask } = this.scope;
    const inBase64 = (encoded: unknown) => {
      const text = Buffer.from(String(encoded), 'base64').toString();
      const masked = mask(text);
      return masked === text ? encoded : Buffer.from(masked).toString('base64');
    };
    if (isRecord(value) && value.base64Encoded === true && 'body' in value)
      return { ...value, body: inBase64(value.body) };
    // A request's body is given in base64 as well as in text.
    const entries = isRecord(value) && isRecord(value.request) && value.request.postDataEntries;
    if (Array.isArray(entries)) for (const entry of entries) entry.bytes &&= inBase64(entry.bytes);
    return maskDeep(value, mask);
  }
}
