import { createHash } from 'node:crypto';

const MAX_BYTES = 80;
const WINDOWS_DEVICE = /^(con|prn|aux|nul|(com|lpt)[0-9¹²³])$/;
/** Punctuation that only separates words. Anything else that a slug drops, such as + or an emoji, carries meaning. */
const SEPARATORS = /[\s\p{Pd}\p{Pi}\p{Pf}_.,:;!?'"()/¿¡、。，：；！？「」（）・]/gu;
const NOT_WORDS = /[^\p{L}\p{N}\p{M}]+/gu;

/**
 * A file name, without extension, that is safe on Linux, macOS and Windows. Names that differ only in case, spacing
 * or ordinary punctuation share a slug, and a slug is its own slug. Where more is lost, a short hash keeps names apart.
 */
export function slugOf(name: string): string {
  const plain = name
    .toLowerCase()
    .replace(/\p{Default_Ignorable_Code_Point}/gu, '')
    .replace(/(?<=\p{L})['’](?=\p{L})/gu, '')
    .normalize('NFC')
    // Case-insensitive file systems take these for the same letters.
    .replace(/[ςſ]/g, (letter) => letter.toUpperCase().toLowerCase())
    .normalize('NFC');
  const spaced = plain.replace(SEPARATORS, ' ').trim().replace(/ +/g, '-');
  const words = trimDashes(spaced.replace(NOT_WORDS, '-'));
  if (words !== '' && words === spaced && Buffer.byteLength(words) <= MAX_BYTES && !WINDOWS_DEVICE.test(words)) {
    return words;
  }
  const hash = createHash('sha256')
    .update(spaced || plain)
    .digest('hex')
    .slice(0, 6);
  const { read } = new TextEncoder().encodeInto(words, new Uint8Array(MAX_BYTES - hash.length - 1));
  return `${trimDashes(words.slice(0, read)) || 'flow'}-${hash}`;
}

function trimDashes(text: string): string {
  return text.replace(/^-|-$/g, '');
}

/** Accounts whose names give the same slug are one account. */
export function signInFunctionName(account: string): string {
  const words = slugOf(account)
    .split('-')
    .map((word, index) => {
      const capitalized = word.replace(/^[a-z]/, (letter) => letter.toUpperCase());
      return index > 0 && capitalized === word ? `_${word}` : capitalized;
    });
  return `signIn${words.join('').replace(/\P{ID_Continue}/gu, (sign) => `_${sign.codePointAt(0)}`)}`;
}
