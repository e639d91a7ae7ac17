const PIECES = /[A-Z]?[a-z]+|[A-Z]+|\d+|\n\s*|[!-/:-@[-`{-~]+|[^\0-\x7f]/gu;

/** A high guess at what a text costs a model. A real tokenizer takes longer to load than a page does. */
export function estimateTokens(text: string): number {
  let tokens = 0;
  for (const [piece] of text.matchAll(PIECES)) tokens += costOf(piece);
  return tokens;
}

function costOf(piece: string): number {
  const first = piece.codePointAt(0) ?? 0;
  if (first > 0xffff) return 3;
  if (first >= 0x800) return 2;
  if (first >= 0x80) return 0.8;
  if (piece.startsWith('\n')) return 2;
  if (/^\d/.test(piece)) return Math.ceil(piece.length / 3) + 0.5;
  const isWord = piece.length <= 14 && /^[A-Z]?[a-z]+$/.test(piece) && !/[^aeiouy]{5}/.test(piece);
  return Math.ceil(piece.length / (isWord ? 6 : 1.7));
}
