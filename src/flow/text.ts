/** Icon fonts draw with private-use characters, which mean nothing as text. */
export const GLYPHS = /\p{Co}/gu;

const UNTIDY = /[^ -~]| {2}/;

/** Whitespace as Playwright compares it. */
export function collapse(text: string): string {
  return text
    .replace(/[\u200b\u00ad]/g, '')
    .replace(/\s+/g, ' ')
    .trim();
}

/** Text as a person reads it. */
export function tidy(text: string): string {
  return UNTIDY.test(text) ? collapse(text.replace(GLYPHS, '')) : text.trim();
}

export function clip(text: string, length: number): string {
  if (text.length <= length) return text;
  return `${text.slice(0, length - 1).replace(/[\ud800-\udbff]$/, '')}…`;
}

export function hasLetters(text: string): boolean {
  return /\p{L}/u.test(text);
}

/** Whether a value is so short or so plain that it turns up in pages by chance, as "admin" or "1234" do. */
export function isOrdinaryWord(value: string): boolean {
  return value.length < 6 || /^[a-z]{1,8}$/i.test(value);
}

export function escapeRegExp(text: string): string {
  return text.replace(/[\\^$.*+?()[\]{}|/]/g, '\\$&');
}

export function counted(count: number, noun: string): string {
  return `${count} ${noun}${count === 1 ? '' : 's'}`;
}
