import { DASHES, oneLine } from '../names.ts';

/** What stands after a line's checkbox. */
export interface Item {
  name: string;
  route?: string;
  /** File names, or paths where a name alone would not do. */
  specs: string[];
}

// A short dash separates only between spaces, since names and routes hold hyphens.
const SEPARATOR = new RegExp(`(\\s[${DASHES}]{1,3}(?=\\s|$)|(?<!\\\\)[\u2013-\u2015\u2e3a]+)`);
const ESCAPABLE = `[!-/:-@[-\`{-~；${DASHES}]`;
const SPEC = /^.*?\.(?:spec|test)\.[cm]?[jt]sx?(?![\w/-]|\.\w)/;
const ROUTE = /^(?:#?\/|https?:\/\/)/;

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
  return text.includes('\\') ? text.replace(new RegExp(`\\\\(${ESCAPABLE})`, 'g'), '$1') : text;
}

/** A name, heading or criterion as it reads, without escapes or emphasis around the whole of it. */
export function plain(text: string): string {
  if (/^ ?[ -)+-[\]^a-~]*$/.test(text) && !text.includes('  ')) return text.trim();
  return unescaped(oneLine(text).replace(/^(\*\*|__)((?:(?!\1).)+)\1$/, '$2'));
}

/** Text that reads back as itself wherever the map holds it. Only what would be misread is escaped. */
export function escaped(text: string): string {
  return oneLine(text)
    .replace(new RegExp(`\\\\(?=${ESCAPABLE}|$)`, 'g'), '\\\\')
    .replace(/<(?=!--)/g, '<\\')
    .replace(/^(?=\*\*|__)/, '\\');
}

function printName(name: string): string {
  return escaped(name)
    .replace(/(?<=\.(?:spec|test))\.(?=[cm]?[jt]s)/g, '\\.')
    .replace(new RegExp(`[${DASHES}](?=[${DASHES}\\s\`*]*$)`, 'g'), '\\$&')
    .split(SEPARATOR)
    .map((part, index) => (index > 0 && ROUTE.test(withoutMarkup(part)) ? part.replace('/', '\\/') : part))
    .join('');
}

function printRoute(route: string): string {
  return escaped(route)
    .replace(/[`*[]/g, '\\$&')
    .replace(/(?<=\.(?:spec|test))\./g, '\\.');
}

/** A route as the map can hold it: one word that starts with a slash or a scheme. */
export function asRoute(typed: string): string {
  const route = oneLine(typed).replace(/[ \u2013-\u2015\u2e3a]/g, encodeURIComponent);
  return ROUTE.test(route) ? route : `/${route}`;
}

export function printItem({ name, route, specs }: Item): string {
  return [printName(name), ...(route ? [printRoute(route)] : []), ...specs].join(' — ');
}

export function printCriteria(criteria: string[]): string {
  return `Note: acceptance = ${criteria.map((text) => escaped(text).replace(/[;；]/g, '\\$&')).join('; ')}`;
}

/** Gives an item another route or other specs. Its name, its remarks and its kind of dash stay as they were typed. */
export function rewriteItem(text: string, old: Item, wanted: Item): string {
  const dropped = old.specs.filter((spec) => !wanted.specs.includes(spec));
  const added = wanted.specs.filter((spec) => !old.specs.includes(spec));
  if (wanted.route === old.route && dropped.length + added.length === 0) return text;

  const [name = '', ...rest] = text.split(SEPARATOR);
  let route = wanted.route === old.route ? undefined : wanted.route && printRoute(wanted.route);
  let dash = '—';
  let written = name;
  for (let index = 0; index < rest.length; index += 2) {
    const [separator = '', part = ''] = rest.slice(index, index + 2);
    const content = withoutMarkup(part);
    const specs = specsIn(content);
    if (specs.length > 0 || ROUTE.test(content)) dash = separator.trim();
    const kept = specs.filter((spec) => !dropped.includes(spec));
    if (route && specs.length === 0 && ROUTE.test(content)) {
      written += `${separator} ${route}`;
      route = undefined;
      continue;
    }
    if (route && specs.length > 0 && !old.route) {
      written += `${separator} ${route}`;
      route = undefined;
    }
    if (kept.length < specs.length) written += kept.length > 0 ? `${separator} ${kept.join(', ')}` : '';
    else if (content !== '' || index + 2 < rest.length) written += separator + part;
  }
  return [written.trimEnd(), ...(route ? [route] : []), ...added].join(` ${dash} `);
}
