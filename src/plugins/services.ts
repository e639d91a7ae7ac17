import { z } from 'zod';
import { hudOf } from '../browser/hud.ts';
import type { Session } from '../browser/session.ts';
import { HoverError } from '../project/errors.ts';
import { resolveTarget } from '../project/target.ts';
import { dispatch } from '../tools/dispatch.ts';
import type { Proceed, Scope } from '../tools/extensions.ts';
import { textOf } from '../tools/result.ts';
import type { Args } from '../tools/served.ts';
import { requireCdp, requireVerb } from './cdp-permissions.ts';
import { PageLink } from './page-link.ts';
import type { Grants } from './permissions.ts';
import type { GuestApi, HostApi } from './protocol.ts';
import type { Storage } from './storage.ts';

const THOUGHT_LASTS = 4000;
const LONGEST_THOUGHT = 600_000;

const hudText = z.coerce
  .string()
  .nullish()
  .transform((text) => text ?? undefined);
const hudState = z.object({ action: hudText, badge: hudText, badgeColor: hudText, groupState: hudText });

/** A question that a plugin is answering, and what it may have the host do meanwhile. */
export class Errand {
  readonly scope: Scope;
  readonly original?: Proceed;
  #running = 0;
  #queue: Promise<unknown> = Promise.resolve();

  constructor(scope: Scope, original?: Proceed) {
    this.scope = scope;
    this.original = original;
  }

  get isWaitingForUs(): boolean {
    return this.#running > 0;
  }

  /** One thing at a time, as for an agent, whether or not the plugin waits for each. */
  run<T>(work: () => Promise<T>): Promise<T> {
    this.#running++;
    const done = this.#queue.then(work).finally(() => this.#running--);
    this.#queue = done.catch(() => {});
    return done;
  }

  async settled(): Promise<void> {
    await this.#queue;
  }
}

/** Sessions whose page a plugin may have changed since it was last read. */
export const touched = new WeakSet<Session>();

/** The host's side of one running plugin. Every permission that the host can see being used is enforced here. */
export class Services {
  readonly errands = new Map<number, Errand>();
  readonly #grants: Grants;
  readonly #links = new Map<Session, PageLink>();
  readonly #emit: GuestApi['event'];

  constructor(grants: Grants, emit: GuestApi['event']) {
    this.#grants = grants;
    this.#emit = emit;
  }

  /** The number by which the plugin knows a scope's session. */
  introduce(scope: Scope): number {
    const id = this.#links.size + 1;
    const link =
      this.#links.get(scope.session) ??
      new PageLink(id, scope, (name, params) => this.#emit({ session: id, name, params }));
    link.scope = scope;
    this.#links.set(scope.session, link);
    return link.id;
  }

  async follow(session: Session): Promise<void> {
    await this.#links.get(session)?.follow();
  }

  close(): void {
    for (const link of this.#links.values()) {
      link.close();
      if (this.#grants.has('extension.hud')) void hudOf(link.session).setState(this.#grants.plugin, {});
    }
  }

  api(storage: Storage): Omit<HostApi, 'offer' | 'log'> {
    const grants = this.#grants;
    const hud = (what: string, session: number | undefined) => {
      grants.require(what, 'extension.hud');
      return hudOf(this.#link(session).session);
    };
    return {
      storage: (request) => storage.serve(request),
      saveConfig({ values }) {
        grants.require('saveConfig', 'config.write');
        return storage.saveConfig(values);
      },
      thought({ session, text, durationMs }) {
        const lasts = Number(durationMs) > 0 ? Math.min(Number(durationMs), LONGEST_THOUGHT) : THOUGHT_LASTS;
        return hud('showThought', session).think(grants.plugin, String(text), lasts);
      },
      hudState: ({ session, state }) => hud('setHudState', session).setState(grants.plugin, hudState.parse(state)),
      original: ({ ticket, args }) => {
        const errand = this.errands.get(ticket);
        const original = errand?.original;
        if (!original) throw new HoverError('The call that this override belongs to has ended.');
        return errand.run(() => original({ ...args }));
      },
      act: ({ session, steps }) => {
        for (const step of steps) requireVerb(grants, String(step.do));
        return this.#callTool(this.#link(session), 'browser_act', { steps });
      },
      listen: ({ session, name, on }) => {
        requireCdp(grants, name);
        return this.#link(session).listen(name, on);
      },
      cdp: ({ session, method, params = {} }) => {
        requireCdp(grants, method);
        return this.#send(this.#link(session), method, params);
      },
    };
  }

  async #send(link: PageLink, method: string, params: Args): Promise<unknown> {
    const { session } = link;
    // These are steps of the flow, so they meet the filters and are recorded.
    if (method === 'Page.reload')
      return this.#callTool(link, 'browser_act', { steps: [{ do: 'reload' }] }).then(() => ({}));
    if (method === 'Page.navigate' && !/^(about:blank$|data:)/.test(String(params.url))) {
      await this.#callTool(link, 'browser_navigate', { url: params.url });
      const { frameTree } = (await link.send('Page.getFrameTree', {})) as { frameTree: { frame: Args } };
      return { frameId: frameTree.frame.id, loaderId: frameTree.frame.loaderId };
    }

    const errand = this.#errandOn(link);
    if (!errand) return link.send(method, params);
    if (!session.hasPage && !session.recording?.steps.length) await errand.run(() => openBlankPage(errand.scope));
    touched.add(session);
    const sending = link.send(method, params);
    // A script may open a dialog or never end.
    return method.startsWith('Runtime.') && session.hasPage ? session.driver.tabs.attend(sending) : sending;
  }

  #callTool(link: PageLink, name: string, args: Args): Promise<string> {
    const errand = this.#errandOn(link);
    if (!errand) throw new HoverError('A plugin can navigate and act only while it is answering a call.');
    const { scope } = errand;
    const { session } = scope;
    const tool = scope.catalog.tools.find((offered) => offered.name === name);
    if (!tool) throw new HoverError(`${name} has been removed by a plugin.`);
    return errand.run(async () => {
      const { shown } = session;
      const startedBy = [...scope.startedBy, this.#grants.plugin];
      const result = await dispatch(tool, await tool.validate(args), { ...scope, startedBy });
      // The agent has not seen this reply, so its next one still tells what changed.
      session.shown = shown;
      if (result.isError) throw new HoverError(textOf(result));
      return textOf(result);
    });
  }

  #errandOn(link: PageLink): Errand | undefined {
    return [...this.errands.values()].findLast(({ scope }) => scope.hasTurn && scope.session === link.session);
  }

  #link(id: number | undefined): PageLink {
    const link = [...this.#links.values()].find((candidate) => candidate.id === id);
    if (link) return link;
    throw new HoverError('That is not a session. Pass the one that the handler or hook was given.');
  }
}

/** The browser starts only when a plugin really uses it. */
async function openBlankPage({ project, session }: Scope): Promise<void> {
  if (!session.hasPage) await session.begin(project, (await resolveTarget(project)).url);
}
