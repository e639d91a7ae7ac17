import { isPattern, type Phrase, patternSource } from '../../flow/phrase.ts';

/** Characters that would be invisible in source, end a line, or turn the text around them backwards. */
const UNPRINTABLE = /[\p{Cc}\p{Cs}\p{Co}\p{Zl}\p{Zp}\u00a0\u200b\u200e\u200f\u202a-\u202e\u2066-\u2069\ufeff]/gu;
const TOKEN = '\0unique\0';

function withEscapes(source: string): string {
  const named: Record<string, string> = { '\n': '\\n', '\r': '\\r', '\t': '\\t' };
  const escaped = (unit: string) => `\\u${unit.charCodeAt(0).toString(16).padStart(4, '0')}`;
  return source.replace(UNPRINTABLE, (character) => named[character] ?? character.split('').map(escaped).join(''));
}

export function printString(text: string): string {
  // Linters take "${" in a plain string for a mistake.
  return `'${withEscapes(text.replace(/['\\]/g, '\\$&')).replaceAll('${', '\\x24{')}'`;
}

export function printKey(key: string): string {
  // Written plainly, that one would set the object's prototype.
  if (key === '__proto__') return `[${printString(key)}]`;
  return /^[a-z_$][\w$]*$/i.test(key) ? key : printString(key);
}

export function printTemplate(parts: (string | { code: string })[]): string {
  const text = (part: string) => withEscapes(part.replace(/[`\\]|\$(?=\{)/g, '\\$&'));
  return `\`${parts.map((part) => (typeof part === 'string' ? text(part) : `\${${part.code}}`)).join('')}\``;
}

/** A phrase as a string, a template or a regular expression. `uses` is told of `unique` and `secret`. */
export function printPhrase(phrase: Phrase, uses: (name: 'unique' | 'secret') => void): string {
  const unique = () => {
    uses('unique');
    return { code: 'unique' };
  };
  if (isPattern(phrase)) {
    const [start = '', ...rest] = patternSource(phrase, TOKEN).split(TOKEN);
    if (rest.length === 0)
      return `/${withEscapes(start).replace(/ {2,}/g, (spaces) => ` {${spaces.length}}`) || '(?:)'}/`;
    return `new RegExp(${printTemplate([start, ...rest.flatMap((part) => [unique(), part])])})`;
  }
  const parts: (string | { code: string })[] = [];
  for (const piece of phrase) {
    if (typeof piece === 'string') parts.push(typeof parts.at(-1) === 'string' ? `${parts.pop()}${piece}` : piece);
    else if (piece.hole !== 'secret') parts.push(unique());
    else {
      uses('secret');
      parts.push({ code: `secret(${printString(piece.name)})` });
    }
  }
  const [only = ''] = parts;
  if (parts.length > 1) return printTemplate(parts);
  return typeof only === 'string' ? printString(only) : only.code;
}

export function printComment(text: string): string {
  const lines = text.trim().split(/[\n\r\u2028\u2029]+/);
  // A comment that starts with such a word is an order to a compiler or a linter.
  return lines
    .map((line) => `// ${withEscapes(line.trim()).replace(/^(?=@|\/|(biome|eslint|prettier)-)/, '· ')}`)
    .join('\n');
}
