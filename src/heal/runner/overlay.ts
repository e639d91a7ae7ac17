// Preloaded into Playwright for a proof, so that patched files run from their own paths before they are written.
import fs from 'node:fs';
import { OVERLAY_VARIABLE } from './protocol.ts';

const read = fs.readFileSync;
const texts = new Map<unknown, string>(JSON.parse(read(process.env[OVERLAY_VARIABLE] as string, 'utf8')));

fs.readFileSync = ((path, options) => {
  const text = texts.get(path);
  if (text === undefined) return read(path, options);
  return (typeof options === 'string' ? options : options?.encoding) ? text : Buffer.from(text);
}) as typeof read;
