import type { Untyped } from '../../sdk/schema.ts';
import type { PluginDefinition } from '../../sdk/tool-plugin.ts';
import { HOOK_NAMES } from './registry.ts';

const PARTS = [
  'onLoad',
  'onUnload',
  'tools',
  'overrides',
  'removeTools',
  'prompts',
  'resources',
  'commands',
  'instructions',
];

export function hasToolSide(plugin: Untyped): boolean {
  return PARTS.some((part) => plugin?.[part]) || HOOK_NAMES.some((hook) => plugin?.[hook] ?? plugin?.hooks?.[hook]);
}

/** The plugin that a module exports: as its default, as `plugin`, or by being one. */
export function definitionIn(module: Untyped): PluginDefinition {
  // TypeScript's CommonJS output has its exports one level further in.
  const candidates = [module.default?.default, module.default?.plugin, module.default, module.plugin, module];
  const definition =
    candidates.find(hasToolSide) ?? candidates.find((candidate) => typeof candidate === 'object' && candidate?.name);
  if (definition) return definition;
  throw new Error(
    typeof module.default === 'function'
      ? 'Its entry exports a function. A mode plugin is listed under "plugins" in hover.config instead.'
      : 'Its entry exports no plugin. Write: export default definePlugin({ … }).',
  );
}
