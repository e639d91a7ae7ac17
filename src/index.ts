export { defineConfig, type HoverConfig } from './sdk/config.ts';
