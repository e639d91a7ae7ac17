import { bareToken } from '../flows/credentials.ts';
import { type Call, parseJson } from '../flows/flow.ts';
import { wordsOf } from '../flows/kinds.ts';
import { NOBODY, type Viewer } from '../flows/viewers.ts';
import { idsOf, isIdKey } from './ids.ts';
import type { Survey } from './survey.ts';
import { type Fact, factKey, type View } from './view.ts';
import { hasAny, ID_WORDS, PARTIES, PEOPLE, SELF, WRAPPERS } from './words.ts';

const EMAIL = /[\w.+-]{1,64}@[\w-]{1,63}(?:\.[\w-]{1,63})+/g;
const NAME_KEY =
  /^(_?id|uid|uuid|sub|e-?mail(_?address)?|user(_?(id|name))?|login|handle|(full_?|display_?)?name|(customer|account)_?id)$/i;

export const hasNoIds = (call: Call): boolean => idsOf(call, () => false).length === 0;

/** The values by which the app knows each viewer: user name, email address, id and name. */
export class People {
  readonly #survey: Survey;
  readonly #accounts: Viewer[];
  readonly #home: URL;
  readonly #identities = new Map<Viewer, Set<string>>();

  constructor(survey: Survey, accounts: Viewer[], home: URL) {
    this.#survey = survey;
    this.#accounts = accounts;
    this.#home = home;
  }

  identityOf(viewer: Viewer): Set<string> {
    let identity = this.#identities.get(viewer);
    if (!identity) {
      const rivals = [NOBODY, ...this.#accounts]
        .filter((each) => each !== viewer)
        .map((each) => this.#shownAsSelf(each));
      // A session is one of the accounts, perhaps, so it loses only what several of them have.
      const most = viewer.kind === 'session' ? 1 : 0;
      const isOwn = (value: string) =>
        !rivals[0]?.has(value) && rivals.filter((other) => other.has(value)).length <= most;
      const own = viewer === NOBODY ? [] : [...this.#shownAsSelf(viewer)].filter(isOwn);
      identity = new Set([...own, ...(viewer.login ? [viewer.login] : [])]);
      this.#identities.set(viewer, identity);
    }
    return identity;
  }

  /** Whether a fact says that its record belongs to the viewer. */
  names(fact: Fact, viewer: Viewer): boolean {
    const identity = this.identityOf(viewer);
    if (!fact.key) return emailsIn(fact.value).some((email) => identity.has(email));
    if (!identity.has(fact.value.toLowerCase()) || isAboutParty(fact)) return false;
    if (fact.value.includes('@') || /^user_?name$/i.test(fact.key)) return true;
    const [key = [], parent = []] = fact.path
      .split('.')
      .filter((part) => part !== '*')
      .map(wordsOf)
      .reverse();
    const isLabel = (word: string) => ID_WORDS.has(word) || word === 'name';
    return hasAny(key, PEOPLE)
      ? key.every((word) => PEOPLE.has(word) || isLabel(word))
      : key.every(isLabel) && hasAny(parent, PEOPLE);
  }

  /** Whether a fact gives the viewer a part in its record, as its recipient or as someone it is shared with. */
  involves(fact: Fact, viewer: Viewer): boolean {
    const isName = isIdKey(fact.key) || NAME_KEY.test(fact.key) || hasAny(wordsOf(fact.key), PARTIES);
    return isName && isAboutParty(fact) && this.identityOf(viewer).has(fact.value.toLowerCase());
  }

  /** The account that a session of the browser is signed in as. It is itself if it is none of them, and nobody if a guest. */
  accountOf(session: Viewer): Viewer {
    const byLogin = this.#accounts.find(({ login }) => login && login === session.login);
    if (byLogin) return byLogin;
    const identity = [...this.identityOf(session)];
    const overlap = (account: Viewer) => identity.filter((value) => this.identityOf(account).has(value)).length;
    const [likeliest] = this.#accounts.toSorted((a, b) => overlap(b) - overlap(a));
    if (likeliest && overlap(likeliest) > 0 && overlap(likeliest) * 2 >= identity.length) return likeliest;
    const kinds = (values: Iterable<string>) => [...values].some((value) => value.includes('@'));
    const isToldApart = (account: Viewer) =>
      (session.login && account.login) || (kinds(identity) && kinds(this.identityOf(account)));
    return this.#byLikeness(
      session,
      this.#accounts.filter((account) => !isToldApart(account)),
    );
  }

  /** Where the app never says who is signed in: the account that gets what the session gets. */
  #byLikeness(session: Viewer, accounts: Viewer[]): Viewer {
    const telling = this.#survey
      .viewsOf(session)
      .filter(({ call, view }) => view.state === 'given' && likeness(view, this.#survey.view(call, NOBODY)) < 1);
    if (telling.length === 0) return NOBODY;
    const score = (account: Viewer) => {
      const theirs = telling.map(({ call }) => this.#survey.view(call, account));
      if (theirs.some((view) => view?.state === 'refused')) return 0;
      return telling.reduce((sum, { view }, index) => sum + likeness(view, theirs[index]), 0) / telling.length;
    };
    const [best] = accounts.toSorted((a, b) => score(b) - score(a));
    return best && score(best) > 0.7 ? best : session;
  }

  #shownAsSelf(viewer: Viewer): Set<string> {
    const shown = this.#survey.viewsOf(viewer).flatMap(({ call, view }) => {
      if (view.state !== 'given' || !hasNoIds(call)) return [];
      if (view.isPage) return view.facts.flatMap(({ value }) => emailsIn(value));
      const route = wordsOf(new URL(call.url).pathname.split('/').findLast(Boolean) ?? '');
      const isOfSelf = ({ path, key }: Fact) => {
        const above = path
          .split('.')
          .slice(0, -1)
          .flatMap(wordsOf)
          .filter((word) => !WRAPPERS.has(word));
        const subject = above.length > 0 ? above : [...route, ...wordsOf(key)];
        return (
          !path.includes('*') &&
          NAME_KEY.test(key) &&
          (above.length > 0 ? subject.every((word) => SELF.has(word)) : hasAny(subject, SELF))
        );
      };
      return view.facts.filter(isOfSelf).map(({ value }) => value);
    });
    const claims = Object.values(viewer.proofFor(this.#home)).flatMap((header) => claimsIn(bareToken(header)));
    return new Set([...shown, ...claims].map((value) => value.toLowerCase()));
  }
}

const emailsIn = (text: string) => (text.includes('@') ? (text.toLowerCase().match(EMAIL) ?? []) : []);

function isAboutParty({ path }: Fact): boolean {
  const words = path
    .split('.')
    .filter((part) => part !== '*')
    .slice(-2)
    .flatMap(wordsOf);
  return hasAny(words, PARTIES) && !words.includes('owner') && !/^data\.viewer\./.test(path);
}

function claimsIn(text: string): string[] {
  const payload = /\beyJ[\w-]+\.([\w-]+)\./.exec(text)?.[1] ?? '';
  const claims = Object.entries(parseJson(Buffer.from(payload, 'base64url').toString()) ?? {});
  return claims.filter(([name]) => NAME_KEY.test(name)).map(([, value]) => `${value}`);
}

/** The share of one view's facts that another has. */
function likeness(view: View, other: View | undefined): number {
  if (other?.state !== 'given') return 0;
  if (view.facts.length === 0) return other.facts.length === 0 ? 1 : 0;
  const theirs = new Set(other.facts.map(factKey));
  return view.facts.filter((fact) => theirs.has(factKey(fact))).length / view.facts.length;
}
