import { isSecretKey } from '../flows/credentials.ts';
import { type Id, isDistinctive, nounsIn } from './ids.ts';
import { type Fact, factKey, type View } from './view.ts';
import { GRAVE_FIELD, PEOPLE, PERSONAL_FIELD } from './words.ts';

const ABOUT_THE_ASKER = /(^|\.)(viewer|me|current_?user|requested_?by|role|permissions?)(\.|$)/i;
const MOST_MARKS = 3;

/** How much of the owner's data another answer has. */
export interface Overlap {
  extent: 'all' | 'part' | 'none';
  facts: Fact[];
}

/** What a spec looks for in other accounts' answers. */
export type Marks = { fields: string[] } | { texts: string[] };

const weightOf = (facts: Fact[]) => facts.reduce((sum, { value }) => sum + Math.min(value.length, 20), 0);

export const isGrave = ({ key }: Fact): boolean => GRAVE_FIELD.test(key);
export const isPersonal = (fact: Fact): boolean =>
  isGrave(fact) || PERSONAL_FIELD.test(fact.path) || /\w@\w/.test(fact.value);

/** Tells the facts that change by themselves, from two answers to one viewer. */
export function restlessIn(view: View, again: View): (fact: Fact) => boolean {
  const stable = new Set(again.facts.map(factKey));
  const changed = again.state === 'given' ? view.facts.filter((fact) => !stable.has(factKey(fact))) : [];
  // In a list or a page, only that value is known to change. Elsewhere the field does, for every viewer.
  const placeOf = (fact: Fact) => (fact.path && !fact.path.includes('*') ? fact.path : factKey(fact));
  const places = new Set(changed.map(placeOf));
  return (fact) => places.has(placeOf(fact));
}

/** The owner's facts, without those that change by themselves or only repeat the question. */
export function dataOf(view: View, isRestless: (fact: Fact) => boolean, ids: Id[]): Fact[] {
  const unique = [...new Map(view.facts.map((fact) => [factKey(fact), fact])).values()];
  // Order 1 may well belong to user 1.
  const isSameKind = (key: string, { value, nouns }: Id) =>
    isDistinctive(value) || nounsIn(key).every((noun) => nouns.includes(noun) || !PEOPLE.has(noun));
  const isEcho = ({ value, path, key }: Fact) =>
    !path.includes('*') && ids.some((id) => id.value === value && isSameKind(key, id));
  const isOfAsker = ({ path }: Fact) =>
    ids.length > 0 && ABOUT_THE_ASKER.test(path.replace(/^data\.(viewer|me)\./, ''));
  return unique.filter((fact) => !isRestless(fact) && !isEcho(fact) && !isOfAsker(fact));
}

/** Whatever the status: a redirect or an error can have the data in its body too. */
export function overlapOf(data: Fact[], view: View): Overlap {
  const theirs = new Set(view.facts.map(factKey));
  const paths = new Set(view.facts.map(({ path }) => path));
  const facts = data.filter((fact) => theirs.has(factKey(fact)));
  // Another value in the same place means another record, where a missing place only means fewer fields.
  const contrary = data.filter((fact) => !theirs.has(factKey(fact)) && paths.has(fact.path));
  if (facts.length === 0 || weightOf(contrary) * 4 > weightOf(facts)) return { extent: 'none', facts };
  const isMost = weightOf(facts) * 2 >= weightOf(data);
  // Two words in common with an error are chance.
  if (view.state !== 'given' && !(isMost && weightOf(facts) >= 12)) return { extent: 'none', facts: [] };
  return { extent: isMost ? 'all' : 'part', facts };
}

/** The most telling of some facts, in places where none of the `innocent` answers has the owner's value. */
export function marksOf(facts: Fact[], data: Fact[], innocent: View[]): Marks | undefined {
  const theirs = new Set(innocent.flatMap((view) => view.facts.map(factKey)));
  const placeOf = ({ path, value }: Fact) => path || value;
  const common = new Set(data.filter((fact) => theirs.has(factKey(fact))).map(placeOf));
  const rank = (fact: Fact) =>
    isSecretKey(fact.key)
      ? -1
      : weightOf([fact]) +
        (isPersonal(fact) ? 20 : 0) +
        (fact.path.includes('*') ? 0 : 10) +
        (/\d/.test(fact.value) ? 5 : 0);
  const best = facts
    .filter((fact) => !common.has(placeOf(fact)) && (fact.path || fact.value.length <= 200))
    .sort((a, b) => rank(b) - rank(a));
  const places = [...new Set(best.map(placeOf))].slice(0, MOST_MARKS);
  if (places.length === 0) return undefined;
  return best[0]?.path ? { fields: places } : { texts: places };
}
