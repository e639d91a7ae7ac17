import type { Action } from '../../flow/action.ts';
import { usesPosition } from '../../flow/locator.ts';
import type { PageNode } from '../../flow/page-node.ts';
import { HoverError } from '../../project/errors.ts';
import { PageError } from '../errors.ts';
import { type Confirmed, confirmLocator } from '../live.ts';
import { handlesOf } from '../locate/handles.ts';
import { keysOf } from '../locate/keys.ts';
import { findContainers } from '../locate/match.ts';
import type { Session } from '../session.ts';
import { hasItemRole } from '../tree/items.ts';
import { isDialog, shownText } from '../tree/node-text.ts';
import type { PageTree } from '../tree/page-tree.ts';
import { outline } from '../view/outline.ts';
import { fitted } from '../view/snapshot.ts';
import { containerText, findOne, listed, matchesOf, type Naming, nameOf, searchIn, wantedBy } from './find.ts';

/** An element that is ready to be acted on, and how the spec will find it. */
export interface Aim extends Pick<Action, 'tab' | 'reveal'> {
  on: NonNullable<Action['on']>;
  node: PageNode;
}

interface Aiming {
  /** The pointer has to reach it. */
  pointing?: boolean;
  mayBeDisabled?: boolean;
  /** From the element that was named to the one to act on. */
  retarget?(node: PageNode): PageNode;
}

const ATTEMPTS = 3;

export async function aim(session: Session, naming: Naming, aiming: Aiming = {}): Promise<Aim> {
  const hovered = await hoverToReveal(session, naming);
  for (let attempt = 1; attempt <= ATTEMPTS; attempt++) {
    const named = await findOne(session, naming);
    const { tree } = session.driver;
    const found = await aimAt(session, aiming.retarget?.(named) ?? named, aiming, containerText(session, naming));
    if (found && (tree === session.driver.tree || !(await isReused(session, naming, named))))
      return { ...found, reveal: hovered ?? found.reveal };
    await session.driver.look();
  }
  throw new HoverError(
    `${nameOf(naming)} keeps being drawn anew, or Playwright cannot reach it. Try again, or name an element inside or around it.`,
  );
}

/** Whether the element is still there, but no longer the one that the step names. */
async function isReused(session: Session, naming: Naming, { id }: PageNode): Promise<boolean> {
  return !!session.driver.tree.get(id) && (await findOne(session, naming)).id !== id;
}

/** Gives `undefined` when the element has left the page since it was read. */
export async function aimAt(
  session: Session,
  node: PageNode,
  { pointing, mayBeDisabled }: Aiming,
  named = '',
): Promise<Aim | undefined> {
  const { driver } = session;
  const isEnabled = () =>
    !driver.tree.closest(node, ({ id, act }) => act && driver.tree.get(id)?.disabled) || undefined;
  if (!mayBeDisabled && !(await driver.eventually(isEnabled, 2500)))
    throw new PageError(
      'It is disabled. Do first what enables it, such as filling in the required fields.',
      listed(session, [node]),
    );
  const current = driver.tree.get(node.id);
  const setting = session.setting(named);
  const found = current && (await confirmLocator(driver, current, setting, { pointing }));
  if (!current || !found) return undefined;
  const cover = driver.tree.get(found.coveredBy);
  // A caption lets the pointer through to the shape behind it, and the two are one control.
  const whole = cover && !current.act && driver.tree.closest(current, ({ act }) => act === 'click');
  if (whole && driver.tree.contains(whole, cover)) return aimAt(session, whole, { pointing, mayBeDisabled }, named);
  const widget = widgetAround(driver.tree, current, found.coveredBy);
  if (widget?.labelOf === current.id)
    return aimAt(session, pointerTarget(session, { ...current, standIn: widget.id }), { pointing }, named);
  if (widget) {
    const climb = driver.tree.ancestorsOf(current).slice(0, driver.tree.ancestorsOf(current).indexOf(widget) + 1);
    found.locator = [...found.locator, ...climb.map(() => ({ by: 'parent' }) as const)];
  } else if (found.coveredBy !== undefined) await assertReachable(session, current, found);
  if (usesPosition(found.locator))
    session.notes.push(
      'One element could only be found by its position, which breaks when the page is reordered. A label or test id in the app would fix that.',
    );

  const revealer = session.actions.at(-1)?.action.do === 'hover' ? undefined : driver.tree.get(found.revealedBy);
  const reveal =
    revealer && revealer.tag !== 'body' && revealer.tag !== 'html'
      ? await confirmLocator(driver, revealer, setting)
      : undefined;
  if (found.outdated || (!widget && found.coveredBy !== undefined)) await driver.look();
  return { node: current, on: found.locator, tab: driver.tabs.current.index, reveal: reveal?.locator };
}

