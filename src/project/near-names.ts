import { distance } from 'fastest-levenshtein';

/** Up to three names that someone who typed `typed` may have meant, best first. */
export function nearNames(typed: string, names: string[]): string[] {
  const wanted = typed.toLowerCase();
  return names
    .map((name) => ({ name, edits: distance(wanted, name.toLowerCase()) }))
    .filter(({ name, edits }) => edits <= Math.max(2, wanted.length / 3) || name.toLowerCase().includes(wanted))
    .sort((a, b) => a.edits - b.edits)
    .slice(0, 3)
    .map(({ name }) => name);
}
