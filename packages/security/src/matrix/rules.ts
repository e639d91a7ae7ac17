import type { Call } from '../flows/flow.ts';
import { NOBODY, type Viewer } from '../flows/viewers.ts';
import type { Outcome } from '../protocol.ts';
import { isGrave, isPersonal, type Overlap } from './compare.ts';
import { type Id, nounsOf } from './ids.ts';
import { isCreation, type Listings } from './listings.ts';
import type { People } from './people.ts';
import type { Fact, View } from './view.ts';
import { hasAny, PEOPLE, PRIVATE_THINGS, PUBLIC_THINGS, STAFF_AREAS } from './words.ts';

export interface Ruling {
  outcome: Outcome;
  /** Completes "bob gets alice's data: …". */
  why?: string;
}

export interface Knowledge {
  people: People;
  listings: Listings;
  accounts: Viewer[];
}

const leak = (why: string): Ruling => ({ outcome: 'leak', why });
const review = (why: string): Ruling => ({ outcome: 'review', why });
const SAME: Ruling = { outcome: 'same' };

const fieldNames = (facts: Fact[]) =>
  [...new Set(facts.map(({ key }) => key || 'an email address'))].slice(0, 3).join(', ');

/** Decides whether what someone got from a call was the owner's to keep. The first rule that applies counts. */
export class Rules {
  readonly #known: Knowledge;
  readonly #call: Call;
  readonly #ids: Id[];
  readonly #owner: Viewer;
  readonly #subject: string[];
  readonly #isStaffArea: boolean;

  constructor(known: Knowledge, call: Call, ids: Id[], owner: Viewer) {
    this.#known = known;
    this.#call = call;
    this.#ids = ids;
    this.#owner = owner;
    const nouns = nounsOf(call).filter(
      (words) =>
        !ids.some(
          ({ value }) =>
            words.join() ===
            value
              .toLowerCase()
              .match(/[a-z]+/g)
              ?.join(),
        ),
    );
    this.#subject = [...(nouns.at(-1) ?? []), ...(ids.at(-1)?.nouns ?? [])];
    this.#isStaffArea = hasAny(nouns.flat(), STAFF_AREAS);
  }

  /** Whether the app lists the call's subject for the owner, and not for everyone. */
  get isHeld(): boolean {
    return this.#heldIds.length > 0;
  }

