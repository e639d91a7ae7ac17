import type { Outcome } from '../../browser/driver.ts';
import { type Exchange, isWrite, relativeTo } from '../../browser/journal.ts';
import type { Setting } from '../../browser/locate/keys.ts';
import { withoutGlyphs } from '../../browser/locate/varying.ts';
import type { RecordedAction } from '../../browser/recording.ts';
import { settingAfter } from '../../browser/session.ts';
import { matchedText } from '../../browser/tree/node-text.ts';
import { PageTree } from '../../browser/tree/page-tree.ts';
import type { Run } from '../../browser/tree/query.ts';
import { newTexts } from '../../browser/view/changes.ts';
import { loadsPage } from '../../flow/action.ts';
import { phrasesIn } from '../../flow/locator.ts';
import type { PageNode } from '../../flow/page-node.ts';
import { literalText, type Phrase, REST, secretsIn, soughtPhrase } from '../../flow/phrase.ts';
import { collapse } from '../../flow/text.ts';
import { isLocal } from '../../project/target.ts';
import { generalise, withVaryingIds } from './generalise.ts';

/** The actions of one run of a flow so far. The last is the step in question. */
export interface History {
  actions: RecordedAction[];
  run: Run;
}

const LONGEST_ASSERTED = 200;
const MAX_COMPARED = 400;

