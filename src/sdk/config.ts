import type { HoverPluginManifest } from './mode-plugin.ts';
import type { Untyped } from './schema.ts';
import type { PluginDefinition } from './tool-plugin.ts';

type Plugin = PluginDefinition<Untyped> | HoverPluginManifest | ((options?: Untyped) => HoverPluginManifest);

/** A plugin of either shape, alone or with values for its config. A false or missing entry is skipped. */
export type PluginEntry = Plugin | { plugin: Plugin; config?: Record<string, unknown> } | false | null | undefined;

/** The settings of `hover.config.ts` or `hover.config.mjs`. */
export interface HoverConfig {
  /** Puts the app's data back before every replay: a shell command, or a URL or path that gets a POST. */
  reset?: string;
  /** Origins besides the app's own into which secrets may be typed, such as a sign-in provider. */
  origins?: string[];
  /** `false` turns the browser's own sandbox off, for machines that cannot run it. It is always off as root. */
  sandbox?: boolean;
  /** The project's own plugins. They run in Hoverweave's process, with every permission. */
  plugins?: PluginEntry[];
}

export function defineConfig(config: HoverConfig): HoverConfig {
  return config;
}