/** For an input under its own drawing, such as a box, a track or a chosen value: the label or wrapper that holds both. */
function widgetAround(tree: PageTree, input: PageNode, coveredBy: number | undefined): PageNode | undefined {
  const cover = tree.get(coveredBy);
  if (!cover || input.tag !== 'input' || !/checkbox|radio|switch|combobox/.test(input.role ?? '')) return undefined;
  const holdsBoth = (node: PageNode) => tree.contains(node, cover) && !/^(body|html)$/.test(node.tag);
  const widget =
    tree.closest(cover, ({ labelOf }) => labelOf === input.id) ?? tree.ancestorsOf(input).slice(0, 3).find(holdsBoth);
  const inside = widget ? tree.subtreeOf(widget) : [];
  const isRival = (node: PageNode) => node !== input && node.role && (node.act || isDialog(node));
  return widget?.labelOf === input.id || (inside.length <= 12 && !inside.some(isRival)) ? widget : undefined;
}

/** A sticky header may cover an element only until Playwright scrolls, so a trial click has the last word. */
async function assertReachable(session: Session, node: PageNode, { locator, coveredBy }: Confirmed): Promise<void> {
  const { driver } = session;
  const trial = () =>
    driver
      .locate(locator)
      .hover({ trial: true, timeout: 1000 })
      .then(
        () => true,
        () => undefined,
      );
  // A loading screen goes by itself.
  if (await driver.eventually(() => driver.tabs.attend(trial()), 1500)) return;
  const { tree } = driver;
  const hit = tree.get(coveredBy);
  if (hit && tree.contains(hit, node) && !hit.framed && !tree.nodes.some(isDialog))
    throw new PageError(
      'A click there lands on its container: it takes no pointer events now, or its container draws over it. Do first what enables it.',
      listed(session, [node]),
    );
  const dialog =
    hit && (tree.closest(hit, isDialog) ?? tree.nodes.findLast((other) => isDialog(other) && !other.ariaHidden));
  const cover = dialog ?? (hit && tree.closest(hit, (above) => shownText(above) || above.act));
  const lines =
    cover && cover.tag !== 'body' && tree.subtreeOf(cover).length < tree.nodes.length / 1.2
      ? fitted(outline(tree, cover), session, 300).lines
      : [];
  const blank = `<${hit?.tag} class=${JSON.stringify(hit?.attributes?.class ?? '')}>`;
  throw new PageError(
    'It is covered by what is shown below, so nothing was clicked. Close that first, with its own button or Escape.',
    lines.length > 0 ? lines : [blank],
  );
}

/** A row's controls may show only under the pointer, so the row is hovered before they are given up on. */
async function hoverToReveal(session: Session, naming: Naming): Promise<Action['reveal']> {
  if (naming.in === undefined || (await matchesOf(session, naming)).length > 0) return undefined;
  const [container, rival] = findContainers(searchIn(session), await wantedBy(session, naming.in));
  const { driver } = session;
  const found =
    container &&
    !rival &&
    (await confirmLocator(driver, container, session.setting(containerText(session, naming)), { pointing: true }));
  if (!found || found.coveredBy !== undefined) return undefined;
  await driver.act({ do: 'hover', tab: driver.tabs.current.index, on: found.locator });
  return (await matchesOf(session, naming)).length > 0 ? found.locator : undefined;
}

/** What to put the pointer on: the label that draws a control, or the title of a card that has no role. */
export function pointerTarget(session: Pick<Session, 'setting'>, node: PageNode): PageNode {
  const setting = session.setting();
  const { tree, run } = setting;
  const drawn = tree.get(node.standIn);
  const target = drawn ?? node;
  if (handlesOf(target, run).telling.length > 0 || (!drawn && (node.role || hasItemRole(node) || node.act !== 'click')))
    return target;
  const isPlain = ({ node: key }: { node: PageNode }) =>
    tree.closest(key, (above) => above === target || above.act) === target;
  return keysOf(target, setting).find(isPlain)?.node ?? target;
}
