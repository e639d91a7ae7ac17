import { locatorsFor, take } from '../../browser/locate/choose.ts';
import { forSourceOf } from '../../browser/locate/handles.ts';
import { keysOf, type Setting } from '../../browser/locate/keys.ts';
import { MONEY } from '../../browser/locate/varying.ts';
import type { Change } from '../../browser/tree/diff.ts';
import { hasItemRole, nearestItem } from '../../browser/tree/items.ts';
import { isDialog, isLiveRegion, matchedText, shownText, textBlocks } from '../../browser/tree/node-text.ts';
import type { Locator } from '../../flow/locator.ts';
import type { PageNode } from '../../flow/page-node.ts';
import { isPattern, literalText, REST } from '../../flow/phrase.ts';
import { hasLetters } from '../../flow/text.ts';
import type { Comparison } from './evidence.ts';
import type { Fact } from './facts.ts';

const MAX_TEXTS = 600;
const MESSAGE_CLASS = /toast|snack|notif|flash|alert|message|banner|success|error/i;

function isMessage({ after }: Comparison['seen'], node: PageNode): boolean {
  const around = [node, ...after.ancestorsOf(node).slice(0, 4)];
  return around.some(
    (above) =>
      (isLiveRegion(above) || MESSAGE_CLASS.test(above.attributes?.class ?? '')) && shownText(above).length <= 400,
  );
}

/** One fact for each block of text that the step brought or changed. */
export function textFacts(comparison: Comparison, changes: Change[]): Fact[] {
  const { seen } = comparison;
  const edited = new Set(
    changes.flatMap((change) => (change.kind === 'changed' && !seen.navigated ? textBlocks(change.after) : [])),
  );
  const blocks = seen.newTexts.filter((node) => !node.boxless);
  // In a flood of text, what the flow typed must not be missed for coming late.
  const candidates = blocks.filter((node, index) => index < MAX_TEXTS || echoes(comparison, node));
  const heading = blocks
    .map((node) => seen.after.closest(node, ({ role }) => role === 'heading'))
    .filter((node) => node !== undefined)
    .sort((a, b) => a.tag.localeCompare(b.tag))[0];
  return candidates.map((node) => {
    const isHeading = !!heading && seen.after.contains(heading, node);
    const weight = weightOf(comparison, node, { edited: edited.has(node), isHeading, few: blocks.length <= 3 });
    return { weight, topic: shownText(node), checks: () => textChecks(comparison, node, edited.has(node)) };
  });
}

export function echoes({ said }: Comparison, node: PageNode): boolean {
  return said.typed.some((text) => text.length >= 3 && shownText(node).includes(text));
}

function weightOf(
  comparison: Comparison,
  node: PageNode,
  traits: { edited: boolean; isHeading: boolean; few: boolean },
): number {
  const { seen, said } = comparison;
  const { after } = seen;
  const text = shownText(node);
  const around = [node, ...after.ancestorsOf(node)];
  if (node.ticking || around.some(({ role }) => /^(option|menuitem|tooltip|timer)/.test(role ?? ''))) return 0.7;

  let weight = traits.few ? 3 : 1;
  if (isMessage(seen, node) && hasLetters(text)) weight += 5;
  if (traits.isHeading) weight += around.some(isDialog) ? 3 : 4;
  if (echoes(comparison, node)) weight += 4;
  else if (said.picked.slice(-6).some((picked) => picked.length >= 4 && text !== picked && text.includes(picked)))
    weight += 1;
  if (text.search(MONEY) >= 0) {
    const line = around.slice(0, 3).findLast((above) => shownText(above).length <= 60) ?? node;
    weight += /(?<!sub|sub-|sub )total|to pay|due|balance/i.test(shownText(line)) ? 4 : 0.5;
  }
  if (traits.edited) weight += 2;
  if (around.some(({ role }) => role === 'button') || node.labelOf !== undefined) weight -= traits.edited ? 1 : 2.2;
  if (
    around.some(({ role }) => role === 'navigation' || role === 'contentinfo' || role === 'columnheader') &&
    !traits.edited
  )
    weight -= 0.5;
  if (text.length > 200 || !/[\p{L}\p{N}]/u.test(text)) weight -= 2.5;
  return Math.max(weight, 0.1);
}

function* textChecks(comparison: Comparison, node: PageNode, edited: boolean): ReturnType<Fact['checks']> {
  const { seen } = comparison;
  const { before, after } = seen;
  const phrase = comparison.stableText(node);
  if (
    !phrase ||
    (isPattern(phrase) &&
      !/[\p{L}\p{N}$€£]/u.test(literalText(phrase)) &&
      phrase.every((piece) => typeof piece === 'string' || piece.hole !== 'unique'))
  )
    return;
  const setting = seen.setting(after);

  // Asserting on a region that was there before shows what it said instead, on the day that this fails.
  const region = after.closest(node, ({ role }) => role === 'status' || role === 'alert');
  if (
    region &&
    before.get(region.id) &&
    matchedText(region) === matchedText(node) &&
    after.nodes.filter(({ role }) => role === region.role).length === 1
  ) {
    const handles = { telling: [[{ by: 'role', role: region.role ?? '' } as const]], spare: [], vague: [] };
    const stacks = region !== node && !before.get(node.id);
    const value = forSourceOf(
      region,
      stacks && isPattern(phrase) ? [REST, ...phrase.filter((piece) => piece !== REST), REST] : phrase,
    );
    for (const on of take(locatorsFor(region, setting, { handles }), 1))
      yield { is: stacks ? 'contains' : 'text', on, value };
  }
  const named = after.closest(
    node,
    (above) => /^(heading|button|link|tab)$/.test(above.role ?? '') && !above.ariaHidden,
  );
  const item = isMessage(seen, node) ? undefined : scopeOf(node, setting, edited);
  const ways: [PageNode, Locator][] = [[node, [{ by: 'text', text: forSourceOf(node, phrase) }]]];
  if (named?.role && named.name === matchedText(node))
    ways.unshift([named, [{ by: 'role', role: named.role, name: phrase }]]);
  for (const [subject, handle] of ways) {
    const handles = { telling: [handle], spare: [], vague: [] };
    for (const on of take(locatorsFor(subject, setting, { handles, item: item ?? null }), 5)) {
      yield { is: 'visible', on };
      yield { is: 'visible', on: [...on, { by: 'visible' }] };
    }
  }
}

/** The row that a cell belongs to, or the caption that gives a bare figure its meaning. */
function scopeOf(node: PageNode, setting: Setting, edited: boolean): PageNode | undefined {
  const { tree } = setting;
  const isTitledElsewhere = (container: PageNode) => {
    const [title] = keysOf(container, setting);
    return container !== node && !!title && !tree.contains(node, title.node);
  };
  const item = nearestItem(tree, node);
  if (item && (hasItemRole(item) || edited) && tree.subtreeOf(item).length <= 80 && isTitledElsewhere(item))
    return item;
  if (hasLetters(shownText(node))) return undefined;
  return tree
    .ancestorsOf(node)
    .slice(0, 3)
    .find((above) => shownText(above).length <= 200 && isTitledElsewhere(above));
}
