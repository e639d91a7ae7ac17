// The public `hoverweave/cloud`: what a client and a team server agree on.
export { HoverError, messageOf } from '../project/errors.ts';
export { type Push, type Report, readPush, readReport } from './schema.ts';
export * from './wire.ts';
