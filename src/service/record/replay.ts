import type { Frame } from 'playwright-core';
import type { Outcome } from '../../browser/driver.ts';
import type { Session } from '../../browser/session.ts';
import { perform } from '../../browser/steps/perform.ts';
import { diff } from '../../browser/tree/diff.ts';
import { shownText } from '../../browser/tree/node-text.ts';
import type { PageTree } from '../../browser/tree/page-tree.ts';
import type { Gesture } from '../../flow/gesture.ts';
import { type PageNode, TOGGLE_ROLES } from '../../flow/page-node.ts';
import type { Step } from '../../flow/step.ts';
import { HoverError } from '../../project/errors.ts';
import { askRecorder, clickSpot, nodeOf, nodeWithin } from './gestures.ts';

// Each of these turns a held gesture into the step that an agent would have written, and does it as the agent's is done.

type Of<Kind extends Gesture['kind']> = Gesture & { kind: Kind };

const LONGEST_TEXT = 200;

/** What a click on a node is meant for: the control around it, or the one that it labels. */
function controlAt(tree: PageTree, node: PageNode): PageNode | undefined {
  const found = tree.closest(node, ({ act, labelOf }) => act === 'click' || act === 'edit' || labelOf !== undefined);
  const labelled = tree.get(found?.labelOf);
  return labelled && TOGGLE_ROLES.has(labelled.role ?? '') ? labelled : found;
}

export async function click(session: Session, frame: Frame, gesture: Of<'click' | 'dblclick' | 'rightclick'>) {
  const { driver } = session;
  const hit = await nodeOf(driver, frame, gesture.element);
  const control = controlAt(driver.tree, hit);
  // Playwright clicks the middle of an element, and the middle of a row may be one of its buttons.
  const holdsControls = (node: PageNode) => driver.tree.subtreeOf(node).some((inner) => inner !== node && inner.act);
  const node = control && !(holdsControls(control) && !holdsControls(hit)) ? control : hit;
  if (!control && holdsControls(hit)) return clickBackground(session, frame, gesture);

  const isToggle = gesture.kind === 'click' && TOGGLE_ROLES.has(node.role ?? '') && !node.role?.startsWith('menu');
  const toggling = node.checked === true ? (node.role === 'radio' ? 'click' : 'uncheck') : 'check';
  await perform(session, { do: isToggle ? toggling : gesture.kind, on: session.refs.of(node) });

  const [previous, last] = [session.actions.at(-2), session.actions.at(-1)];
  const opener = previous?.outcome.before.get(previous.targets.on);
  if (last && node.role === 'option' && previous?.action.do === 'click' && opener?.role === 'combobox') {
    previous.action.selecting = 'open';
    last.action.selecting = 'option';
  }
  if (!control && last && didNothing(last.outcome)) session.recording?.steps.pop();
}

function didNothing({ before, after, requests, dialogs, downloads, messages, fileChooser }: Outcome): boolean {
  const happenings = [requests, dialogs, downloads, messages, diff(before, after)].flat();
  return happenings.length === 0 && !fileChooser && before.url === after.url;
}

async function clickBackground(session: Session, frame: Frame, gesture: Of<'click' | 'dblclick' | 'rightclick'>) {
  const { driver } = session;
  const finish = driver.witness(driver.tree);
  await driver.tabs.attend(clickSpot(frame, gesture));
  const { before, after } = await finish();
  const controlsOf = (tree: PageTree) => tree.nodes.flatMap(({ act, id }) => (act ? [id] : [])).join();
  if (controlsOf(before) !== controlsOf(after))
    throw new HoverError(
      'A click on the background changed the page, and a spec cannot aim at it. Use Escape or a button instead.',
    );
}

export async function drag(session: Session, frame: Frame, { element, onto }: Of<'drag'>): Promise<void> {
  const { driver, refs } = session;
  const [from, to] = [await nodeOf(driver, frame, element), await nodeOf(driver, frame, onto)];
  await perform(session, { do: 'drag', on: refs.of(from), to: refs.of(to) });
}

/** The node that has the focus in a frame, unless that is the page as a whole. */
export async function focusedIn({ driver }: Session, frame: Frame): Promise<PageNode | undefined> {
  const node = driver.tree.get(await driver.tabs.attend(askRecorder(frame, 'focusedId')));
  return node?.act && node.tag !== 'body' ? node : undefined;
}

export async function press(session: Session, frame: Frame, keys: string): Promise<void> {
  const node = await focusedIn(session, frame);
  await perform(session, { do: 'press', value: keys, on: node && session.refs.of(node) });
}

export async function check(session: Session, frame: Frame, { element, is, within }: Of<'check'>): Promise<void> {
  const { driver } = session;
  const { tree } = driver;
  const hit = await (within ? nodeWithin(driver, frame, { element, ...within }) : nodeOf(driver, frame, element));
  const labelled = tree.get(tree.closest(hit, ({ labelOf }) => labelOf !== undefined)?.labelOf);
  const node = is === 'value' ? (labelled ?? hit) : hit;
  await perform(session, { do: 'expect', on: session.refs.of(node), ...conditionFor(node, is) });
}

function conditionFor(node: PageNode, is: Of<'check'>['is']): Pick<Step, 'is' | 'value'> {
  if (is === 'visible') return { is };
  if (is === 'text') {
    const text = node.value ?? shownText(node);
    if (!text) throw new HoverError('That element has no text. Check that it is visible instead.');
    return { is, value: text.length > LONGEST_TEXT ? text.slice(0, LONGEST_TEXT).replace(/ \S*$/, '') : text };
  }
  if (TOGGLE_ROLES.has(node.role ?? '')) return { is: node.checked ? 'checked' : 'unchecked' };
  if (node.act !== 'edit' && !node.options)
    throw new HoverError('That element has no value. Point at a field, or check its text instead.');
  return { is, value: node.value ?? '' };
}
