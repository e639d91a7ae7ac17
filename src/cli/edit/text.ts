import { existsSync, readFileSync } from 'node:fs';
import { relative } from 'node:path';
import { HoverError, messageOf } from '../../project/errors.ts';

/** A path as the user would type it from where they are. */
export function shown(file: string): string {
  return relative('.', file) || '.';
}

export function runAdvice(folder: string, command: string[]): string {
  return `Run${shown(folder) === '.' ? '' : ` in ${shown(folder)}`}: ${command.join(' ')}`;
}

/** The file's text, byte-order mark included so that writing it back changes nothing else. */
export function readText(file: string): string | undefined {
  if (!existsSync(file)) return undefined;
  try {
    return new TextDecoder('utf-8', { fatal: true, ignoreBOM: true }).decode(readFileSync(file));
  } catch (error) {
    throw new HoverError(`${shown(file)} cannot be read as UTF-8 text (${messageOf(error)}). Fix that and try again.`);
  }
}

/** For parsers that reject a byte-order mark. A space in its place keeps every offset. */
export function parsable(text: string): string {
  return text.replace(/^\uFEFF/, ' ');
}

export function syntaxError(file: string, line: number, reason: string): HoverError {
  return new HoverError(`${shown(file)} cannot be parsed: ${reason} on line ${line}. Fix that and try again.`);
}

export function lineAt(text: string, offset: number): number {
  return text.slice(0, offset).split('\n').length;
}

export function lineEndOf(text: string): string {
  return text.includes('\r\n') ? '\r\n' : '\n';
}

/** Adds a paragraph at the end, after an empty line. */
export function appendLines(text: string, lines: string[]): string {
  const end = lineEndOf(text);
  const gap = text.trim() === '' || /\n\r?\n$/.test(text) ? '' : text.endsWith('\n') ? end : end + end;
  return text + gap + lines.join(end) + end;
}
