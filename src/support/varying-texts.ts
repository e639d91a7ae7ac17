const monthName = '(?:Jan|Feb|Mar|Apr|May|Jun|Jul|Aug|Sep|Oct|Nov|Dec)[a-z]{0,6}\\.?';
const dayOfMonth = '\\d{1,2}(?:st|nd|rd|th)?';
const weekdayName = '(?:(?:Mon|Tue|Wed|Thu|Fri|Sat|Sun)[a-z]{0,6},? )?';
const timeUnit = '(?:s|m|h|d|secs?|mins?|hrs?|(?:second|minute|hour|day|week|month|year)s?)';
const idCaption =
  '(?:order|invoice|ticket|booking|reference|ref|id|no\\.|number|receipt|confirmation|transaction|case|request|job)';

/** Things that differ from one day or run to the next, even where two runs in a row agree. */
export const varyingTexts = {
  uuid: /\b[\da-f]{8}(?:-[\da-f]{4}){3}-[\da-f]{12}\b/gi,
  timestamp: /\b\d{4}-\d\d-\d\dT[\d:.]+(?:Z|[+-][\d:]+)?/g,
  numericDate: /\b(?:\d{4}([-/.])\d\d?\1\d\d?|\d\d?([-/])\d\d?\2\d{2,4}|\d\d?\.\d\d?\.\d{4})\b/g,
  eastAsianDate: /\d{4}年\d\d?月\d\d?日/g,
  englishDate: new RegExp(
    `\\b${weekdayName}(?:${dayOfMonth} (?:of )?${monthName}|${monthName} ${dayOfMonth})(?:,? \\d{4})?\\b`,
    'g',
  ),
  otherDate: new RegExp(`\\b${dayOfMonth}\\.? (?:de )?\\p{L}{3,10}\\.? (?:de )?20\\d\\d\\b`, 'gu'),
  time: /\b\d\d?:\d\d(?::\d\d(?:\.\d+)?)?(?:\s?[ap]\.?m\b\.?)?/gi,
  age: new RegExp(`\\b(?:just now|(?:about |less than )?(?:\\d+|an?|a few) ?${timeUnit} ago|moments ago)\\b`, 'gi'),
  duration: /\b\d+(?:\.\d+)? ?ms\b|\b\d+\.\d+ ?(?:s|seconds)\b/g,
  randomId: /\b(?=[a-z]*\d+[a-z]+\d)[a-z\d]{7,}\b|\b\d{10,}\b/gi,
  serial: /(?<=#)\d+\b|(?<=\b[A-Z]{2,5}-)\d{3,}(?:-\d+)*\b/g,
  captionedId: new RegExp(`(?<=\\b${idCaption}(?: is)?:? [A-Z]{0,4}-?)\\d+\\b(?![.,]\\d)`, 'gi'),
};
