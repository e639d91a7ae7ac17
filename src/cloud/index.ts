// The public `hoverweave/cloud`: what a client and a team server agree on.
export { HoverError, messageOf } from '../project/errors.ts';
export { runProgram } from '../project/program.ts';
export { type Push, type Report, readPush, readReport } from './schema.ts';
export { serverUrl, withIssuer } from './token.ts';
export * from './wire.ts';
