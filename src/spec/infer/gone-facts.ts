import { locatorsFor, take } from '../../browser/locate/choose.ts';
import { handlesOf } from '../../browser/locate/handles.ts';
import { keysOf } from '../../browser/locate/keys.ts';
import type { Change } from '../../browser/tree/diff.ts';
import { hasItemRole, isItem, nearestItem } from '../../browser/tree/items.ts';
import { firstTextBlock, isDialog, shownText, textBlocks } from '../../browser/tree/node-text.ts';
import { elementsOf, walk } from '../../browser/tree/page-tree.ts';
import { isTyping } from '../../flow/action.ts';
import { usesPosition } from '../../flow/locator.ts';
import type { PageNode } from '../../flow/page-node.ts';
import type { Comparison } from './evidence.ts';
import type { Fact } from './facts.ts';
import { echoedBy, echoes } from './text-facts.ts';

const MAX_REMOVALS = 20;
const MAX_PARTS = 200;

/** What the step took away. */
export function goneFacts(comparison: Comparison, changes: Change[]): Fact[] {
  const { before, navigated, step } = comparison.seen;
  if (navigated) return absenceFacts(comparison);
  // Moving on to another field closes the suggestions of the last.
  if (isTyping(step.action) && comparison.seen.popupsOpened < 0) return [];
  const removals = changes.flatMap((change) => (change.kind === 'removed' ? [change.before] : []));
  const target = before.get(step.targets.on);
  const holdsTarget = (node: PageNode) => !!target && before.contains(node, target);
  // As when a panel shows the details of something else.
  const isReplaced = changes.some((change) => change.kind === 'added' && partsOf(change.after).some(hasItemRole));

  function weightOf(item: PageNode): number {
    const titles = textBlocks(item, ({ role }) => role === 'button');
    const isMeant = titles.some(
      (title) => echoes(comparison, title) || comparison.said.picked.includes(shownText(title)),
    );
    const standsOut = removals.length <= 3 && titles.length > 0 && !isReplaced;
    return holdsTarget(item) || isMeant || standsOut ? 6 : 2.5;
  }

  return [...removals.filter(holdsTarget), ...removals.slice(0, MAX_REMOVALS)].map((removed) => {
    const parts = partsOf(removed);
    const dialog = parts.find(isDialog);
    const item = dialog ? undefined : itemIn(comparison, removed);
    const isChoice =
      parts.some((node) => /^(option|menuitem|tooltip)/.test(node.role ?? '')) ||
      (holdsTarget(removed) && isMenu(parts));
    const typed = dialog || isChoice ? undefined : lastEchoIn(comparison, removed);
    const whole = dialog ?? (item && hasItemRole(item) ? item : undefined);
    function* checks() {
      const setting = comparison.seen.setting(before);
      const subject = whole ?? typed ?? keysOf(item ?? removed, setting)[0]?.node ?? firstTextBlock(removed) ?? removed;
      const handles =
        subject === whole || subject === item ? undefined : { ...handlesOf(subject, setting.run), vague: [] };
      for (const on of take(locatorsFor(subject, setting, { handles }), 6)) yield { is: 'hidden', on } as const;
    }
    // What holds the button may be only the question that it answered.
    const echoWeight = holdsTarget(removed) ? 5.5 : 6.2;
    const weight = isChoice ? 0.2 : Math.max(item ? weightOf(item) : 0.8, typed ? echoWeight : 0);
    return { weight, topic: 'gone', checks };
  });
}

function partsOf(node: PageNode): PageNode[] {
  return [...take(walk(node), MAX_PARTS)];
}

/** A list of nothing but commands. */
function isMenu(parts: PageNode[]): boolean {
  const items = parts.filter((node) => hasItemRole(node) && shownText(node));
  const isCommand = (item: PageNode) =>
    partsOf(item).some((node) => node.act === 'click' && shownText(node) === shownText(item));
  return items.length > 1 && items.every(isCommand);
}

/** Taking out the last item may take the list with it. A form that closes takes its lists too, and that is no removal. */
function itemIn({ seen }: Comparison, removed: PageNode): PageNode | undefined {
  const isForm = [...take(walk(removed, hasItemRole), MAX_PARTS)].filter(({ act }) => act === 'edit').length > 1;
  if (isForm) return undefined;
  if (isItem(removed, seen.before.parentOf(removed))) return removed;
  const isHeader = (row: PageNode) => elementsOf(row).some(({ role }) => role === 'columnheader');
  return partsOf(removed).find((node) => hasItemRole(node) && !isHeader(node));
}

/** A text with something that the flow typed, and that it has just acted on or that now shows nowhere: it was deleted. */
function lastEchoIn(comparison: Comparison, removed: PageNode): PageNode | undefined {
  const { before, after, recentTargets } = comparison.seen;
  const wasChosen = recentTargets.some((node) => before.contains(removed, node));
  const isGone = (typed: string) =>
    wasChosen || (!shownText(after.root).includes(typed) && !after.nodes.some(({ value }) => value?.includes(typed)));
  const isForm = partsOf(removed).some(({ act }) => act === 'edit');
  return isForm ? undefined : textBlocks(removed).find((block) => echoedBy(comparison, block).some(isGone));
}

/** Deleting something on its own page leads back to the list, where the way to it is gone. */
function absenceFacts(comparison: Comparison): Fact[] {
  const { action, outcome, targets } = comparison.seen.departure ?? {};
  const opened = outcome?.before.get(targets?.on);
  if (!action?.on || !outcome || !opened || usesPosition(action.on)) return [];
  if (!echoes(comparison, opened) && !nearestItem(outcome.before, opened)) return [];
  return [{ weight: 6, topic: 'gone', sinceDeparture: true, checks: () => [{ is: 'hidden', on: action.on }] }];
}
