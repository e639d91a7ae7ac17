import { format } from 'node:util';
import type { Untyped } from '../../sdk/schema.ts';
import type { HostConfig, PluginContext } from '../../sdk/tool-plugin.ts';
import { deepMerge } from '../deep-merge.ts';
import type { Grants } from '../permissions.ts';
import type { HostApi, Setup } from '../protocol.ts';
import { HOOK_NAMES, type Registry } from './registry.ts';
import { SESSION_ID } from './session.ts';
import { createStorage } from './storage.ts';

export function createContext(host: HostApi, registry: Registry, setup: Setup, defaults: unknown): PluginContext {
  const config = deepMerge(defaults ?? {}, setup.config);
  const logAs =
    (level: string) =>
    (...parts: unknown[]) =>
      host.log({ text: level + format(...parts) });
  return {
    name: setup.name,
    config,
    async saveConfig(values) {
      await host.saveConfig({ values });
      Object.assign(config, values);
    },
    storage: createStorage(host, setup.dataFolder),
    logger: {
      debug: logAs('debug: '),
      info: logAs(''),
      log: logAs(''),
      warn: logAs('warning: '),
      error: logAs('error: '),
    },
    mcp: {
      registerTool: (tool: Untyped) => registry.addTool(tool),
      overrideTool: (name, override) => registry.addOverride(name, override),
      removeTool: (name) => registry.removeTool(name),
      registerPrompt: (prompt) => registry.addPrompt(prompt),
      registerResource: (resource) => registry.addResource(resource),
    },
    hooks: hookRegistrars(registry),
    extension: {
      async showThought(about: Untyped, text, options) {
        const session = about?.[SESSION_ID];
        if (session) await host.thought({ session, text: String(text), durationMs: options?.durationMs });
      },
      async setHudState(about: Untyped, state) {
        const session = about?.[SESSION_ID];
        if (session)
          await host.hudState({ session, state: typeof state === 'string' ? { action: state } : { ...state } });
      },
    },
  };
}

/** Assigning a hook registers it too, since a filter that silently did nothing would be the worst outcome. */
function hookRegistrars(registry: Registry): PluginContext['hooks'] {
  const hooks: Untyped = {};
  for (const name of HOOK_NAMES) {
    const register = (hook: unknown) => registry.addHook(name, hook);
    Object.defineProperty(hooks, name, { enumerable: true, get: () => register, set: register });
  }
  return hooks;
}

export function hostConfigOf({ hostConfig }: Setup, grants: Grants): HostConfig {
  const config = { ...hostConfig.values };
  for (const key of hostConfig.withheld)
    Object.defineProperty(config, key, { get: () => grants.require(`Reading the setting ${key}`, 'config.read') });
  return config;
}
