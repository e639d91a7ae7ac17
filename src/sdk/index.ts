export type { HoverConfig, PluginEntry } from './config.ts';
export { defineConfig } from './config.ts';
export * from './mode-plugin.ts';
export type { ArgsOf, JsonSchema, ToolSchema } from './schema.ts';
export type * from './session.ts';
export * from './tool-plugin.ts';