  /** Whether the call asks for the owner by id or by name. */
  get isAboutOwner(): boolean {
    const identity = this.#known.people.identityOf(this.#owner);
    return this.#ids.some(
      ({ value, nouns }) => identity.has(value.toLowerCase()) && (!/^\d+$/.test(value) || hasAny(nouns, PEOPLE)),
    );
  }

  naming(facts: Fact[]): Fact[] {
    return facts.filter((fact) => this.#known.people.names(fact, this.#owner));
  }

  onRead(viewer: Viewer, data: Fact[], overlap: Overlap, isOpen: boolean, isPage: boolean): Ruling | undefined {
    const named = this.naming(overlap.facts);
    if (overlap.extent === 'none' && (named.length === 0 || this.#ids.length > 0)) return undefined;
    const unseen = overlap.facts.filter(
      (fact) => isPersonal(fact) && !this.#known.listings.shows(viewer, fact.value, this.#call),
    );
    const takesPart = data.some((fact) => this.#known.people.involves(fact, viewer));
    // The shell of a single-page app is the same at every address.
    if (isPage && isOpen && named.length === 0 && !this.#isLinked) return SAME;
    if (this.#isStaffArea) return leak('it is a call for staff');
    if (this.#ids.length === 0) return this.#onList(overlap, named, takesPart, isOpen);
    if (takesPart) return { outcome: 'allowed' };
    if (overlap.extent === 'part' && unseen.length === 0) return { outcome: 'other' };
    if (this.isAboutOwner) {
      if (unseen.length > 0) return leak(`it has ${fieldNames(unseen)}`);
      if (this.#isPrivate) return leak('the call names that account');
      return isOpen || this.#isOffered(viewer) ? SAME : review('it may be a profile that is meant to be seen');
    }
    const grave = unseen.filter(isGrave);
    if (grave.length > 0) return leak(`it has ${fieldNames(grave)}`);
    if (this.#isOffered(viewer)) return SAME;
    const isPublished = hasAny(this.#subject, PUBLIC_THINGS) && !this.#isPrivate;
    if (this.isHeld)
      return isOpen && isPublished && unseen.length === 0
        ? review('it is listed for its owner alone, and may be meant to be published')
        : leak('the app lists it for its owner alone');
    if (named.length > 0 && unseen.length > 0) return leak(`it names its owner, and has ${fieldNames(unseen)}`);
    if (isPublished || (isOpen && !this.#isPrivate)) return SAME;
    if (named.length > 0) return leak('it names its owner');
    if (this.#isPrivate) return leak('knowing its id is enough');
    const isInShared = this.#ids.some((id) => this.#offers(viewer, id));
    return isInShared ? review('it lies within something that they share') : leak('knowing its id is enough');
  }

  /** For a change that the app accepted from someone else. */
  onWrite(viewer: Viewer, view: View): Ruling {
    if (this.#isStaffArea) return leak('it is a call for staff');
    if (this.naming(view.facts).length > 0) return leak('the answer names the owner');
    if (this.#ids.length === 0) return { outcome: 'other' };
    const target = this.#ids.findLast(({ place }) => place.in === 'path') ?? (this.#ids[0] as Id);
    const alters = this.#call.method !== 'POST';
    if (this.isAboutOwner && (alters || this.#isPrivate)) return leak('the call names that account');
    if (this.isHeld && !this.#isOffered(viewer)) return leak('the app lists it for its owner alone');
    if (view.facts.some((fact) => this.#known.people.names(fact, viewer))) return { outcome: 'other' };
    if (alters && this.#known.listings.holdings(this.#owner, target, this.#call).some(isCreation))
      return leak('its owner made it');
    return this.#isOffered(viewer) && !alters ? { outcome: 'other' } : review('nothing shows whose data it changed');
  }

  /** A call without ids gives everyone their own data, or the same. Only a name in it makes it someone's. */
  #onList({ facts, extent }: Overlap, named: Fact[], takesPart: boolean, isOpen: boolean): Ruling {
    if (named.length === 0) return extent === 'all' ? SAME : { outcome: 'other' };
    const grave = facts.filter(isGrave);
    if (grave.length > 0) return leak(`it has ${fieldNames(grave)}`);
    if (takesPart && extent !== 'all') return review('it may have been shared with them');
    const hasEmail = named.some(({ value }) => value.includes('@'));
    const isSingle = named.some(({ path }) => path && !path.includes('*'));
    if (this.#isPrivate || (hasEmail && isSingle && hasAny(this.#subject, PEOPLE)))
      return leak('it holds records that name their owner');
    if (isOpen) return hasEmail ? leak("it has the account's email address") : SAME;
    return hasEmail ? review("it has the account's email address, as a list of members might") : SAME;
  }

  get #isPrivate(): boolean {
    return hasAny(this.#subject, PRIVATE_THINGS);
  }

  get #heldIds(): Id[] {
    const others = this.#known.accounts.filter((account) => account !== this.#owner);
    const isLeftOut = (id: Id) => (others.length > 0 ? others : [NOBODY]).some((other) => !this.#offers(other, id));
    return this.#ids.filter(
      (id) => this.#known.listings.holdings(this.#owner, id, this.#call).length > 0 && isLeftOut(id),
    );
  }

  get #isLinked(): boolean {
    return this.#heldIds.some((id) =>
      this.#known.listings.holdings(this.#owner, id, this.#call).some(({ fact }) => !fact),
    );
  }

  #offers(viewer: Viewer, id: Id): boolean {
    return this.#known.listings.offers(viewer, id, this.#call).length > 0;
  }

  #isOffered(viewer: Viewer): boolean {
    return this.#ids.every((id) => this.#offers(viewer, id));
  }
}
