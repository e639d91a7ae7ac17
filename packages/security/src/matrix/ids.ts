import { isSecretKey } from '../flows/credentials.ts';
import { type Call, fieldsOf, type Leaf, lastKey, leavesOf, parseJson } from '../flows/flow.ts';
import { looksLikeId, operationsOf, segmentsOf, wordsOf } from '../flows/kinds.ts';
import { ID_WORDS, PEOPLE, WRAPPERS } from './words.ts';

/** A value by which a call picks its subject. */
export interface Id {
  value: string;
  /** What it is the id of, as far as the call says. */
  nouns: string[];
  place: { in: 'path'; index: number } | { in: 'query'; name: string } | { in: 'body'; keys: Leaf['keys'] };
}

const NOT_AN_ID =
  /^(page|per_?page|limit|offset|cursor|after|before|first|last|sort|q|query|search|_.*|operationName|method|jsonrpc|sha256Hash|version)$|(page|phone|zip|postal|country|currency|lang|language|sort|request|idempotency|trace)_?(number|no|code|key|id)$/i;

export const nounsIn = (name: string): string[] =>
  wordsOf(name).filter((word) => !ID_WORDS.has(word) && !WRAPPERS.has(word));

export const isIdKey = (key: string): boolean =>
  ID_WORDS.has(wordsOf(key).at(-1) ?? '') || /^(user_?name|login)$/i.test(key);

/** Too particular to be the id of two different things. */
export const isDistinctive = (value: string): boolean =>
  value.length >= 6 && /\d/.test(value) && !/^\d{4}-\d\d/.test(value);

/** The words of a call's address and operation, the last of which names its subject. */
export function nounsOf(call: Call): string[][] {
  const names = [
    ...segmentsOf(call.url).filter((each) => !looksLikeId(each)),
    ...operationsOf(call).map(({ name }) => name),
  ];
  return names.map(nounsIn).filter((words) => words.length > 0);
}

/** `isKnown` says whether the app has used a value as an id, which is how a slug is told from a fixed part of a path. */
export function idsOf(call: Call, isKnown: (value: string) => boolean): Id[] {
  const segments = segmentsOf(call.url);
  const subject = nounsOf(call).at(-1) ?? [];
  const ids = segments.flatMap((segment, index): Id[] => {
    const value = segment.replace(/\.[a-z]{2,4}$/i, (ending) => (segment.includes('@') ? ending : ''));
    if (!looksLikeId(segment) && !(index > 0 && isKnown(value))) return [];
    const before = segments.slice(0, index).findLast((each) => !looksLikeId(each)) ?? '';
    return [{ value, nouns: nounsIn(before), place: { in: 'path', index } }];
  });
  const consider = (key: string, sent: Leaf['value'], place: Id['place']) => {
    const value = `${sent}`;
    if (
      !value ||
      typeof sent === 'boolean' ||
      value.length > 200 ||
      (NOT_AN_ID.test(key) && key !== '_id') ||
      isSecretKey(key)
    )
      return;
    const nouns = nounsIn(key);
    const namesSubject =
      nouns.length === 1 && (PEOPLE.has(nouns[0] ?? '') || nouns[0] === 'email' || subject.includes(nouns[0] ?? ''));
    if (isIdKey(key) || namesSubject || (isKnown(value) && (isDistinctive(value) || nouns.length === 0)))
      ids.push({ value, nouns: nouns.length > 0 ? nouns : subject, place });
  };
  const considerText = (key: string, text: Leaf['value'], place: Id['place']) => {
    const json = parseJson(`${text}`);
    if (json) for (const leaf of leavesOf(json)) consider(lastKey(leaf.keys), leaf.value, place);
    else if (key === 'query' && `${text}`.includes('{'))
      for (const [, name = '', quoted, bare] of `${text}`.matchAll(/\b(\w{1,60})\s*:\s*(?:"([^"]+)"|(\d+))/g))
        consider(name, quoted ?? bare ?? '', place);
    else consider(key, text, place);
  };
  for (const [name, value] of new URL(call.url).searchParams) considerText(name, value, { in: 'query', name });
  const isRpc = operationsOf(call).some(({ document }) => !document);
  for (const { keys, value } of fieldsOf(call)) {
    // JSON-RPC numbers its calls with an `id` of its own.
    if (!(isRpc && keys.filter((key) => typeof key === 'string').join() === 'id'))
      considerText(lastKey(keys), value, { in: 'body', keys });
  }
  return ids;
}
