// What the host imports once it has a plugin, so that a server without any never loads it.
export { loadInstalled, readInstalled } from './installed.ts';
export { intercept } from './intercept.ts';
export { merge } from './merge.ts';
