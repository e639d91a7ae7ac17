import { type Phrase, pattern, replaceIn } from '../../flow/phrase.ts';
import { escapeRegExp, GLYPHS, hasLetters } from '../../flow/text.ts';
import { varyingTexts as texts } from '../../support/varying-texts.ts';

export const MONEY = /[$€£¥₹]\s?\d[\d,.]*\d|[$€£¥₹]\s?\d|\d[\d,.]*\s?(?:[€£₽]|USD|EUR|GBP|kr\b|zł)/gu;

/** The pattern that stands for each kind of varying text. */
const VARYING: { kind: 'moment' | 'id'; search: RegExp; source: string | ((match: string) => string) }[] = [
  { kind: 'id', search: texts.uuid, source: '[\\w-]+' },
  { kind: 'moment', search: texts.timestamp, source: '\\S+' },
  { kind: 'moment', search: texts.numericDate, source: '[\\d./-]+' },
  { kind: 'moment', search: texts.eastAsianDate, source: '\\d+年\\d+月\\d+日' },
  { kind: 'moment', search: texts.englishDate, source: '.+' },
  { kind: 'moment', search: texts.otherDate, source: '.+' },
  { kind: 'moment', search: texts.time, source: (match) => (/m/i.test(match) ? '[\\d:]+\\s?\\S+' : '[\\d:.]+') },
  { kind: 'moment', search: texts.age, source: '.+' },
  { kind: 'moment', search: texts.duration, source: '[\\d.]+ ?\\w+' },
  { kind: 'id', search: texts.randomId, source: '\\w+' },
  { kind: 'id', search: texts.serial, source: (match) => (match.includes('-') ? '[\\d-]+' : '\\d+') },
  { kind: 'id', search: texts.captionedId, source: '\\d+' },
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
