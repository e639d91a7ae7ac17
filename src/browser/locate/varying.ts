import { type Phrase, pattern, replaceIn } from '../../flow/phrase.ts';
import { escapeRegExp, GLYPHS, hasLetters } from '../../flow/text.ts';

const MONTH = '(?:Jan|Feb|Mar|Apr|May|Jun|Jul|Aug|Sep|Oct|Nov|Dec)[a-z]{0,6}\\.?';
const DAY = '\\d{1,2}(?:st|nd|rd|th)?';
const WEEKDAY = '(?:(?:Mon|Tue|Wed|Thu|Fri|Sat|Sun)[a-z]{0,6},? )?';
const UNIT = '(?:s|m|h|d|secs?|mins?|hrs?|(?:second|minute|hour|day|week|month|year)s?)';
const ID_WORD =
  '(?:order|invoice|ticket|booking|reference|ref|id|no\\.|number|receipt|confirmation|transaction|case|request|job)';

export const MONEY = /[$€£¥₹]\s?\d[\d,.]*\d|[$€£¥₹]\s?\d|\d[\d,.]*\s?(?:[€£₽]|USD|EUR|GBP|kr\b|zł)/gu;

/** Things that differ from one day or run to the next, even where two runs in a row agree. */
const VARYING: { kind: 'moment' | 'id'; search: RegExp; source: string | ((match: string) => string) }[] = [
  { kind: 'id', search: /\b[\da-f]{8}(?:-[\da-f]{4}){3}-[\da-f]{12}\b/gi, source: '[\\w-]+' },
  { kind: 'moment', search: /\b\d{4}-\d\d-\d\dT[\d:.]+(?:Z|[+-][\d:]+)?/g, source: '\\S+' },
  {
    kind: 'moment',
    search: /\b(?:\d{4}([-/.])\d\d?\1\d\d?|\d\d?([-/])\d\d?\2\d{2,4}|\d\d?\.\d\d?\.\d{4})\b/g,
    source: '[\\d./-]+',
  },
  { kind: 'moment', search: /\d{4}年\d\d?月\d\d?日/g, source: '\\d+年\\d+月\\d+日' },
  {
    kind: 'moment',
    search: new RegExp(`\\b${WEEKDAY}(?:${DAY} (?:of )?${MONTH}|${MONTH} ${DAY})(?:,? \\d{4})?\\b`, 'g'),
    source: '.+',
  },
  {
    kind: 'moment',
    search: new RegExp(`\\b${DAY}\\.? (?:de )?\\p{L}{3,10}\\.? (?:de )?20\\d\\d\\b`, 'gu'),
    source: '.+',
  },
  {
    kind: 'moment',
    search: /\b\d\d?:\d\d(?::\d\d(?:\.\d+)?)?(?:\s?[ap]\.?m\b\.?)?/gi,
    source: (match) => (/m/i.test(match) ? '[\\d:]+\\s?\\S+' : '[\\d:.]+'),
  },
  {
    kind: 'moment',
    search: new RegExp(`\\b(?:just now|(?:about |less than )?(?:\\d+|an?|a few) ?${UNIT} ago|moments ago)\\b`, 'gi'),
    source: '.+',
  },
  { kind: 'moment', search: /\b\d+(?:\.\d+)? ?ms\b|\b\d+\.\d+ ?(?:s|seconds)\b/g, source: '[\\d.]+ ?\\w+' },
  { kind: 'id', search: /\b(?=[a-z]*\d+[a-z]+\d)[a-z\d]{7,}\b|\b\d{10,}\b/gi, source: '\\w+' },
  {
    kind: 'id',
    search: /(?<=#)\d+\b|(?<=\b[A-Z]{2,5}-)\d{3,}(?:-\d+)*\b/g,
    source: (match) => (match.includes('-') ? '[\\d-]+' : '\\d+'),
  },
  {
    kind: 'id',
    search: new RegExp(`(?<=\\b${ID_WORD}(?: is)?:? [A-Z]{0,4}-?)\\d+\\b(?![.,]\\d)`, 'gi'),
    source: '\\d+',
  },
];

/** Turns times, dates and ids into patterns, except those that `isKnown` vouches for. */
export function withVaryingParts(phrase: Phrase, isKnown: (text: string) => boolean): Phrase {
  return VARYING.reduce(
    (result, { search, source }) =>
      replaceIn(result, search, (match) =>
        isKnown(match) ? undefined : [pattern(typeof source === 'string' ? source : source(match))],
      ),
    phrase,
  );
}

export function tellsTime(text: string): boolean {
  return VARYING.some(({ kind, search }) => kind === 'moment' && text.search(search) >= 0);
}

/** Lets any icon, or none, stand where a glyph is: the next release of the font numbers them anew. */
export function withoutGlyphs(phrase: Phrase): Phrase {
  const latin = phrase.every((piece) => typeof piece !== 'string' || !/[^\P{L}\p{Script=Latin}]/u.test(piece));
  return replaceIn(phrase, new RegExp(`(?: ?${GLYPHS.source})+ ?`, 'gu'), () => [pattern(latin ? '\\W*' : '\\W{0,3}')]);
}

/** Lets the counts and prices in a control's name change. `badges` are numbers that stand in an element of their own. */
export function withoutCounters(phrase: Phrase, badges: string[]): Phrase {
  if (!phrase.some((piece) => typeof piece === 'string' && hasLetters(piece))) return phrase;
  let result = replaceIn(phrase, / ?\(\d[^()]*\)| ?\[\d+\]/g, (match) => {
    const anyCount = escapeRegExp(match)
      .replace(/\d(?:[\d,]|\\[.+])*/g, '\\d\\S*')
      .replace(/(?:(?<=[a-z])s|(?<=item))(?=\\\)$)/, 's?');
    return [pattern(`(${anyCount})?`)];
  });
  result = replaceIn(result, MONEY, (match) => [pattern(escapeRegExp(match).replace(/\d(?:[\d,]|\\\.)*/, '[\\d,.]+'))]);
  for (const badge of badges)
    result = replaceIn(result, new RegExp(` ?(?<!\\d)${escapeRegExp(badge)}(?!\\d) ?`, 'g'), () => [
      pattern('[\\d+ ]*'),
    ]);
  return replaceIn(
    result,
    /(?<=^| )\d+ (?:(?:new|unread|more|open|selected) )?(?:[a-z]{2,}s|item|new|unread|more|left|selected)\b/g,
    (match) => [pattern(match.replace(/^\d+/, '\\d+').replace(/(?<=item)$|s$/, 's?'))],
  );
}
