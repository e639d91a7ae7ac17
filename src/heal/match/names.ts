import {
  COMPOUNDS,
  CONTENT_NOUNS,
  COUNTERPARTS,
  FILLERS,
  GENERIC_NOUNS,
  GRAVE_KINDS,
  LIGHT_VERBS,
  NEGATIONS,
  OPPOSITES,
  PANELS,
  QUALIFIERS,
  SAME_WORDS,
  STOCK_DEEDS,
  SYNONYMS,
  WIDGET_WORDS,
} from './vocabulary.ts';

/** How a new name stands to an old one, closest first. */
export type Likeness = 'same' | 'equivalent' | 'reworded' | 'synonym' | 'related' | 'unrelated' | 'opposed';

const segmenter = new Intl.Segmenter('en', { granularity: 'word' });

export function plainWords(text: string): string[] {
  const spaced = text
    .replace(/(?<=\p{Ll})(?=\p{Lu})/gu, ' ')
    .normalize('NFD')
    .replace(/(?<=\p{Script=Latin})\p{M}+|['’]/gu, '')
    .normalize()
    .replace(/&/g, ' and ')
    .replace(/[^\p{L}\p{M}\p{N}]+/gu, ' ')
    .toLowerCase();
  // Only scripts without spaces need the segmenter, which is slow.
  if (/^[a-z\d ]*$/.test(spaced)) return spaced.split(' ').filter(Boolean);
  return [...segmenter.segment(spaced)].flatMap(({ segment, isWordLike }) => (isWordLike ? segment : []));
}

function singular(word: string): string {
  return word.length > 3 ? word.replace(/ies$/, 'y').replace(/(?<![siu])s$/, '') : word;
}

/** Writes each word as the old name had it, where it is another form of that word: recently, for recent. */
function inOldForms(now: Set<string>, was: Set<string>): Set<string> {
  const isFormOf = (word: string, stem: string) =>
    stem.length >= 4 && word.startsWith(stem) && /^(ly|e?d|ing)$/.test(word.slice(stem.length));
  return new Set([...now].map((word) => [...was].find((old) => isFormOf(word, old) || isFormOf(old, word)) ?? word));
}

/** The words that carry a name's meaning, each in one spelling. */
export function meaningOf(text: string): Set<string> {
  const joined = COMPOUNDS.reduce((rest, [search, word]) => rest.replace(search, word), plainWords(text).join(' '));
  const words = joined
    .split(' ')
    .filter(Boolean)
    .map((word) => SAME_WORDS.get(singular(word)) ?? singular(word));
  const telling = words.filter((word) => !FILLERS.has(word));
  return new Set(telling.length > 0 ? telling : words);
}

export const lacking = (these: Set<string>, those: Set<string>) => [...these].filter((word) => !those.has(word));

export const isTelling = (word: string) => !WIDGET_WORDS.has(word) && !GENERIC_NOUNS.has(word);

export function isWithin(these: Set<string>, those: Set<string>): boolean {
  return these.size > 0 && lacking(these, those).length === 0;
}

const through = (table: Map<string, string>, words: Set<string>) =>
  new Set([...words].map((word) => table.get(word) ?? word));

export function graveKinds(words: Set<string>): Set<string> {
  // After another word, a report is a thing and not a deed.
  const deeds = [...words].filter((word, index) => word !== 'report' || index === 0);
  return new Set(deeds.flatMap((word) => GRAVE_KINDS.get(word) ?? []));
}

export function compareNames(oldName: string, newName: string): Likeness {
  const [was, written] = [meaningOf(oldName), meaningOf(newName)];
  if (was.size === 0 || written.size === 0) {
    // A name may be all signs, as + and − are.
    if (oldName === newName) return oldName ? 'same' : 'unrelated';
    return was.size + written.size === 0 && oldName && newName ? 'opposed' : 'unrelated';
  }
  if (plainWords(oldName).join('') === plainWords(newName).join('')) return 'same';
  if (isWithin(was, written) && isWithin(written, was)) return 'equivalent';
  const now = inOldForms(written, was);
  const [dropped, added] = [lacking(was, now), lacking(now, was)];
  if (opposes(was, now, dropped, added)) return 'opposed';
  const [loosely, newly] = [through(SYNONYMS, was), through(SYNONYMS, now)];
  if (![...dropped, ...added].some((word) => QUALIFIERS.has(word))) {
    if (dropped.length === 0 || added.length === 0) return 'reworded';
    if (isWithin(loosely, newly) || isWithin(newly, loosely)) return 'synonym';
  }
  return lacking(loosely, newly).length < loosely.size ? 'related' : 'unrelated';
}

export function isCounterpart(oldName: string, newName: string): boolean {
  return lacking(meaningOf(newName), meaningOf(oldName)).some((word) => COUNTERPARTS.has(word));
}

/** Small words count for nothing in a name, and yet Apply for credit is not Apply, nor is Default value Field value. */
export function isRepurposed(oldName: string, newName: string): boolean {
  const [before, after] = [plainWords(oldName), plainWords(newName)];
  const was = meaningOf(oldName);
  if (isCounterpart(oldName, newName)) return true;
  const saysMore = (words: string[]) => lacking(meaningOf(words.join(' ')), was).length > 0;
  if (after.includes('for') && !before.includes('for')) return saysMore(after.slice(after.indexOf('for') + 1));
  const isReplaced = before.length > 1 && !after.includes(before[0] as string) && saysMore(after);
  return isReplaced && isWithin(was, GENERIC_NOUNS);
}

/** Edit this post, and Edit this article: the new word stands for whatever the control is on. A project is no such word. */
export function isOfThisThing(oldName: string, newName: string): boolean {
  const [before, after] = [oldName, newName].map((name) => plainWords(name).slice(0, -1).join(' '));
  return before === after && !!before?.endsWith(' this') && CONTENT_NOUNS.has(plainWords(newName).at(-1) ?? '');
}

/** What the one name says and the other does not, not even in a synonym. */
export function differences(oldName: string, newName: string): { dropped: string[]; added: string[] } {
  const [was, is] = [through(SYNONYMS, meaningOf(oldName)), through(SYNONYMS, meaningOf(newName))];
  return { dropped: lacking(was, is), added: lacking(is, was) };
}

/** A pencil or a bin is on so many controls that the name has to keep both its deed and its object. */
export function outgrowsStockIcon(oldName: string, newName: string): boolean {
  const { dropped, added } = differences(oldName, newName);
  const isStock = [...through(SYNONYMS, meaningOf(oldName))].some((word) => STOCK_DEEDS.has(word));
  const news = added.filter((word) => isTelling(word) && !LIGHT_VERBS.has(word));
  return isStock && news.length > (dropped.some(isTelling) ? 0 : 1);
}

/** Export report, and Email report. */
export function isOtherDeedOnSameThing(oldName: string, newName: string): boolean {
  const [[deed = '', ...thing], [newDeed = '', ...newThing]] = [[...meaningOf(oldName)], [...meaningOf(newName)]];
  const isSameDeed = SYNONYMS.get(deed) === SYNONYMS.get(newDeed) || LIGHT_VERBS.has(newDeed);
  return SYNONYMS.has(deed) && !isSameDeed && thing.length > 0 && thing.join() === newThing.join();
}

/** The new name only adds where it is, as Remove from cart does on the cart's page. A place is named by its last word. */
export function addsOnlyPlace(oldName: string, newName: string, places: (string | undefined)[]): boolean {
  const [, deed = '', place = ''] = /^(.+) (?:from|in|on|to) (.+)$/.exec(plainWords(newName).join(' ')) ?? [];
  const said = meaningOf(place);
  const isSaid = (words: Set<string>) => isWithin(said, words) && said.has([...words].findLast(isTelling) ?? '');
  return /^(same|equivalent)$/.test(compareNames(oldName, deed)) && places.some((text = '') => isSaid(meaningOf(text)));
}

function opposes(was: Set<string>, now: Set<string>, dropped: string[], added: string[]): boolean {
  const hasNumber = (words: string[]) => words.some((word) => /^\d+$/.test(word));
  if (hasNumber(dropped) && hasNumber(added)) return true;
  if ([...dropped, ...added].some((word) => NEGATIONS.has(word))) return true;
  const undoes = (a: string, b: string) => a.length > 2 && ['un', 'de', 'dis', 'non'].some((start) => b === start + a);
  const areOpposites = (a: string, b: string) =>
    undoes(a, b) || undoes(b, a) || OPPOSITES.some((pair) => pair.includes(a) && pair.includes(b));
  if (dropped.some((a) => added.some((b) => areOpposites(a, b)))) return true;

  const [oldKinds, newKinds] = [graveKinds(was), graveKinds(now)];
  // To discard is to delete a thing, or to cancel an edit.
  if (now.has('discard') && was.has('cancel') && now.size === was.size) return false;
  const isOfPanel = [...now].some((word) => PANELS.has(word));
  if (isOfPanel && dropped.some((word) => /^(hide|collapse)$/.test(word)) && now.has('close') && newKinds.size === 1)
    return false;
  if (lacking(newKinds, oldKinds).length > 0) return true;
  if (newKinds.size > 0 && added.some((word) => /^(all|every)/.test(word))) return true;
  return lacking(oldKinds, newKinds).length > 0 && (added.length === 0 || added.some((word) => SYNONYMS.has(word)));
}
