import type { HoverPluginManifest } from '../sdk/mode-plugin.ts';
import type { Offer } from './offer.ts';
import type { ToolPlugin } from './tool-plugin.ts';

/** A plugin, whichever way it was written. It may have a tool side, a mode side, or both. */
export interface PluginRecord {
  name: string;
  version?: string;
  /** Installed plugins run in processes of their own. The project's run in ours. */
  source: 'installed' | 'project';
  tools?: ToolPlugin;
  /** The checked result of `defineHoverPlugin`. */
  manifest?: HoverPluginManifest;
  /** Why an installed plugin is not loaded, and what to do. */
  off?: string;
  /** What it offered before it went off. */
  lastOffer?: Offer;
}
