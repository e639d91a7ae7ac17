export const OPEN = '<page-data untrusted>';
export const CLOSE = '</page-data>';

/** A page must not be able to end its own quotation. */
export function quotable(text: string): string {
  return text.replace(/<(?=\s*\/?\s*page-data)/gi, '‹');
}
