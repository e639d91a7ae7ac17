import { withVaryingParts } from '../../browser/locate/varying.ts';
import { type Hole, type Phrase, pattern, replaceIn } from '../../flow/phrase.ts';

type Token = string | Hole;

const TOKENS = /\d+(?:[.,]\d+)+|[\p{L}\p{N}_]+|./gsu;

/**
 * One phrase for a text as two runs showed it, with patterns for what varies.
 * Gives `undefined` when they differ in a word: "placed" and "refused" are not one outcome.
 */
export function generalise(text: Phrase, other: Phrase, isKnown: (text: string) => boolean): Phrase | undefined {
  const afterwards = () => {
    const merged = merge(text, other);
    return merged && withVaryingParts(merged, isKnown);
  };
  return merge(withVaryingParts(text, isKnown), withVaryingParts(other, isKnown)) ?? afterwards();
}

function merge(text: Phrase, other: Phrase): Phrase | undefined {
  const [tokens, others] = [text, other].map(tokensOf) as [Token[], Token[]];
  if (tokens.length !== others.length) return undefined;
  const merged: Token[] = [];
  for (const [index, token] of tokens.entries()) {
    const piece = mergeTokens(token, others[index] as Token);
    if (piece === undefined) return undefined;
    merged.push(typeof piece === 'string' && typeof merged.at(-1) === 'string' ? `${merged.pop()}${piece}` : piece);
  }
  return merged;
}

function tokensOf(phrase: Phrase): Token[] {
  return phrase.flatMap((piece): Token[] => (typeof piece === 'string' ? (piece.match(TOKENS) ?? []) : [piece]));
}

function mergeTokens(token: Token, other: Token): Token | undefined {
  if (JSON.stringify(token) === JSON.stringify(other)) return token;
  if (typeof token !== 'string' || typeof other !== 'string') return undefined;
  const both = (test: RegExp) => test.test(token) && test.test(other);
  if (both(/^\d+$/)) return pattern('\\d+');
  if (both(/^[\d.,]+$/)) return pattern('[\\d.,]+');
  if (both(/^\w+$/) && (/\d/.test(token + other) || both(/^.+[a-z][A-Z].*[A-Z]/))) return pattern('\\w+');
  // A code in capitals has a fixed length and few vowels, which sets it apart from SHIPPED and REFUSED.
  const isCode = both(/^[A-Z]{4,}$/) && token.length === other.length && /[^AEIOUY]{4}/.test(`${token}A${other}`);
  if (isCode) return pattern('\\w+');
  return `${token}s` === other || `${other}s` === token ? pattern(`${token.replace(/s$/, '')}s?`) : undefined;
}

/** In an address, any number or long code that the flow did not type is an id. */
export function withVaryingIds(address: Phrase, isKnown: (text: string) => boolean): Phrase {
  return replaceIn(address, /(?<=[/=])(?:\d+|(?=[\w-]*\d)[\w-]{12,})(?=$|[/?&#])/g, (id) =>
    isKnown(id) ? undefined : [pattern(/^\d+$/.test(id) ? '\\d+' : '[\\w-]+')],
  );
}
