import { locatorsFor, take } from '../../browser/locate/choose.ts';
import { forSourceOf } from '../../browser/locate/handles.ts';
import { isLeftover, keysOf, type Setting } from '../../browser/locate/keys.ts';
import { MONEY } from '../../browser/locate/varying.ts';
import type { Change } from '../../browser/tree/diff.ts';
import { hasItemRole, nearestItem } from '../../browser/tree/items.ts';
import {
  firstTextBlock,
  isDialog,
  isLiveRegion,
  matchedText,
  shownText,
  textBlocks,
} from '../../browser/tree/node-text.ts';
import { isTyping } from '../../flow/action.ts';
import type { Locator } from '../../flow/locator.ts';
import type { PageNode } from '../../flow/page-node.ts';
import { isPattern, literalText, REST } from '../../flow/phrase.ts';
import { hasLetters } from '../../flow/text.ts';
import type { Comparison, Evidence } from './evidence.ts';
import type { Fact } from './facts.ts';

const MAX_TEXTS = 600;
const MESSAGE_CLASS = /toast|snack|notif|flash|alert|success|error/i;
const NOTICE_CLASS = /message|banner/i;

/** The whole message that a text is part of. */
function messageAround({ after, navigated, writes }: Evidence, node: PageNode): PageNode | undefined {
  // On a page that was only opened, a notice tells of today's data: "No entries", "3 tasks are due".
  const mayAnswer = !navigated || writes.length > 0;
  return [node, ...after.ancestorsOf(node).slice(0, 4)].findLast((above) => {
    const classes = above.attributes?.class ?? '';
    const looksLike = isLiveRegion(above) || MESSAGE_CLASS.test(classes) || (mayAnswer && NOTICE_CLASS.test(classes));
    return looksLike && shownText(above).length <= 400;
  });
}

/** In a dialog without a heading, the first text does its job. */
function isDialogTitle({ before, after }: Evidence, node: PageNode): boolean {
  const dialog = after.closest(node, isDialog);
  return (
    !!dialog && !dialog.name && !before.get(dialog.id) && firstTextBlock(dialog, ({ act }) => act === 'click') === node
  );
}

/** "Success" heads every toast, and the sentence under it says of what. */
function isBareTitle({ after, newTexts }: Evidence, node: PageNode, message: PageNode): boolean {
  const text = shownText(node);
  const saysMore = (other: PageNode) => after.contains(message, other) && /\p{L} +\p{L}/u.test(shownText(other));
  return /^\p{L}{1,12}[!.:]?$/u.test(text) && newTexts.some(saysMore);
}

/** Whether a part of the page away from the step has only gone back to what it said before, as a side panel does. */
function hasReverted(seen: Evidence, node: PageNode): boolean {
  const { before, after, step } = seen;
  const part = after.closest(node, ({ id }) => before.get(id));
  const target = after.get(step.targets.on);
  const was = before.get(part?.id);
  const wordsIn = (some: PageNode) => shownText(some).replace(/\d+|s\b/g, '');
  // A count that is back where it was does tell of the step.
  if (!part || !was || seen.navigated || wordsIn(was) === wordsIn(part)) return false;
  if (target && after.contains(nearestItem(after, part) ?? part, target)) return false;
  return seen.setting(after).earlier.some((tree) => {
    const then = tree.get(part.id);
    return then && shownText(then) === shownText(part);
  });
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
  const heading =
    blocks
      .map((node) => seen.after.closest(node, ({ role }) => role === 'heading'))
      .filter((node) => node !== undefined)
      .sort((a, b) => a.tag.localeCompare(b.tag))[0] ?? blocks.find((node) => isDialogTitle(seen, node));
  // Suggestions show what the app holds today, and no outcome.
  const suggests = isTyping(seen.step.action) && seen.popupsOpened > 0;
  return candidates.map((node) => {
    const isHeading = !!heading && seen.after.contains(heading, node);
    const few = blocks.length <= 3 && !suggests;
    const weight = weightOf(comparison, node, { edited: edited.has(node), isHeading, few });
    return { weight, topic: topicOf(comparison, node), checks: () => textChecks(comparison, node, edited.has(node)) };
  });
}

export function echoedBy({ said }: Comparison, node: PageNode): string[] {
  return said.typed.filter((text) => text.length >= 3 && shownText(node).includes(text));
}

export function echoes(comparison: Comparison, node: PageNode): boolean {
  return echoedBy(comparison, node).length > 0;
}

/** A typed value is asserted once, in however many places it shows. A message or a figure says more than the value. */
function topicOf(comparison: Comparison, node: PageNode): string {
  const text = shownText(node);
  const [typed, ...more] = new Set(echoedBy(comparison, node));
  if (!typed || more.length > 0 || messageAround(comparison.seen, node)) return text;
  return /\d/.test(text.replace(typed, '')) ? text : typed;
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

  if (isLeftover(text, { run: seen.run, hints: said.typed })) return 0;
  const message = messageAround(seen, node);
  if (message && !echoes(comparison, node) && isBareTitle(seen, node, message)) return 2;

  let weight = traits.few ? 3 : 1;
  if (message && hasLetters(text)) weight += 5;
  if (traits.isHeading) weight += around.some(isDialog) ? 3 : 4;
  // The token shows that it is this run's doing.
  if (echoes(comparison, node)) weight += text.includes(seen.run.bindings.unique) ? 5 : 4;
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
  if (weight >= 3 && !message && !echoes(comparison, node) && hasReverted(seen, node)) weight = 2.9;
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
  const item = messageAround(seen, node) ? undefined : scopeOf(node, setting, edited);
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