function pageOf({ url }: PageTree): string {
  return url.replace(/\?[^#]*|#(?![/!]).*/g, '');
}

/** What one run saw of one step. */
export class Evidence {
  readonly step: RecordedAction;
  readonly outcome: Outcome;
  readonly run: Run;
  /** What the step started from, in the tab that it ended in. Empty where it loaded the page itself. */
  readonly before: PageTree;
  readonly after: PageTree;
  readonly #actions: RecordedAction[];
  #newTexts?: PageNode[];

  constructor({ actions, run }: History) {
    this.#actions = actions;
    this.step = actions.at(-1) as RecordedAction;
    this.outcome = this.step.outcome;
    this.run = run;
    this.after = this.outcome.after;
    const inThatTab = actions.findLast(({ action }) => action.tab === this.outcome.tab && action.do !== 'tab');
    this.before = loadsPage(this.step.action) ? PageTree.EMPTY : (inThatTab?.outcome.before ?? PageTree.EMPTY);
  }

  get newTexts(): PageNode[] {
    this.#newTexts ??= newTexts(this.before, this.after);
    return this.#newTexts;
  }

  get navigated(): boolean {
    return this.before.root.id !== this.after.root.id || pageOf(this.before) !== pageOf(this.after);
  }

  /** How many more controls are expanded than before. Negative where the step closed some. */
  get popupsOpened(): number {
    const open = ({ nodes }: PageTree) => nodes.filter(({ states }) => states?.['aria-expanded'] === 'true').length;
    return open(this.after) - open(this.before);
  }

  /** The elements that the steps just before this one acted on. */
  get recentTargets(): PageNode[] {
    return this.#actions.slice(-4, -1).flatMap(({ targets }) => this.before.get(targets.on) ?? []);
  }

  /** For a step that came back to a page: the action that had left it. */
  get departure(): RecordedAction | undefined {
    if (!this.navigated) return undefined;
    const left = this.#actions
      .slice(0, -1)
      .findLast(({ action, outcome }) => action.tab === this.outcome.tab && outcome.before.url === this.after.url);
    return left && pageOf(left.outcome.after) !== pageOf(this.after) ? left : undefined;
  }

  /** The requests that the step itself made to the app. */
  get requests(): Exchange[] {
    const { requests, backgroundUrls } = this.outcome;
    const site = (url: string) => URL.parse(url)?.hostname.split('.').slice(-2).join('.');
    return requests.filter(
      ({ url }) => !backgroundUrls.has(url) && (isLocal(url) || site(url) === site(this.run.baseURL)),
    );
  }

  get writes(): Exchange[] {
    return this.requests.filter(isWrite);
  }

  setting(tree: PageTree): Setting {
    return settingAfter(this.#actions, { tree, run: this.run });
  }

  /** What the flow has typed, and the names and keys that it has picked things by. */
  get saidTexts(): { typed: string[]; picked: string[] } {
    const locators = this.#actions.flatMap(({ action }) => [action.on ?? [], action.to ?? []]);
    const addresses = this.#actions.flatMap(({ action }) => (action.do === 'goto' ? [action.value ?? []] : []));
    const picked = [...locators.flatMap(phrasesIn), ...addresses].map(literalText).map(collapse);
    return { typed: this.setting(this.after).hints.filter(Boolean).map(collapse), picked };
  }

  phrase(text: string): Phrase {
    return soughtPhrase(text, this.run.bindings);
  }

  address(url: string): Phrase {
    return this.phrase(relativeTo(this.run.baseURL, url));
  }
}

/** Two runs' evidence of one step, and the words that hold for both. With one run, `other` is that run again. */
export class Comparison {
  readonly seen: Evidence;
  readonly other: Evidence;
  readonly said: Evidence['saidTexts'];
  readonly #passwords: ReadonlySet<string>;

  constructor(seen: Evidence, other: Evidence, passwords: ReadonlySet<string>) {
    this.seen = seen;
    this.other = other;
    this.said = seen.saidTexts;
    this.#passwords = passwords;
  }

  /** Whether the flow chose a value itself, so that it stays exact however much it looks like a date or an id. */
  isKnown = (text: string): boolean => {
    const { typed, picked } = this.said;
    const numbersOf = (some: string) => (some.match(/\d+/g) ?? []).map(Number);
    const isSameDay = (value: string) =>
      /^\d{4}-\d\d-\d\d/.test(value) &&
      !text.includes(':') &&
      numbersOf(text).every((part) => numbersOf(value).includes(part));
    const holds = (whole: string) =>
      whole
        .split(text)
        .some(
          (start, index, parts) =>
            index < parts.length - 1 && !/\d$/.test(start) && !/^\d/.test(parts[index + 1] ?? ''),
        );
    return (
      [...typed, ...picked].some(holds) ||
      (/\d.*\D.*\d|[a-z]{3}/i.test(text) && /\d/.test(text) && typed.some(isSameDay))
    );
  };

  /** A text of the step's as a phrase that fits one of the other run's texts too. */
  stable(text: string, otherTexts: string[]): Phrase | undefined {
    const phrase = this.seen.phrase(text);
    const leaks =
      secretsIn(phrase).some((name) => !name.endsWith('_USER')) ||
      [...this.#passwords].some((password) => password.length >= 6 && literalText(phrase).includes(password));
    if (leaks || !text.isWellFormed()) return undefined;
    const others = otherTexts.map((candidate) => this.other.phrase(candidate));
    const same = others.find((candidate) => JSON.stringify(candidate) === JSON.stringify(phrase));
    for (const candidate of same ? [same] : others.slice(0, MAX_COMPARED)) {
      const general = generalise(phrase, candidate, this.isKnown);
      if (general) return withoutGlyphs(general);
    }
    return undefined;
  }

  /** The same for a block of text that the step brought, cut where it is long. */
  stableText(node: PageNode, others = this.other.newTexts): Phrase | undefined {
    const start = (block: PageNode) => {
      const text = matchedText(block);
      return text.length <= LONGEST_ASSERTED
        ? text
        : [...text.slice(0, 200)].slice(0, 80).join('').replace(/ \S*$/, '');
    };
    const phrase = this.stable(start(node), others.map(start));
    return phrase && matchedText(node).length > LONGEST_ASSERTED ? [REST, ...phrase, REST] : phrase;
  }

  /** Whether the other run showed the same text, but for what varies. */
  fits(node: PageNode, others: PageNode[]): boolean {
    const phrase = this.seen.phrase(matchedText(node));
    return others.some((other) => generalise(phrase, this.other.phrase(matchedText(other)), () => false));
  }

  stableAddress(url: string, otherUrl: string): Phrase | undefined {
    const [phrase, other] = [this.seen.address(url), this.other.address(otherUrl)];
    const isLeak = (name: string) => !name.endsWith('_USER');
    if (secretsIn(phrase).some(isLeak)) return undefined;
    return generalise(withVaryingIds(phrase, this.isKnown), withVaryingIds(other, this.isKnown), this.isKnown);
  }
}
