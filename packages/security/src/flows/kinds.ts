import { type Call, decoded, fieldsOf, lastKey, parseJson } from './flow.ts';

/** `session` signs in or out. Replaying it would show nothing, and could end the session that is being tried. */
export type Effect = 'read' | 'write' | 'session' | 'none';

const READ_VERB = /^(get|list|search|query|find|fetch|lookup|detail|show|load|retrieve|filter|by)$/;
const WRITE_VERB =
  /^(create|add|update|set|save|edit|delete|remove|destroy|cancel|reset|clear|send|mark|toggle|approve|confirm|unsubscribe|pay|revoke|accept)$/;
const SESSION_CHANGE = /\b((log|sign) ?(in|on|out|off|up)|register|callback|authenticate|refresh token|impersonate)\b/;

/** The singular, lower-case words of a name such as `getOrderItems` or `order_items`. */
export function wordsOf(name: string): string[] {
  return (
    name
      .replace(/([a-z])([A-Z])/g, '$1 $2')
      .toLowerCase()
      .match(/[a-z]+/g) ?? []
  ).map((word) => word.replace(/ies$/, 'y').replace(/(?<=ss|x|ch)es$|(?<![sui])s$/, ''));
}

export const segmentsOf = (url: string): string[] => new URL(url).pathname.split('/').slice(1).map(decoded);

export const looksLikeId = (segment: string): boolean =>
  /[\d@]/.test(segment) && !/^(v\d+(\.\d+)?|oauth2|2fa|i18n|s3)$/i.test(segment);

export interface Operation {
  name: string;
  /** GraphQL's text, without its strings and comments. */
  document?: string;
}

/** What a GraphQL or JSON-RPC call asks for, which its address does not say. */
export function operationsOf({ url, body, headers }: Call): Operation[] {
  const { pathname, searchParams } = new URL(url);
  const raw = headers['content-type']?.startsWith('application/graphql') && { query: body.text };
  const sent = parseJson(body.text) ?? (raw || Object.fromEntries(searchParams));
  return [sent].flat().flatMap((each): Operation[] => {
    const { query, operationName, method, jsonrpc } = (each ?? {}) as Record<string, unknown>;
    if (typeof method === 'string' && (jsonrpc || /rpc/i.test(pathname))) return [{ name: method }];
    const document = typeof query === 'string' ? query.replace(/"(?:[^"\\]|\\.)*"|#.*/g, ' ') : '';
    if (!/^\s*(\{|(query|mutation|subscription|fragment)\b[^{]*\{)/.test(document))
      return typeof operationName === 'string' ? [{ name: operationName }] : [];
    const root = /(?:^\s*|\b(?:query|mutation|subscription)\b[^{]{0,2000})\{\s*(?:\w+\s*:\s*)?(\w+)/.exec(
      document,
    )?.[1];
    return [{ name: root ?? 'query', document }];
  });
}

/** What a call says it does: its operations, or else the last name in its path. */
function namesOf(url: string, operations: Operation[]): string[] {
  if (operations.length > 0) return operations.map(({ name }) => name);
  return [segmentsOf(url).findLast((segment) => segment && !looksLikeId(segment)) ?? ''];
}

export function deletes(call: Call): boolean {
  const words = namesOf(call.url, operationsOf(call)).flatMap(wordsOf);
  return call.method === 'DELETE' || words.some((word) => /^(delete|remove|destroy)$/.test(word));
}

/** In doubt a call is a write, so that it is replayed only on request. */
export function effectOf(call: Call): Effect {
  const { method, url } = call;
  if (!url.startsWith('http') || method === 'OPTIONS' || method === 'HEAD') return 'none';
  const operations = operationsOf(call);
  const isMutation = ({ document = '' }: Operation) => /(^|\})\s*(mutation|subscription)\b/.test(document);
  if (operations.length > 0 && operations.every((each) => each.document && !isMutation(each))) return 'read';
  const names = namesOf(url, operations);
  const words = names.flatMap(wordsOf);
  const hasPassword = fieldsOf(call).some(({ keys }) => /pass(word)?\]?$|pwd/i.test(lastKey(keys)));
  if (hasPassword || SESSION_CHANGE.test(words.join(' '))) return 'session';
  if (method !== 'GET' && /^(session|token|auth|refresh)$/.test(words.join(' '))) return 'session';
  if (operations.some(isMutation)) return 'write';
  if (method === 'GET') {
    const action = wordsOf(new URL(url).searchParams.get('action') ?? '');
    // A link that acts. `/edit` and `/create` show a form.
    const acts = (verb = '') => WRITE_VERB.test(verb) && !/^(edit|create|set)$/.test(verb);
    return acts(words[0]) || acts(words.at(-1)) || acts(action[0]) ? 'write' : 'read';
  }
  const reads = (name: string) => {
    const own = wordsOf(name);
    // `/lists` and `/filters` are things to create, so the verb has to be spelled as one.
    const isVerb = (word: string) =>
      READ_VERB.test(word) && (word === 'detail' || !new RegExp(`${word}(s|es)$`, 'i').test(name));
    const asks =
      isVerb(own[0] ?? '') || (/[.:]/.test(name) && isVerb(wordsOf(name.split(/[.:]/).at(-1) ?? '')[0] ?? ''));
    return asks && !own.some((word) => WRITE_VERB.test(word)) && !/^(list|filter|details?|show|load)$/i.test(name);
  };
  return method === 'POST' && names.every(reads) ? 'read' : 'write';
}

/** The same for calls that differ only in their ids. */
export function routeOf(call: Call): string {
  const path = segmentsOf(call.url).map((segment) => (looksLikeId(segment) ? ':id' : segment));
  return [call.method, `/${path.join('/')}`, ...operationsOf(call).map(({ name }) => name)].join(' ');
}
