import type { Driver } from '../browser/driver.ts';
import { appErrorsIn } from '../browser/journal.ts';
import { controlOf } from '../browser/locate/sketch.ts';
import { type Chain, chainCode, linksOf, mapLeaves, plainValue } from '../flow/chain.ts';
import { code } from '../flow/code.ts';
import { controlAt, locatorText } from '../spec/controls.ts';
import { errorMark, type Verdict } from '../verdict/index.ts';
import { matchLocator } from './match/guess.ts';
import { type Candidate, type Match, matchFingerprint, type Search } from './match/match.ts';
import { anyRow, read, spelled, splitSelector } from './match/reading.ts';
import { isMistaken } from './match/rivals.ts';
import { lostText, relocate } from './relocate.ts';
import type { Scene } from './scene.ts';
import type { Direction, Visit } from './visit.ts';

/** Why a spec is not healed past a visit. */
export interface Refusal extends Verdict {
  candidates?: Candidate[];
}

const NEEDS_NO_BOX = /^(setInputFiles|dispatchEvent|focus|press|type|pressSequentially)$/;
const MAY_BE_DISABLED = /^(hover|dragTo|scrollIntoViewIfNeeded|dispatchEvent|selectText)$/;
/** How long a page with timers or sockets gets to bring the old element: before a repair, and before a refusal. */
export const PATIENCE = { toRepair: 600, toRefuse: 2500 };

const writtenOf = ({ chain, bindings }: Visit) => locatorText(chain, bindings);

/** Decides about each use of a locator in one run of a spec, and remembers what the earlier ones showed. */
export class Examiner {
  readonly visits: Visit[] = [];
  /** The addresses that the spec itself answers with a server error. */
  readonly stagedErrors = new Set<string>();
  readonly #knownErrors: () => string[];
  readonly #data = new Set<string>();
  /** The locator, as written, that each element was acted on with. */
  readonly #taken = new Map<number, string>();

  constructor(knownErrors: () => string[]) {
    this.#knownErrors = knownErrors;
  }

  /** The app's errors so far, but for those that the flow was saved in spite of. */
  errorsIn({ run, tabs }: Driver): string[] {
    const { requests, errors } = tabs.journal.unreported;
    const own = requests.filter(
      ({ url }) => URL.parse(url)?.hostname === new URL(run.baseURL).hostname && !this.stagedErrors.has(url),
    );
    return appErrorsIn({ requests: own, errors }, run.baseURL).filter(
      (error) => !this.#knownErrors().includes(errorMark(error)),
    );
  }

  /** Waits for the element of an action, and repairs the visit if it has moved. */
  async action(scene: Scene, visit: Visit, direction?: Direction): Promise<Refusal | undefined> {
    const method = visit.purpose.does ?? '';
    let state = 'lost';
    const isReady = async () => {
      await scene.look();
      state = await this.#stateOf(scene, visit, method);
      return state === 'ready';
    };
    let refusal: Refusal | undefined;
    for (const patience of Object.values(PATIENCE)) {
      if (await scene.waitFor(isReady, patience, visit.timeout)) return void (await this.noteFound(scene, visit));
      refusal = await this.repair(scene, visit, direction, state);
      if (!refusal) return undefined;
    }
    return refusal;
  }

