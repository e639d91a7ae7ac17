import { hasFailed } from '../../browser/journal.ts';
import { withVaryingParts } from '../../browser/locate/varying.ts';
import { isDialog, isLiveRegion, shownText } from '../../browser/tree/node-text.ts';
import type { PageTree } from '../../browser/tree/page-tree.ts';
import { holdsIn, query } from '../../browser/tree/query.ts';
import { type Action, isInput, isTyping, loadsPage } from '../../flow/action.ts';
import type { Check } from '../../flow/check.ts';
import { mapPhrases, phrasesIn } from '../../flow/locator.ts';
import { isPattern, literalText, pattern, secretsIn } from '../../flow/phrase.ts';
import { tidy } from '../../flow/text.ts';
import type { ScriptStep } from '../script.ts';
import type { Comparison, Evidence } from './evidence.ts';
import { type Fact, factsOf } from './facts.ts';
import { echoes } from './text-facts.ts';

/** Where a step stands in its flow. */
export interface Place {
  isFirst: boolean;
  /** The next action, if there is one. */
  next?: Action;
  /** All the actions still to come. */
  later: Action[];
  /** The assertions that the agent made right after it. */
  stated: Check[];
  /** Tries a check on the live page, where there is one. */
  confirm?(check: Check): Promise<boolean>;
}

const MAX_FACTS_TRIED = 30;
const START_UP_REQUESTS = 5;

/** Picks the few assertions that carry a step's outcome. Each was false before the step and true after it, in both runs. */
export async function inferAssertions(comparison: Comparison, place: Place): Promise<Omit<ScriptStep, 'number'>> {
  const { seen, other } = comparison;
  const { action, outcome } = seen.step;
  const checks = await chooseChecks(comparison, place);
  const isAbsence = (check: Check) => check.is === 'hidden' && holdsIn(seen.before, check, seen.run);
  const before = checks
    .filter((check) => check.is === 'hidden' && !isAbsence(check))
    .map((check): Check => ({ ...check, is: 'visible' }));
  const step: Omit<ScriptStep, 'number'> = { action, before, checks };

  step.popup = outcome.openedTabs.find((tab) => !outcome.closedTabs.includes(tab));
  const anyText = [pattern('[\\s\\S]*')];
  const [download] = outcome.downloads;
  if (download !== undefined) step.download = comparison.stable(download, other.outcome.downloads) ?? anyText;
  const messages = other.outcome.dialogs.map(({ message }) => message);
  if (action.answers)
    step.dialogs = outcome.dialogs
      .slice(0, action.answers.length)
      .map(({ message }) => comparison.stable(message, messages) ?? anyText);
  const isSilent = checks.length === 0 && place.stated.length === 0 && !step.download && !loadsPage(action);
  if (isSilent && !autosaves(seen, place)) step.response = writeOf(comparison);
  // A list that has not loaded yet lacks the item too.
  const mayPassEarly = checks.some(isAbsence) && seen.requests.length > 0;
  step.settles =
    !step.response &&
    (mayPassEarly || [seen, other].some((evidence) => outruns(evidence, [...checks, ...place.stated], place.next)));
  return step;
}

/** The next step finds what this one brought, and fails without it. */
function leadsOn({ before, outcome, run }: Evidence, { next }: Place): boolean {
  return !!next?.on && next.tab === outcome.tab && query(before, next.reveal ?? next.on, run).length === 0;
}

/** Whether the step's writes keep a draft of work that the flow is still in the middle of. */
function autosaves(seen: Evidence, place: Place): boolean {
  const { next } = place;
  if (!next || loadsPage(next) || !seen.outcome.delayed) return false;
  return isTyping(seen.step.action) || (isInput(next) && leadsOn(seen, place));
}

