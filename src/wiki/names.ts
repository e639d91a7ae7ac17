/** The hyphen and every dash that editors put in its place, for use in a character class. */
export const DASHES = '\\-\u2010-\u2015\u2212\u2e3a\ufe58\ufe63\uff0d';

const ANY_DASH = new RegExp(`[${DASHES}]+`, 'g');

export function oneLine(text: string): string {
  // biome-ignore lint/suspicious/noControlCharactersInRegex: they would break a line or drive a terminal.
  return text.replace(/[\s\x00-\x1f\x7f-\x9f]+/g, ' ').trim();
}

/** Equal for two spellings of a name that differ in case, spacing, Unicode form, quotes, dashes or a last full stop. */
export function keyOf(name: string): string {
  if (/^\w+(?: \w+)*$/.test(name)) return name.toLowerCase();
  return oneLine(name.normalize('NFKC').replace(/[\u00ad\u200b\u200e\u200f\u2060`*]/g, ''))
    .toLowerCase()
    .replace(/[‘’“”"]/g, "'")
    .replace(ANY_DASH, '-')
    .replace(/ ?[.。]$/, '');
}

export function counted(count: number, one: string, many = `${one}s`): string {
  return `${count} ${count === 1 ? one : many}`;
}
