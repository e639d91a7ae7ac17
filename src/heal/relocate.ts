import { confirmLocator } from '../browser/live.ts';
import { framePrefix, locatorsFor, take } from '../browser/locate/choose.ts';
import { handlesOf } from '../browser/locate/handles.ts';
import type { Setting } from '../browser/locate/keys.ts';
import { pointerTarget } from '../browser/steps/aim.ts';
import { type Chain, chainCode, chainOf, type Link } from '../flow/chain.ts';
import { code } from '../flow/code.ts';
import type { PageNode } from '../flow/page-node.ts';
import { escapeRegExp } from '../flow/text.ts';
import { rowFinder } from './match/candidates.ts';
import { read, spelled, textsOf, type Wanted } from './match/reading.ts';
import { BROKEN_TEXT } from './match/vocabulary.ts';
import type { Use } from './runner/protocol.ts';
import type { Scene } from './scene.ts';

/** What a new locator has to keep of the old one. */
export interface Terms {
  /** The texts that pick its row. */
  keys: Wanted[];
  /** What the flow has typed and picked rows by. Where the old locator names one of these, it names data. */
  data: ReadonlySet<string>;
  /** What earlier repairs would make of the old locator. */
  suggestions: Chain[];
}

const POINTING = /^(click|dblclick|tap|hover|check|uncheck|setChecked|dragTo)$/;
const MOST_TRIED = 12;

/** The locator for an element that differs least from the old one, and keeps all that is an expected value in it. */
export async function relocate(scene: Scene, use: Use, control: PageNode, terms: Terms): Promise<Chain | undefined> {
  const { tree, run } = scene.driver;
  const setting: Setting = { tree, run, hints: [...terms.keys.map(spelled).reverse(), ...terms.data], earlier: [] };
  const isPointed = use.purpose.does && POINTING.test(use.purpose.does);
  const node = isPointed ? pointerTarget({ setting: () => setting }, control) : control;
  const tried = new Set<string>();
  for await (const chain of proposals(scene, use.chain, node, setting, terms)) {
    const text = String(scene.locate(chain));
    if (tried.has(text) || lostText(use, chain, terms) || gainsFault(use.chain, chain)) continue;
    tried.add(text);
    const [found, rival] = await scene.find(chain).then((all) => [all[0], all.length > 1]);
    if (!rival && (found === node || (found === control && !control.standIn))) return chain;
  }
  return undefined;
}

/** An expected value that the old locator holds and the new one does not. */
export function lostText(
  { chain, purpose }: Use,
  next: Chain,
  { keys, data }: Omit<Terms, 'suggestions'>,
): string | undefined {
  const texts = textsOf(next);
  const isAsserted = purpose.asserts && /presence|many/.test(purpose.asserts);
  const required = [...keys, ...(isAsserted ? read(chain).names : [])];
  const dropped = required.find((old) => !texts.some(({ text }) => String(text) === String(old.text)));
  if (dropped) return spelled(dropped);
  const holds = (wanted: Wanted, datum: string) =>
    new RegExp(`(?<![\\p{L}\\p{N}])${escapeRegExp(datum)}(?![\\p{L}\\p{N}])`, 'u').test(spelled(wanted));
  const old = textsOf(chain);
  return [...data].find(
    (datum) => old.some((wanted) => holds(wanted, datum)) && !texts.some((wanted) => holds(wanted, datum)),
  );
}

function gainsFault(old: Chain, next: Chain): boolean {
  const isBroken = (chain: Chain) => textsOf(chain).some((wanted) => BROKEN_TEXT.test(spelled(wanted)));
  return (isBroken(next) && !isBroken(old)) || (read(next).positional && !read(old).positional);
}

async function* proposals(scene: Scene, old: Chain, node: PageNode, setting: Setting, terms: Terms) {
  const { tree, run } = setting;
  const { scope, own } = read(old);
  const asChain = (locator: Parameters<typeof chainOf>[0]) => chainOf(locator, run.bindings);
  // Who finds things by label or by test id goes on doing so.
  const isOldWay = (chain: Chain) =>
    Number(/^getBy(Label|Placeholder|TestId)$/.test(own[0]?.name ?? '') && read(chain).own[0]?.name === own[0]?.name);
  const oldWayFirst = (chains: Chain[]) => chains.toSorted((a, b) => isOldWay(b) - isOldWay(a));
  const { telling, spare, vague } = handlesOf(node, run);
  const handles = oldWayFirst([...telling, ...spare].map(asChain));
  const fresh = oldWayFirst([...take(locatorsFor(node, setting), MOST_TRIED)].map(asChain));

  yield* terms.suggestions;
  const stillFinds = scope.length > 0 && (await scene.find(scope)).some((above) => above && tree.contains(above, node));
  if (stillFinds) for (const handle of handles.slice(0, 3)) yield [...scope, ...handle];
  for (const chain of fresh.slice(0, 3)) yield [...read(chain).scope, ...own];
  yield* fresh;
  if (stillFinds) for (const handle of vague.slice(0, 3)) yield [...scope, ...asChain(handle)];

  const row = rowFinder(tree, terms.keys)(node);
  const frame = asChain(framePrefix(node, setting));
  const inner = row === node ? [[]] : [own, ...handles.slice(0, 2), ...vague.slice(0, 1).map(asChain)];
  for (const kind of row ? handlesOf(row, run).vague.map(asChain) : [])
    for (const handle of inner) yield [...frame, ...kind, ...terms.keys.map(filterBy), ...handle];
  const confirmed = await confirmLocator(scene.driver, node, setting);
  if (confirmed) yield asChain(confirmed.locator);
}

function filterBy({ text, exact }: Wanted): Link {
  const has = chainCode([
    { name: 'getByText', args: [code.value(text), ...code.options({ exact: code.value(true) })] },
  ]);
  return { name: 'filter', args: code.options(exact ? { has } : { hasText: code.value(text) }) };
}
