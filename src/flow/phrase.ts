import { escapeRegExp, hasLetters, isOrdinaryWord } from './text.ts';

/** A part of a text that is only known when the flow runs. */
export type Hole =
  | { hole: 'unique' }
  | { hole: 'secret'; name: string }
  | { hole: 'pattern'; source: string }
  /** At either end: any text may come before, or after. */
  | { hole: 'rest' };

/** Text with holes. They are kept apart from the text, so that nothing a page says can become one. */
export type Phrase = readonly (string | Hole)[];

/** What fills the holes in one run of a flow. */
export interface Bindings {
  unique: string;
  secrets: ReadonlyMap<string, string>;
}

export const REST: Hole = { hole: 'rest' };

export function pattern(source: string): Hole {
  return { hole: 'pattern', source };
}

export function isPattern(phrase: Phrase): boolean {
  return phrase.some((piece) => typeof piece !== 'string' && (piece.hole === 'pattern' || piece.hole === 'rest'));
}

/** For a phrase that means "any text that includes this": the included part. */
export function includedPart(phrase: Phrase): Phrase | undefined {
  const inner = phrase.slice(1, -1);
  return isRest(phrase[0]) && isRest(phrase.at(-1)) && inner.length > 0 && !isPattern(inner) ? inner : undefined;
}

function isRest(piece?: string | Hole): boolean {
  return typeof piece === 'object' && piece.hole === 'rest';
}

/** Playwright tries a regular expression on text as it stands in the source, line breaks and indentation included. */
export function allowingWhitespace(phrase: Phrase): Phrase {
  if (!isPattern(phrase) || includedPart(phrase)) return phrase;
  const edge = (piece?: string | Hole) => (isRest(piece) ? [] : [pattern('\\s*')]);
  return [...edge(phrase[0]), ...replaceIn(phrase, / /g, () => [pattern('\\s+')]), ...edge(phrase.at(-1))];
}

export function secretsIn(phrase: Phrase): string[] {
  return phrase.flatMap((piece) => (typeof piece !== 'string' && piece.hole === 'secret' ? [piece.name] : []));
}

export function literalText(phrase: Phrase): string {
  return phrase.filter((piece) => typeof piece === 'string').join('');
}

/** Swaps each match in the literal parts for what `replace` gives; `undefined` leaves a match alone. */
export function replaceIn(phrase: Phrase, search: RegExp, replace: (match: string) => Phrase | undefined): Phrase {
  return phrase.flatMap((piece) => {
    if (typeof piece !== 'string') return [piece];
    const pieces: (string | Hole)[] = [];
    let from = 0;
    for (const match of piece.matchAll(search)) {
      const replacement = replace(match[0]);
      if (!replacement) continue;
      pieces.push(piece.slice(from, match.index), ...replacement);
      from = match.index + match[0].length;
    }
    return [...pieces, piece.slice(from)].filter((part) => part !== '');
  });
}

/** Reads the `{{unique}}` and `{{env:NAME}}` of a value that an agent wrote. */
export function parseValue(value: string): Phrase {
  return replaceIn([value], /\{\{\s*(?:unique|env:\s*[^\s{}]+)\s*\}\}/g, (match) => {
    const name = /env:\s*([^\s{}]+)/.exec(match)?.[1];
    return [name ? { hole: 'secret', name } : { hole: 'unique' }];
  });
}

/** Turns a page's text into a phrase that follows the run's token and holds no secret. */
export function phraseOf(text: string, { unique, secrets }: Bindings): Phrase {
  let phrase: Phrase = [text];
  for (const [name, value] of [...secrets].sort(([, a], [, b]) => b.length - a.length)) {
    if (!value || !text.includes(value)) continue;
    const edge = isOrdinaryWord(value) ? '[\\p{L}\\p{N}]' : '[]';
    const search = new RegExp(`(?<!${edge})${escapeRegExp(value)}(?!${edge})`, 'gu');
    phrase = replaceIn(phrase, search, () => [{ hole: 'secret', name }]);
  }
  return text.includes(unique) ? replaceIn(phrase, new RegExp(unique, 'g'), () => [{ hole: 'unique' }]) : phrase;
}

/** The same for a text to look for. "Forgot password?" holds the password "password" by chance, so any word may stand there. */
export function soughtPhrase(text: string, bindings: Bindings): Phrase {
  const phrase = phraseOf(text, bindings);
  if (!hasLetters(literalText(phrase))) return phrase;
  const isChance = (name: string) => !name.endsWith('_USER') && isOrdinaryWord(bindings.secrets.get(name) ?? '');
  return phrase.map((piece) => (secretsIn([piece]).some(isChance) ? pattern('\\S+') : piece));
}

/** The source of the regular expression for a phrase, with `unique` in place of the token. */
export function patternSource(phrase: Phrase, unique: string): string {
  const parts = phrase.map((piece) => {
    if (typeof piece === 'string') return escapeRegExp(piece);
    if (piece.hole === 'pattern') return piece.source;
    return { unique, secret: '.+', rest: '' }[piece.hole];
  });
  return `${isRest(phrase[0]) ? '' : '^'}${parts.join('')}${isRest(phrase.at(-1)) ? '' : '$'}`;
}

export function fill(phrase: Phrase, bindings: Bindings): string {
  return spell(phrase, (hole) => (hole.hole === 'secret' ? (bindings.secrets.get(hole.name) ?? '') : bindings.unique));
}

export function matcherOf(phrase: Phrase, bindings: Bindings): string | RegExp {
  return isPattern(phrase) ? new RegExp(patternSource(phrase, bindings.unique)) : fill(phrase, bindings);
}

/** A phrase for people, with its holes as an agent writes them. */
export function showPhrase(phrase: Phrase): string {
  return spell(phrase, (hole) => {
    if (hole.hole === 'secret') return `{{env:${hole.name}}}`;
    return hole.hole === 'unique' ? '{{unique}}' : '…';
  }).replace(/…+/g, '…');
}

function spell(phrase: Phrase, holeText: (hole: Hole) => string): string {
  return phrase.map((piece) => (typeof piece === 'string' ? piece : holeText(piece))).join('');
}
