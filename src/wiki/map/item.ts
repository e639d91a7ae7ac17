import { DASHES, oneLine } from '../names.ts';

/** What stands after a line's checkbox. */
export interface Item {
  name: string;
  route?: string;
  /** File names, or paths where a name alone would not do. */
  specs: string[];
}

// A short dash separates only between spaces, since names and routes hold hyphens.
const SEPARATOR = new RegExp(`(\\s[${DASHES}]{1,3}(?=\\s|$)|[\u2013-\u2015\u2e3a]+)`);
const SPEC = /^.*?\.(?:spec|test)\.[cm]?[jt]sx?(?![\w/-]|\.\w)/;
const ROUTE = /^(?:#?\/|https?:\/\/)/;

export const isRoute = (text: string) => ROUTE.test(text);
export const namesSpec = (text: string) => SPEC.test(text);

/** The name runs up to the first part that is a route or a spec. Other parts after that are remarks. */
export function parseItem(text: string): Item {
  const parts = text.split(SEPARATOR);
  const item: Item = { name: '', specs: [] };
  let nameParts = parts.length;
  for (let index = 2; index < parts.length; index += 2) {
    const part = withoutMarkup(parts[index] as string);
    const specs = SPEC.test(part) ? specsIn(part) : [];
    if (specs.length > 0) item.specs.push(...specs);
    else if (ROUTE.test(part)) item.route ??= unescaped(part);
    else if (part !== '') continue;
    if (part !== '' || index === parts.length - 1) nameParts = Math.min(nameParts, index - 1);
  }
  item.name = plain(nameParts === 1 ? (parts[0] as string) : parts.slice(0, nameParts).join(''));
  return item;
}

function specsIn(part: string): string[] {
  return part.split(/[,，、]/).flatMap((piece) => SPEC.exec(withoutMarkup(piece))?.[0].replace(/^\(/, '') ?? []);
}

function withoutMarkup(part: string): string {
  if (!/[`*[]/.test(part)) return part.trim();
  return part
    .replace(/(?<!\\)\[([^[\]]*)\]\([^()]*\)/g, '$1')
    .replace(/(?<!\\)(?:`|\*\*)/g, '')
    .trim();
}

function unescaped(text: string): string {
  return text.replace(/\\([!-/:-@[-`{-~；])/g, '$1');
}

/** A name, heading or criterion as it reads, without escapes or emphasis around the whole of it. */
export function plain(text: string): string {
  if (/^\w+(?: \w+)* ?$/.test(text)) return text.trimEnd();
  return unescaped(oneLine(text).replace(/^(\*\*|__)((?:(?!\1).)+)\1$/, '$2'));
}

/** Text that reads back as itself wherever the map holds it. Only what would be misread is escaped. */
export function escaped(text: string): string {
  return oneLine(text)
    .replace(/\\(?=[!-/:-@[-`{-~；]|$)/g, '\\\\')
    .replace(/<(?=!--)/g, '<\\')
    .replace(/^(?=\*\*|__)/, '\\');
}

export function printName(name: string): string {
  return escaped(name)
    .replace(/(?<=\.(?:spec|test))\.(?=[cm]?[jt]s)/g, '\\.')
    .split(SEPARATOR)
    .map((part, index) => (index > 0 && ROUTE.test(withoutMarkup(part)) ? part.replace('/', '\\/') : part))
    .join('');
}
