import { locatorsFor, take } from '../../browser/locate/choose.ts';
import { handlesOf } from '../../browser/locate/handles.ts';
import { iconHandles, iconOf } from '../../browser/locate/icons.ts';
import { keysOf } from '../../browser/locate/keys.ts';
import { type Change, diff } from '../../browser/tree/diff.ts';
import { isListOrder } from '../../browser/tree/items.ts';
import { isDialog, matchedText, shownText } from '../../browser/tree/node-text.ts';
import { walk } from '../../browser/tree/page-tree.ts';
import { isInput } from '../../flow/action.ts';
import type { Check, StateAttribute } from '../../flow/check.ts';
import type { Locator } from '../../flow/locator.ts';
import type { PageNode } from '../../flow/page-node.ts';
import { isPattern, type Phrase, REST } from '../../flow/phrase.ts';
import { tidy } from '../../flow/text.ts';
import type { Comparison } from './evidence.ts';
import { goneFacts } from './gone-facts.ts';
import { textFacts } from './text-facts.ts';

/** Something that a step caused, and the ways to assert it. */
export interface Fact {
  /** How much of the step's outcome it carries. From 3 up it is worth asserting beside others. */
  weight: number;
  /** Of facts with one topic, only the weightiest is asserted. */
  topic?: string;
  /** It is about a page that the step came back to, and compares with the page as the flow had left it. */
  sinceDeparture?: true;
  /** Best first. */
  checks(): Iterable<Omit<Check, 'tab'>>;
}

const MAX_ORDERED = 6;

export function factsOf(comparison: Comparison): Fact[] {
  const changes = diff(comparison.seen.before, comparison.seen.after);
  const facts = [...addressFacts(comparison), ...textFacts(comparison, changes), ...goneFacts(comparison, changes)];
  for (const change of changes) facts.push(...factsOfChange(comparison, change));
  return facts.sort((a, b) => b.weight - a.weight);
}

function factsOfChange(comparison: Comparison, change: Change): Fact[] {
  const { after, navigated } = comparison.seen;
  if (change.kind === 'added') return arrivalFacts(comparison, change.after);
  if (change.kind === 'removed') return [];
  if (change.kind === 'reordered')
    return navigated || !isListOrder(after, change.after) ? [] : [orderFact(comparison, change.before, change.after)];
  return stateFacts(comparison, change.before, change.after);
}

