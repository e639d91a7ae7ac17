import { oneLine } from '../wiki/names.ts';

export { counted } from '../wiki/names.ts';

/** Text from a file or a page, kept to one line so that it cannot pass for words of ours. */
export function brief(text: string, most = 160): string {
  const line = oneLine(text);
  return (line.length > most ? `${line.slice(0, most)}…` : line).toWellFormed();
}

/** A bullet for each of the first items, and a count of the rest. */
export function bullets<Item>(items: Item[], most: number, describe: (item: Item) => string, rest = ''): string[] {
  const more = items.length > most ? [`- and ${items.length - most} more${rest}`] : [];
  return [...items.slice(0, most).map((item) => `- ${describe(item)}`), ...more];
}
