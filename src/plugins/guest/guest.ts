import type { Untyped } from '../../sdk/schema.ts';
import type { HostConfig, Original, PluginContext, PluginDefinition, ToolResult } from '../../sdk/tool-plugin.ts';
import { Grants } from '../permissions.ts';
import { type Channel, connect, type GuestApi, type HostApi, type Setup } from '../protocol.ts';
import { createContext, hostConfigOf } from './context.ts';
import { Registry } from './registry.ts';
import { explain, toContents, toMessages, toResult } from './results.ts';
import { BadArguments } from './schema.ts';
import { RemoteSession, type Surroundings, withoutBrowser } from './session.ts';

/** Runs one plugin for the host at the other end of a channel, whether that is in this process or another. */
export function serveGuest(channel: Channel, importPlugin: (grants: Grants) => Promise<PluginDefinition>) {
  const registry = new Registry();
  const sessions = new Map<number, RemoteSession>();
  let grants: Grants | undefined;
  let around: Surroundings;
  let hostConfig: HostConfig;
  let loaded: { definition: PluginDefinition; ctx: PluginContext } | undefined;
  let announced: Promise<void> = Promise.resolve();

  const describe = (error: unknown) => explain(error, grants);
  const report = (error: unknown) => host.log({ text: `error: ${describe(error)}` });

  function sessionOf(id: number | undefined) {
    if (id === undefined) return undefined;
    if (!sessions.has(id)) sessions.set(id, new RemoteSession(id, around));
    return sessions.get(id)?.api;
  }

  /** A handler of two parameters expects `storage` and `config` on the second, even without a browser. */
  const secondFor = (handler: { length: number }, id: number | undefined): Untyped =>
    sessionOf(id) ?? (handler.length <= 2 ? withoutBrowser(around) : undefined);

  function found<Item>(all: Map<string, Item>, name: string): Item {
    const item = all.get(name);
    if (item) return item;
    throw new Error(`${name} is not registered any more.`);
  }

  async function load(setup: Setup) {
    grants = new Grants(setup.name, setup.grants);
    const definition = await importPlugin(grants);
    const ctx = createContext(host, registry, setup, definition.defaultConfig);
    hostConfig = hostConfigOf(setup, grants);
    around = { host, grants, report, storage: ctx.storage, config: { ...setup.hostConfig.values, ...ctx.config } };
    registry.adopt(definition);
    await definition.onLoad?.(ctx);
    loaded = { definition, ctx };
    registry.onChange = () => {
      announced = announced.then(async () => host.offer(await registry.offer())).catch(report);
    };
    return registry.offer();
  }

  const api: GuestApi = {
    load,
    ping() {},
    async unload() {
      const { definition, ctx } = loaded ?? {};
      loaded = undefined;
      if (ctx) await definition?.onUnload?.(ctx);
    },

    async tool({ name, args, session }) {
      const { tool, schema } = found(registry.tools, name);
      let input: Untyped;
      try {
        input = (await (await schema).parse?.(args)) ?? args;
      } catch (error) {
        if (error instanceof BadArguments) return { ...toResult(error.message), isError: true };
        throw error;
      }
      return toResult(await tool.handler(input, secondFor(tool.handler, session), hostConfig));
    },

    async override({ name, args, session, ticket }) {
      const override = found(registry.overrides, name);
      let last: ToolResult | undefined;
      const original: Original = async (changed = args) => {
        last = (await host.original({ ticket, args: changed })) as ToolResult;
        return last;
      };
      const handler: Untyped = typeof override === 'function' ? override : override.handler.bind(override);
      const rest = typeof override === 'function' || handler.length > 3 ? [hostConfig, original] : [original];
      return toResult((await handler(args, sessionOf(session), ...rest)) ?? last);
    },

    async before({ name, args, session }) {
      const given = JSON.stringify(args);
      for (const hook of [...registry.hooks.onBeforeAction.values()]) {
        const verdict: Untyped = await hook(name, args, sessionOf(session));
        if (verdict?.__blocked) return { blocked: String(verdict.reason ?? 'It gave no reason.') };
        if (typeof verdict === 'object' && !Array.isArray(verdict)) Object.assign(args, verdict);
      }
      return JSON.stringify(args) === given ? {} : { args };
    },

    async after({ name, args, result, session }) {
      const given = JSON.stringify(result);
      let current = result as ToolResult;
      for (const hook of [...registry.hooks.onAfterAction.values()]) {
        const returned = await hook(name, args, current, sessionOf(session));
        if (returned !== undefined) current = toResult(returned);
      }
      return JSON.stringify(current) === given ? {} : { result: current };
    },

    async stepped({ step, url, navigated, session }) {
      const { onPageNavigate, onDOMMutation } = registry.hooks;
      if (navigated && grants?.has('hooks.onPageNavigate'))
        for (const hook of [...onPageNavigate.values()]) await hook(url, sessionOf(session));
      if (grants?.has('hooks.onDOMMutation'))
        for (const hook of [...onDOMMutation.values()]) await hook({ url, step }, sessionOf(session));
    },

    event: ({ session = 0, name, params }) => sessions.get(session)?.emit(name, params),
    prompt: async ({ name, args }) => toMessages(await found(registry.prompts, name).handler(args)),
    command: async ({ name, args }) => toResult((await found(registry.commands, name).handler(args)) ?? ''),
    async resource({ uri }) {
      const resource = found(registry.resources, uri);
      return toContents(await resource.handler(uri), uri, resource.mimeType);
    },
  };

  /** An answer waits for the registrations made on the way, so that the next call finds them. */
  const answering = (serve: (request: Untyped) => unknown) => async (request: unknown) => {
    try {
      const answer = await serve(request);
      await announced;
      return answer;
    } catch (error) {
      throw new Error(describe(error));
    }
  };
  const served = Object.fromEntries(Object.entries(api).map(([name, serve]) => [name, answering(serve)]));
  const host: HostApi = connect<HostApi, object>(served, channel);
  return { describe, report, unload: api.unload };
}