function addressFacts(comparison: Comparison): Fact[] {
  const { seen, other } = comparison;
  const { action } = seen.step;
  const asked = action.do === 'goto' && JSON.stringify(action.value) === JSON.stringify(seen.address(seen.after.url));
  if (seen.before.url === seen.after.url || asked || action.do === 'reload' || !/^http/.test(seen.after.url)) return [];
  const withoutQuery = (url: string) => url.replace(/[?#](?![/!]).*/, '');
  function* checks() {
    const whole = seen.after.url.length <= 200 && comparison.stableAddress(seen.after.url, other.after.url);
    if (whole)
      yield {
        is: 'url',
        value: isPattern(whole) && String(whole[0]).startsWith('/') ? [REST, ...whole] : whole,
      } as const;
    const path = comparison.stableAddress(withoutQuery(seen.after.url), withoutQuery(other.after.url));
    if (path && path.join() !== '/')
      yield { is: 'url', value: [REST, ...path, { hole: 'pattern', source: '[?#]' }, REST] } as const;
  }
  return [{ weight: seen.navigated ? 9 : seen.after.url.endsWith('#') ? 0 : 1.5, topic: 'url', checks }];
}

function checksOn(comparison: Comparison, node: PageNode, check: Omit<Check, 'tab' | 'on'>): Fact['checks'] {
  return function* () {
    const { seen } = comparison;
    for (const on of take(locatorsFor(node, seen.setting(seen.after)), 3)) yield { ...check, on };
  };
}

function valueFact(comparison: Comparison, node: PageNode, weight: number): Fact[] {
  const isNative = /^(input|textarea|select)$/.test(node.tag);
  if (node.value === undefined || node.value.length > 300 || (!isNative && node.act !== 'edit')) return [];
  const { other } = comparison;
  function* checks() {
    const others = other.after.nodes.flatMap(({ tag, name, value }) =>
      tag === node.tag && name === node.name && value !== undefined ? [value] : [],
    );
    const value = comparison.stable(node.value ?? '', others);
    if (value) yield* checksOn(comparison, node, { is: isNative ? 'value' : 'text', value })();
  }
  return [{ weight, checks }];
}

function stateFacts(comparison: Comparison, was: PageNode, node: PageNode): Fact[] {
  const { action, targets } = comparison.seen.step;
  const isTarget =
    targets.on !== undefined &&
    (node.id === targets.on ||
      !!comparison.seen.after
        .ancestorsOf(node)
        .slice(0, 2)
        .some((above) => above.id === targets.on) ||
      comparison.seen.after.get(node.standIn)?.id === targets.on);
  const facts: Fact[] = [];
  if (was.checked !== node.checked && typeof node.checked === 'boolean') {
    // check() has asserted its own outcome, unless the app takes it back.
    const weight = isInput(action) ? 0.5 : isTarget ? 4 : 2;
    facts.push({
      weight,
      topic: 'checked',
      checks: checksOn(comparison, node, { is: node.checked ? 'checked' : 'unchecked' }),
    });
  }
  if (was.disabled !== node.disabled)
    facts.push({ weight: 1, checks: checksOn(comparison, node, { is: node.disabled ? 'disabled' : 'enabled' }) });
  for (const [attribute, state] of Object.entries(node.states ?? {}) as [StateAttribute, string][]) {
    if (was.states?.[attribute] === state) continue;
    const weight = attribute === 'aria-expanded' ? 0.4 : isTarget ? 3 : 0.6;
    facts.push({
      weight,
      topic: attribute,
      checks: checksOn(comparison, node, { is: 'attribute', attribute, value: [state] }),
    });
  }
  const typedByStep = (isInput(action) || action.do === 'upload') && isTarget;
  if (was.value !== node.value && !typedByStep) facts.push(...valueFact(comparison, node, node.value ? 3 : 0.3));
  if (node.role === 'combobox' && node.value === undefined && shownText(was) !== shownText(node)) {
    const value = comparison.stable(matchedText(node), [matchedText(node)]);
    if (value) facts.push({ weight: 2, checks: checksOn(comparison, node, { is: 'text', value }) });
  }
  if (was.name !== node.name && !shownText(node)) facts.push(...namedFact(comparison, node, isTarget ? 3 : 1));
  // A star that fills when it is clicked has no other way to say so.
  if (isTarget && !node.name && iconOf(node)?.selector && iconOf(node)?.name !== iconOf(was)?.name)
    facts.push({ weight: 3, checks: () => iconChecks(comparison, node) });
  return facts;
}

function* iconChecks({ seen }: Comparison, node: PageNode): ReturnType<Fact['checks']> {
  const handles = { telling: iconHandles(node), spare: [], vague: [] };
  for (const on of take(locatorsFor(node, seen.setting(seen.after), { handles }), 3)) yield { is: 'visible', on };
}

/** Things that have no text of their own: a dialog, a picture, an icon button, a field that shows what was saved. */
function arrivalFacts(comparison: Comparison, added: PageNode): Fact[] {
  return [
    ...take(
      walk(added, (node) => !!node.unseen),
      300,
    ),
  ].flatMap((node): Fact[] => {
    if (isDialog(node))
      return [
        {
          weight: node.name ? 6 : 2.5,
          topic: node.name && tidy(node.name),
          checks: checksOn(comparison, node, { is: 'visible' }),
        },
      ];
    if (node.value && comparison.said.typed.includes(node.value))
      return valueFact(comparison, node, 5.5).map((fact) => ({ ...fact, topic: node.value }));
    return node.name && !shownText(node) ? namedFact(comparison, node, node.role === 'img' ? 1 : 0.4) : [];
  });
}

function namedFact(comparison: Comparison, node: PageNode, weight: number): Fact[] {
  const { role, name = '' } = node;
  const { seen } = comparison;
  function* checks() {
    const phrase = tidy(name) && comparison.stable(name, [name]);
    if (!role || !phrase) return;
    const handles = { telling: [[{ by: 'role', role, name: phrase } as const]], spare: [], vague: [] };
    for (const on of take(locatorsFor(node, seen.setting(seen.after), { handles }), 3))
      yield { is: 'visible', on } as const;
  }
  return [{ weight, checks }];
}

function orderFact(comparison: Comparison, earlier: PageNode[], items: PageNode[]): Fact {
  const { seen } = comparison;
  function* checks() {
    const setting = seen.setting(seen.after);
    const firstMoved = items.findIndex((item, index) => shownText(item) !== shownText(earlier[index] ?? item));
    const start = Math.max(0, firstMoved - 1);
    const target = seen.after.get(seen.step.targets.on);
    const dragged = items.findIndex((item) => !!target && seen.after.contains(item, target));
    const isShown = (_: PageNode, index: number) =>
      (index >= start && index < start + MAX_ORDERED) || (dragged >= 0 && Math.abs(index - dragged) <= 1);
    const [first] = items;
    const list = first && seen.after.parentOf(first);
    const values = items.filter(isShown).flatMap((item): Phrase[] => {
      const text = keysOf(item, { ...setting, hints: [] })[0]?.text ?? matchedText(item);
      const phrase = comparison.stable(text, [text]);
      return phrase ? [isPattern(phrase) ? [REST, ...phrase, REST] : phrase] : [];
    });
    if (!first || !list || values.length < 2) return;
    const kinds = handlesOf(first, seen.run).vague.slice(0, 2);
    const scopes: Locator[] = [...take(locatorsFor(list, setting), 2), []];
    for (const kind of [...kinds, [{ by: 'selector', css: ':scope > *' } as const]])
      for (const scope of scopes) yield { is: 'order', on: [...scope, ...kind], values } as const;
  }
  return { weight: 7, topic: 'order', checks };
}
