export * from './sdk/index.ts';
export { type HoverOptions, hover } from './vite/plugin.ts';
