import { createHash } from 'node:crypto';
import type { FileIds } from '../../project/file-ids.ts';

/** What an app writes while its specs run. */
const DATA = /\.(json|jsonl|log|db|sqlite3?|txt|csv|pid|tsbuildinfo)(-\w+)?$/;

export function fingerprintOf(ids: FileIds): string {
  const variables = Object.entries(process.env).filter(([name]) => name.startsWith('HOVER_'));
  const lines = [...ids, ...variables].map((pair) => pair.join('\0')).sort();
  return createHash('sha256').update(lines.join('\n')).digest('hex');
}

/** The files that a run vouches for. Data that changed meanwhile is the app's doing, and source is somebody's edit. */
export function vouchedFor(before: FileIds, after: FileIds): FileIds {
  const changed = [...before.keys(), ...after.keys()].filter((path) => before.get(path) !== after.get(path));
  return changed.every((path) => DATA.test(path)) ? after : before;
}
