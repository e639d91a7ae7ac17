import { existsSync, readFileSync } from 'node:fs';

/** The text of a `.env` file without its BOM, or '' when there is none. */
export function readEnvText(file: string): string {
  const bytes = existsSync(file) ? readFileSync(file) : undefined;
  try {
    return new TextDecoder('utf-8', { fatal: true }).decode(bytes);
  } catch {
    throw new Error(`${file} is not UTF-8 text. Save it again as UTF-8.`);
  }
}

/**
 * Reads NAME=value lines. Single quotes and backticks are literal, double quotes take JSON's escapes, and a comment
 * needs a space before its #. (util.parseEnv cuts `a#b` short, and cannot hold all three quotes in one value.)
 */
export function parseEnvText(text: string): Map<string, string> {
  const entry =
    /^[^\S\n]*(?:export[^\S\n]+)?([\w.-]+)[^\S\n]*=(?:[^\S\n]*('[^']*'|`[^`]*`|"(?:\\[\s\S]|[^"\\])*")[^\S\n]*(?:#.*)?$|(.*))/gm;
  const values = new Map<string, string>();
  for (const [, name = '', quoted, bare = ''] of text.replace(/\r\n?/g, '\n').matchAll(entry)) {
    const value = quoted?.slice(1, -1) ?? bare.replace(/\s#.*/, '').trim();
    const unescaped = () => value.replace(/\\(?:["\\bfnrt]|u[\da-fA-F]{4})/g, (code) => JSON.parse(`"${code}"`));
    values.set(name, quoted?.startsWith('"') ? unescaped() : value);
  }
  return values;
}