/** How many assertions a step gets, and how weighty the first and the others have to be. */
function appetite({ seen }: Comparison, place: Place) {
  const { isFirst, next, stated } = place;
  const { action } = seen.step;
  if (!next) return { count: 4, first: stated.length > 0 ? 3 : 0.1, others: 3 };
  if (seen.writes.length > 0 && !loadsPage(action) && !autosaves(seen, place))
    return { count: 4, first: 0.75, others: 3 };
  if (loadsPage(action)) return { count: isFirst ? 0 : 3, first: 4.5, others: 4.5 };
  if (action.do === 'hover' || action.do === 'scroll' || action.do === 'tab') return { count: 0, first: 0, others: 0 };
  if (isInput(action)) return { count: 2, first: 2, others: 5 };
  return leadsOn(seen, place) ? { count: 3, first: 4, others: 4 } : { count: 3, first: 0.75, others: 3 };
}

async function chooseChecks(comparison: Comparison, place: Place): Promise<Check[]> {
  const { count, first, others } = appetite(comparison, place);
  if (count === 0) return [];
  const { seen } = comparison;
  const subjectsOf = (check: Check) =>
    check.on ? query(check.is === 'hidden' ? seen.before : seen.after, check.on, seen.run) : [];
  const stated = place.stated.filter(({ is }) => is !== 'count').flatMap(subjectsOf);
  const topics = new Set<string | undefined>(place.stated.some(({ is }) => is === 'url') ? ['url'] : []);
  // A later step finds these anyway, and asserting their names would turn a renaming into a failure.
  const usedLater = place.later
    .slice(0, 12)
    .flatMap(({ on, tab }) =>
      on && tab === seen.outcome.tab ? query(seen.after, on, seen.run).filter(({ act, role }) => act && role) : [],
    );
  const namesUsedControl = (check: Check) =>
    check.is === 'visible' &&
    subjectsOf(check).some(
      (node) => !echoes(comparison, node) && usedLater.some((control) => seen.after.contains(control, node)),
    );
  topics.add(passingDialogTitle(comparison, place));
  const chosen: Check[] = [];
  for (const fact of factsOf(comparison).slice(0, MAX_FACTS_TRIED)) {
    const showsSomething = chosen.some(({ is }) => is !== 'url');
    if (chosen.length === count || fact.weight < (showsSomething ? others : first)) break;
    if (fact.topic && topics.has(fact.topic)) continue;
    for (const candidate of fact.checks()) {
      const on =
        candidate.on &&
        mapPhrases(candidate.on, (phrase) =>
          isPattern(phrase) ? phrase : withVaryingParts(phrase, comparison.isKnown),
        );
      const check = { ...candidate, on, tab: seen.outcome.tab };
      if (namesUsedControl(check)) break;
      if (!isSound(comparison, check, fact) || !((await place.confirm?.(check)) ?? true)) continue;
      const isStated = subjectsOf(check).some((node) =>
        stated.some(
          (said) => shownText(said) === shownText(node) && seen.after.contains(said, node) === (check.is !== 'hidden'),
        ),
      );
      if (!isStated) chosen.push(check);
      topics.add(fact.topic);
      break;
    }
  }
  // Something is also hidden while its page reloads, so that is asserted once the rest has arrived.
  const turnOf = ({ is }: Check) => Number(is === 'hidden') - Number(is === 'url');
  return chosen.sort((a, b) => turnOf(a) - turnOf(b));
}

/** The title of a dialog that the next step works in is such a name too, unless it says which item the dialog is for. */
function passingDialogTitle({ seen, said }: Comparison, { next }: Place): string | undefined {
  const [control] = next?.on && next.tab === seen.outcome.tab ? query(seen.after, next.on, seen.run) : [];
  const title = tidy((control && seen.after.closest(control, isDialog)?.name) ?? '');
  const naming = seen.step.action.on?.filter((part) => part.by !== 'role' || part.role !== 'button') ?? [];
  const items = [...said.typed, ...phrasesIn(naming).map(literalText)];
  const namesItem = /\d/.test(title) || items.some((text) => text && title.includes(text));
  return namesItem || seen.writes.length > 0 ? undefined : title;
}

