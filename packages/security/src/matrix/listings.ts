import { type Call, decoded } from '../flows/flow.ts';
import { effectOf } from '../flows/kinds.ts';
import type { Viewer } from '../flows/viewers.ts';
import { type Id, isDistinctive, isIdKey, nounsIn, nounsOf } from './ids.ts';
import { callKey } from './survey.ts';
import type { Fact, View } from './view.ts';
import { GRAVE_FIELD, PERSONAL_FIELD } from './words.ts';

/** A place where the app showed a viewer a value. */
export interface Mention {
  call: Call;
  viewer: Viewer;
  /** None for a link in a page. */
  fact?: Fact;
}

/** Where the app hands out ids, and to whom. An id that only one account is given belongs to that account. */
export class Listings {
  readonly #byValue = new Map<string, Mention[]>();
  readonly #leaks = new Map<string, Set<Viewer>>();

  add(call: Call, viewer: Viewer, { state, facts, links }: View): void {
    if (state !== 'given') return;
    const note = (value: string, fact?: Fact) => {
      const mentions = this.#byValue.get(value) ?? [];
      this.#byValue.set(value, mentions);
      if (mentions.length < 500) mentions.push({ call, viewer, fact });
    };
    for (const link of links) note(link);
    for (const fact of facts) {
      if (fact.value.startsWith('/')) note(fact.value);
      else if (
        isIdKey(fact.key) ||
        fact.path.endsWith('*') ||
        PERSONAL_FIELD.test(fact.path) ||
        GRAVE_FIELD.test(fact.key)
      )
        note(fact.value, fact);
    }
  }

  /** What a leak shows someone is no permission to see more. */
  discount(call: Call, viewer: Viewer): void {
    this.#leaks.set(callKey(call), (this.#leaks.get(callKey(call)) ?? new Set()).add(viewer));
  }

  isId = (value: string): boolean => this.#byValue.get(value)?.some(({ fact }) => fact && isIdKey(fact.key)) ?? false;

  /** Whether another call shows the viewer this value in the ordinary way. */
  shows(viewer: Viewer, value: string, besides: Call): boolean {
    return this.#mentions(value, viewer, besides).length > 0;
  }

  /** Where the viewer is given an id, other than by asking for it. */
  offers(viewer: Viewer, id: Id, call: Call): Mention[] {
    const { pathname, search } = new URL(call.url);
    const linked = call.method === 'GET' ? this.#mentions(decoded(pathname + search), viewer, call) : [];
    const listed = this.#mentions(id.value, viewer, call).filter(
      (mention) => mention.fact && !asksFor(mention.call, id) && (isDistinctive(id.value) || isOfKind(mention, id)),
    );
    return [...listed, ...linked];
  }

  /** Those of the offers that are about the thing itself: a list of such things, or the answer that made it. */
  holdings(viewer: Viewer, id: Id, call: Call): Mention[] {
    return this.offers(viewer, id, call).filter((mention) => {
      if (!mention.fact) return true;
      const { path, key } = mention.fact;
      const isReference =
        path.includes('*') &&
        nounsIn(key).length > 0 &&
        !nounsIn(key).some((noun) => nounsOf(mention.call).flat().includes(noun));
      const isNested = path.split('.').filter((part) => nounsIn(part).length > 0).length > 1 && /\*\..+\./.test(path);
      return isOfKind(mention, id) && !isReference && !isNested;
    });
  }

  #mentions(value: string, viewer: Viewer, besides: Call): Mention[] {
    return (this.#byValue.get(value) ?? []).filter(
      (each) =>
        each.viewer === viewer &&
        callKey(each.call) !== callKey(besides) &&
        !this.#leaks.get(callKey(each.call))?.has(viewer),
    );
  }
}

export const isCreation = ({ call }: Mention): boolean => effectOf(call) === 'write';

/** Whether a call names the same thing, so that its answer only repeats the id. */
function asksFor(call: Call, { value, nouns }: Id): boolean {
  const parts = `${decoded(call.url.replace(/^\w+:\/\/[^/]+/, ''))} ${call.body.text}`.split(
    /[^\w@.+-]+|\.(?=[a-z]{2,4}\b(?!\.))/,
  );
  return parts.some((part, index) => {
    if (part !== value) return false;
    // In /users/1/orders, the 1 is a user's and says nothing about order 1.
    const before = nounsIn(parts[index - 1] ?? '');
    return isDistinctive(value) || before.length === 0 || before.some((noun) => nouns.includes(noun));
  });
}

/** Small numbers are the ids of many things, so the names around one have to match too. */
function isOfKind({ call, fact }: Mention, { nouns }: Id): boolean {
  const nearest =
    fact?.path
      .split('.')
      .map(nounsIn)
      .findLast((words) => words.length > 0) ??
    nounsOf(call).at(-1) ??
    [];
  const isSelf = nearest.some((noun) => /^(me|session|profile|viewer)$/.test(noun)) && nouns.includes('user');
  return (
    nouns.length === 0 ||
    isSelf ||
    nearest.some((noun) => nouns.some((other) => other.startsWith(noun) || noun.startsWith(other)))
  );
}
