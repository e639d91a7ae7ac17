import type { Session } from './sessions.ts';

/** Names are in lower case. The lines of `set-cookie` are joined by line breaks. */
export type HeaderMap = Record<string, string>;

export interface Body {
  text: string;
  /** In bytes, of the whole body. */
  size: number;
  isCut: boolean;
  /** In place of the text, for a body that is not text. */
  digest?: string;
}

export interface Call {
  method: string;
  url: string;
  headers: HeaderMap;
  body: Body;
}

export interface Answer {
  status: number;
  headers: HeaderMap;
  body: Body;
}

/** One exchange, with its credentials. It stays in this process's memory, and leaves it only masked. */
export interface Flow {
  id: string;
  request: Call;
  response?: Answer;
  error?: string | undefined;
  startedAt: number;
  completedAt?: number;
  session?: Session | undefined;
  replay?: { of: string; as: string | undefined };
}

export function headerMap(headers: Record<string, string | string[] | undefined>): HeaderMap {
  const joint = (name: string) => ({ 'set-cookie': '\n', cookie: '; ' })[name] ?? ', ';
  return Object.fromEntries(
    Object.entries(headers)
      .filter(([name]) => !name.startsWith(':'))
      .map(([name, value = '']) => [name.toLowerCase(), [value].flat().join(joint(name.toLowerCase()))]),
  );
}

export function parseJson(text: string): unknown {
  try {
    return /^\s*[[{]/.test(text) ? JSON.parse(text) : undefined;
  } catch {
    return undefined;
  }
}

export function decoded(text: string): string {
  try {
    return decodeURIComponent(text);
  } catch {
    return text;
  }
}

export interface Leaf {
  /** A number is a place in a list. */
  keys: (string | number)[];
  value: string | number | boolean;
}

const MOST_LEAVES = 5000;
const DEEPEST = 30;

export function leavesOf(value: unknown, keys: Leaf['keys'] = [], found: Leaf[] = []): Leaf[] {
  if (value === null || value === undefined || found.length >= MOST_LEAVES || keys.length > DEEPEST) return found;
  if (typeof value !== 'object') found.push({ keys, value: value as Leaf['value'] });
  else
    for (const [key, item] of Array.isArray(value) ? value.entries() : Object.entries(value))
      leavesOf(item, [...keys, key], found);
  return found;
}

export const lastKey = (keys: Leaf['keys']): string => keys.findLast((key) => typeof key === 'string') ?? '';

export const isForm = ({ headers }: Call): boolean => /x-www-form-urlencoded/i.test(headers['content-type'] ?? '');

/** The fields of a JSON body or a form. */
export function fieldsOf(call: Call): Leaf[] {
  const { text } = call.body;
  const json = parseJson(text);
  if (json) return leavesOf(json);
  const pairs = isForm(call)
    ? [...new URLSearchParams(text)]
    : [...text.matchAll(/; name="([^"]{1,200})"\r\n\r\n([^\r]*)/g)].map(([, key = '', value = '']) => [key, value]);
  return pairs.map(([key = '', value = '']) => ({ keys: [key], value }));
}
