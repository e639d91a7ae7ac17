import { isUtf8 } from 'node:buffer';
import { readFileSync, statSync } from 'node:fs';
import { HoverError, messageOf } from '../project/errors.ts';

export const MAP_FILE = '.hover/hover-map.md';
export const RESULTS_FILE = '.hover/results.json';

const MAX_MEGABYTES = 8;

/** Something in a wiki file that could not be understood. It is left where it is. */
export interface Unreadable {
  /** Relative to the project's root. */
  file: string;
  /** From 1. Absent when the whole file is meant. */
  row?: number;
  reason: string;
}

/** A wiki file's text with its byte order mark, so that an edit keeps it. Undefined when there is no such file. */
export function readWikiFile(root: string, file: string, maxMegabytes = MAX_MEGABYTES): string | undefined {
  try {
    const stat = statSync(`${root}/${file}`, { throwIfNoEntry: false });
    if (!stat) return undefined;
    if (!stat.isFile()) throw new Error('it is not a file.');
    if (stat.size > maxMegabytes * 2 ** 20) throw new Error(`it is larger than ${maxMegabytes} MB.`);
    const text = readFileSync(`${root}/${file}`, 'utf8');
    // UTF-16 without a byte order mark decodes, with a NUL after each letter.
    if (text.includes('\0') || (text.includes('\ufffd') && !isUtf8(readFileSync(`${root}/${file}`))))
      throw new Error('it is not UTF-8 text. Save it as UTF-8.');
    return text;
  } catch (error) {
    throw new HoverError(`Could not read ${file}: ${messageOf(error)}`, { cause: error });
  }
}

/** A JSON file of the wiki. Comments and trailing commas are fine, and no parser has to be loaded for them. */
export function readWikiJson(root: string, file: string, maxMegabytes?: number): unknown {
  const text = readWikiFile(root, file, maxMegabytes)?.trim();
  if (!text) return undefined;
  try {
    return JSON.parse(text);
  } catch {
    const outsideStrings = (from: string, noise: RegExp) =>
      from.replace(new RegExp(String.raw`("(?:\\.|[^"\\])*"?)|${noise.source}`, 'g'), '$1');
    try {
      return JSON.parse(outsideStrings(outsideStrings(text, /\/\/.*|\/\*[\s\S]*?(?:\*\/|$)/), /,(?=\s*[\]}])/));
    } catch (error) {
      const cause = /^<{7}/m.test(text) ? 'it has a merge conflict' : messageOf(error).replace(/\s+/g, ' ');
      throw new HoverError(`${file} is not valid JSON: ${cause}.`);
    }
  }
}

/** What `read` gives. A file that it cannot read is noted instead, so that one bad file does not hide the rest. */
export function noting<T>(unreadable: Unreadable[], file: string, read: () => T): T | undefined {
  try {
    return read();
  } catch (error) {
    if (!(error instanceof HoverError)) throw error;
    unreadable.push({ file, reason: error.message });
    return undefined;
  }
}

export function describeUnreadable({ file, row, reason }: Unreadable): string {
  return row ? `${file}:${row}: ${reason}` : reason.includes(file) ? reason : `${file}: ${reason}`;
}