  async #stateOf(scene: Scene, visit: Visit, method: string): Promise<string> {
    const found = await scene.find(visit.chain);
    if (found.length > 1 && visit.shorthand) return 'ready';
    if (found.length !== 1) return found.length === 0 ? 'lost' : 'doubled';
    const { control, chain } = visit;
    if (found[0] && control && !control.asserted && isMistaken(control, chain, found[0], scene.driver))
      return 'mistaken';
    if (visit.forced || NEEDS_NO_BOX.test(method)) return 'ready';
    const locator = scene.locate(visit.chain);
    const asking = Promise.all([
      locator.isVisible(),
      MAY_BE_DISABLED.test(method) || locator.isEnabled({ timeout: 2000 }),
    ]);
    const [visible, enabled] = await scene.driver.tabs.attend(asking.catch(() => []));
    return visible ? (enabled ? 'ready' : 'disabled') : 'hidden';
  }

  /** Takes note of a visit whose locator works, and fingerprints its element if that has not been done. */
  async noteFound(scene: Scene, visit: Visit): Promise<void> {
    const chain = visit.repaired ?? visit.chain;
    const { keys, positional } = read(chain);
    const typed = visit.purpose.does && /^(fill|type|pressSequentially)$/.test(visit.purpose.does) ? visit.value : '';
    for (const text of [typed ?? '', ...keys.map(spelled)]) if (text.trim().length >= 3) this.#data.add(text.trim());
    const asserts = visit.purpose.asserts;
    const isJustText = asserts === 'presence' && chain.length === 1 && chain[0]?.name === 'getByText';
    const isKnown = visit.control && !visit.repaired;
    if (
      !scene.tab.isOpen ||
      chain.length === 0 ||
      isJustText ||
      /absence|many/.test(`${asserts}`) ||
      (asserts && isKnown)
    )
      return;
    if (asserts) await scene.look();
    const [node] = await scene.find(chain);
    const { tree, run } = scene.driver;
    if (node && !asserts) this.#taken.set(controlOf(tree, node).id, writtenOf(visit));
    // "The first result" means whichever that is today.
    if (!isKnown)
      visit.control = positional && !visit.control ? undefined : controlAt(chain, node?.id, tree, run, !!asserts)[0];
  }

  /** Repairs the locator of an assertion that does not hold on a quiet page, if the fault is the locator's. */
  async assertion(scene: Scene, visit: Visit, direction?: Direction): Promise<Refusal | undefined> {
    const asserts = visit.purpose.asserts;
    if (visit.chain.length === 0 || visit.repaired || asserts === 'absence' || !scene.tab.isOpen) return undefined;
    await scene.look();
    const found = await scene.find(visit.chain);
    if (found.length === 1 || (found.length > 1 && asserts !== 'state')) return undefined;
    const terms = { keys: read(visit.chain).keys, data: this.#data };
    for (const chain of [...this.followingRepairs(visit), ...this.#followingRoles(visit)]) {
      if (lostText(visit, chain, terms) || (await scene.find(chain)).length === 0) continue;
      Object.assign(visit, { repaired: chain, evidence: ['follows an earlier repair'] });
      return undefined;
    }
    if (asserts === 'many' || (asserts !== 'state' && !visit.control && !direction?.use)) return undefined;
    return this.repair(scene, visit, direction, found.length === 0 ? 'lost' : 'doubled');
  }

  /** Left as it is, an assertion that a renamed control is gone could no longer fail. */
  keepAbleToFail(visit: Visit): void {
    const [following] = visit.purpose.asserts === 'absence' && !visit.repaired ? this.followingRepairs(visit) : [];
    if (following) Object.assign(visit, { repaired: following, evidence: ['follows the repair of its control'] });
  }

  /** Does so for the assertions that came before the repair, unless the old locator still serves somewhere. */
  finish(): void {
    const serving = this.visits
      .filter(({ repaired, purpose }) => !repaired && purpose.asserts !== 'absence')
      .map(writtenOf);
    for (const visit of this.visits) if (!serving.includes(writtenOf(visit))) this.keepAbleToFail(visit);
  }

  /** What the repairs so far make of a locator that starts as one of theirs did, latest first. */
  followingRepairs({ chain, bindings }: Visit): Chain[] {
    const text = (links: Chain) => locatorText(links, bindings);
    return this.visits.toReversed().flatMap(({ chain: old, repaired }) => {
      if (!repaired) return [];
      const pairs: [Chain, Chain][] = [
        [old, repaired],
        [read(old).scope, read(repaired).scope],
      ];
      return pairs
        .filter(([from, to]) => from.length > 0 && to.length > 0 && text(from) !== text(to))
        .filter(([from]) => text(chain.slice(0, from.length)) === text(from))
        .map(([from, to]) => [...to, ...chain.slice(from.length)]);
    });
  }

  /** Once one of the buttons in a bar has turned out to be a tab now, an assertion on all of them is about tabs. */
  #followingRoles({ chain }: Visit): Chain[] {
    const roleIn = ([link]: Chain) => (link?.name === 'getByRole' ? link.args[0] : undefined);
    const { scope, own } = read(chain);
    const [link, ...rest] = own;
    return this.visits.flatMap(({ chain: old, repaired = [] }) => {
      const [was, now] = [old, repaired].map((links) => roleIn(read(links).own));
      const isAlike = was && now && plainValue(was) !== plainValue(now) && plainValue(was) === plainValue(roleIn(own));
      return link && isAlike && link.args.length === 1 ? [[...scope, { name: link.name, args: [now] }, ...rest]] : [];
    });
  }

  async repair(
    scene: Scene,
    visit: Visit,
    direction: Direction | undefined,
    state: string,
  ): Promise<Refusal | undefined> {
    const [error] = this.errorsIn(scene.driver);
    if (error) return { kind: 'bug', reason: `The app failed before this step: ${error}` };
    if (state === 'disabled') return { kind: 'bug', reason: 'The control is there, but it is disabled.' };
    const match = direction?.use
      ? await this.#directed(scene, visit, direction.use)
      : await this.#match(scene, visit, state);
    if (!match.found) {
      const { candidates, gone } = match;
      const how = {
        hidden: 'It is on the page, but hidden. ',
        doubled: 'Several elements match. ',
        mistaken: 'Its locator now finds another control. ',
      }[state];
      return {
        kind: gone && !how ? 'bug' : 'unclear',
        reason: `${how ?? 'It is not on the page. '}${match.reason}`,
        candidates,
      };
    }
    const { node, keys, evidence } = match.found;
    const candidates = [match.found];
    if (node.disabled && visit.purpose.does && !MAY_BE_DISABLED.test(visit.purpose.does))
      return { kind: 'bug', reason: 'The control has changed, and it is disabled.', candidates };
    const suggestions = [...(direction?.use ? [inThisRun(direction.use, scene)] : []), ...this.followingRepairs(visit)];
    const repaired = await relocate(scene, visit, node, { keys, data: this.#data, suggestions });
    if (!repaired) {
      const reason = 'The likeliest element can only be found by its position, or by other text than the spec expects.';
      return { kind: 'unclear', reason, candidates };
    }
    Object.assign(visit, { repaired, evidence });
    if (visit.purpose.does) await this.noteFound(scene, visit);
    return undefined;
  }

  async #match(scene: Scene, visit: Visit, state: string): Promise<Match> {
    const { tree, run } = scene.driver;
    const chain = await this.#inRepairedScope(scene, visit);
    const reading = read(visit.control ? chain : splitSelector(chain));
    const seen = async (chain: Chain) =>
      (chain.length > 0 ? await scene.find(chain) : []).filter((node) => node !== undefined);
    const visible = state === 'doubled' ? (await seen(visit.chain)).filter(({ boxless }) => !boxless) : undefined;
    const among = visible && [...new Set(visible.map((node) => controlOf(tree, node)))];
    const [impostor] = state === 'mistaken' ? (await seen(visit.chain)).map((node) => controlOf(tree, node)) : [];
    const search: Search = { tree, run, reading, purpose: visit.purpose, among, impostor };
    if (visit.control) return matchFingerprint(visit.control, search);
    const [containers, rows] = await Promise.all([seen(reading.scope), seen(anyRow(reading.scope))]);
    const taken = new Set([...this.#taken].flatMap(([id, locator]) => (locator === writtenOf(visit) ? [] : id)));
    return matchLocator(search, { containers, rows, taken });
  }

  /** A locator whose container an earlier step has already followed to its new name is looked for there. */
  async #inRepairedScope(scene: Scene, visit: Visit): Promise<Chain> {
    const { scope, own } = read(visit.chain);
    if (scope.length === 0 || (await scene.find(scope)).length > 0) return visit.chain;
    for (const moved of this.followingRepairs({ ...visit, chain: scope }))
      if ((await scene.find(moved)).length === 1) return [...moved, ...own];
    return visit.chain;
  }

  async #directed(scene: Scene, visit: Visit, use: NonNullable<Direction['use']>): Promise<Match> {
    const [node, other] = await scene.find(inThisRun(use, scene));
    if (!node || other)
      return { gone: false, reason: 'The element that was named is not on the page in a new run.', candidates: [] };
    const subject = visit.purpose.does ? controlOf(scene.driver.tree, node) : node;
    return { found: { node: subject, score: 0, evidence: ['named by the agent'], keys: read(visit.chain).keys } };
  }
}

function inThisRun({ chain, unique }: NonNullable<Direction['use']>, { driver }: Scene): Chain {
  const swap = (text: string) => text.replaceAll(unique, driver.run.bindings.unique);
  return linksOf(
    mapLeaves(chainCode(chain), (leaf) => {
      if (leaf.kind !== 'value') return leaf;
      if (leaf.value instanceof RegExp) return code.value(new RegExp(swap(leaf.value.source), leaf.value.flags));
      return typeof leaf.value === 'string' ? code.value(swap(leaf.value)) : leaf;
    }),
  );
}
