const PIECES = /[A-Z]?[a-z]+|[A-Z]+|\d+|\n\s*|[!-/:-@[-`{-~]+|[^\0-\x7f]/gu;
// Scripts that tokenizers have learnt. Any other character may cost a token for each of its bytes.
const WELL_KNOWN = /[À-ÿΑ-ωЁ-ёא-תء-ي\u0900-\u0e7f\u2010-\u2027\u3000-\u30ff\u4e00-\u9fff\uac00-\ud7a3]/;

/** A high guess at what a text costs a model. A real tokenizer takes longer to load than a page does. */
export function estimateTokens(text: string): number {
  let tokens = 0;
  for (const [piece] of text.matchAll(PIECES)) tokens += costOf(piece);
  return tokens;
}

function costOf(piece: string): number {
  const first = piece.codePointAt(0) ?? 0;
  if (first >= 0x80) return WELL_KNOWN.test(piece) ? (first < 0x800 ? 0.8 : 2) : Buffer.byteLength(piece);
  if (piece.startsWith('\n')) return 2;
  if (/^\d/.test(piece)) return Math.ceil(piece.length / 3) + 0.5;
  const isWord = piece.length <= 14 && /^[A-Z]?[a-z]+$/.test(piece) && !/[^aeiouy]{5}/.test(piece);
  if (!isWord) return Math.ceil(piece.length / 1.7);
  // A long word is one token in English, and several in Finnish or Swahili.
  return piece.length <= 5 ? 1 : piece.length / 3;
}