function isSound({ seen, other }: Comparison, check: Check, { sinceDeparture }: Fact): boolean {
  if (
    phrasesIn(check.on ?? [])
      .flatMap(secretsIn)
      .some((name) => !name.endsWith('_USER'))
  )
    return false;
  return [...new Set([seen, other])].every((evidence) => {
    const { after, outcome, run } = evidence;
    const before = sinceDeparture ? evidence.departure?.outcome.before : evidence.before;
    if (!before) return false;
    // Several matches end an assertion at once, where none would make it wait.
    const isAmbiguous = (tree: PageTree) => check.is !== 'order' && !!check.on && query(tree, check.on, run).length > 1;
    const onTheWay = [before, ...outcome.glimpses.map(({ tree }) => tree)];
    return holdsIn(after, check, run) && !holdsIn(before, check, run) && !onTheWay.some(isAmbiguous);
  });
}

function writeOf(comparison: Comparison): ScriptStep['response'] {
  const pathOf = (url: string) => url.replace(/[?#].*/, '');
  const succeeded = (evidence: Evidence) => evidence.writes.filter(({ status = 0 }) => status >= 200 && status < 300);
  for (const { method, url } of succeeded(comparison.seen))
    for (const twin of succeeded(comparison.other)) {
      const asLocal = (address: string) => new URL(new URL(pathOf(address)).pathname, comparison.seen.run.baseURL).href;
      const path = twin.method === method && comparison.stableAddress(asLocal(url), asLocal(twin.url));
      if (path) return { method, path };
    }
  return undefined;
}

/** Whether a spec at full speed could start the next action before the page is ready for it. */
function outruns(evidence: Evidence, checks: Check[], next: Action | undefined): boolean {
  const { before, after, outcome, run, requests, step } = evidence;
  const scripts = outcome.requests.filter(({ type }) => type === 'script');
  const reads = requests.filter(({ type }) => type === 'fetch' || type === 'xhr');
  // An app that starts, as after signing in, can take longer than an assertion waits.
  if (!next) return !loadsPage(step.action) && (scripts.length > 0 || reads.length > START_UP_REQUESTS);
  // Scrolling waits for what it loads.
  if (step.action.do === 'scroll') return false;
  if (loadsPage(next)) return evidence.writes.length > 0 && before.root.id === after.root.id;
  if (loadsPage(step.action))
    return scripts.some(({ late }) => late) || (outcome.delayed && outcome.glimpses.some(({ tree }) => tree !== after));
  if (before.root.id !== after.root.id && scripts.length > 0) return true;
  if (!outcome.delayed && !requests.some(({ type }) => /^(fetch|xhr|script|document)$/.test(type))) return false;
  const isOpenTo = (tree: PageTree) => !next.on || query(tree, next.on, run).some((node) => !node.disabled);
  return [before, ...outcome.glimpses.map(({ tree }) => tree)].some(
    (tree) => isOpenTo(tree) && checks.every((check) => holdsIn(tree, check, run)),
  );
}

/** How the replay of a step went another way than its recording, if it did. */
export function divergence(comparison: Comparison): string | undefined {
  const { seen: replayed, other: recorded } = comparison;
  const [refusal] = replayed.writes.filter(hasFailed);
  if (refusal && !recorded.writes.some(hasFailed))
    return `${refusal.method} ${new URL(refusal.url).pathname} answered ${refusal.status ?? refusal.failure}`;
  if (recorded.outcome.downloads.length > replayed.outcome.downloads.length) return 'nothing was downloaded';
  if (recorded.outcome.dialogs.length > replayed.outcome.dialogs.length) return 'no dialog opened';
  if (recorded.writes.length === 0) return undefined;

  const messagesOf = ({ newTexts, after }: Evidence) => newTexts.filter((node) => after.closest(node, isLiveRegion));
  const texts = ({ newTexts }: Evidence) => newTexts.filter((node) => !node.ticking).slice(0, 50);
  for (const pick of [messagesOf, texts]) {
    const [now, then] = [pick(replayed), pick(recorded)];
    if (then.length === 0 || now.some((node) => comparison.fits(node, then))) continue;
    if (now[0])
      return `the page said ${JSON.stringify(shownText(now[0]).slice(0, 200))} and not ${JSON.stringify(shownText(then[0] ?? now[0]).slice(0, 200))}`;
  }
  return recorded.navigated && !replayed.navigated ? 'the page did not move on' : undefined;
}
