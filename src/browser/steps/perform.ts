import type { DialogAnswer } from '../../flow/action.ts';
import { parseKeys } from '../../flow/keys.ts';
import type { Locator } from '../../flow/locator.ts';
import type { Step, Verb } from '../../flow/step.ts';
import { HoverError } from '../../project/errors.ts';
import { DialogOpen } from '../errors.ts';
import { confirmLocator } from '../live.ts';
import { framePrefix } from '../locate/choose.ts';
import { viewStep } from '../probes/index.ts';
import { requestStep } from '../probes/request.ts';
import type { Session } from '../session.ts';
import { describeDialog } from '../tabs.ts';
import { aim, pointerTarget } from './aim.ts';
import { expectStep } from './expect.ts';
import { matchesOf, theOnly } from './find.ts';
import { enterText, select, toggle, upload } from './forms.ts';
import { literalLocator } from './literal.ts';
import { addressOf, assertMayReceive, readAddress, readValue } from './values.ts';

/** A step whose needed fields have been checked. */
type Full = Step & { on: string; to: string; value: string };

async function point(session: Session, step: Full): Promise<void> {
  const verb = step.do as 'click' | 'dblclick' | 'rightclick' | 'hover';
  const retarget = (named: Parameters<typeof pointerTarget>[1]) => pointerTarget(session, named);
  const { node, ...where } = await aim(session, step, { pointing: true, mayBeDisabled: verb === 'hover', retarget });
  const { outcome } = await session.act({ do: verb, ...where }, { on: node.id });
  if (outcome.fileChooser)
    session.notes.push('That opens a file chooser. Use the step upload on the same control in its place.');
}

async function press(session: Session, step: Full): Promise<void> {
  const { driver } = session;
  // Playwright would hold the modifiers down, and then fail on the key.
  const keys = parseKeys(step.value);
  if (!keys)
    throw new HoverError(
      'That is no key. Name one as in Enter, Escape, ArrowDown or Control+K; to enter text, use type.',
    );
  const { node, ...where } =
    step.on === undefined ? { node: undefined, tab: driver.tabs.current.index } : await aim(session, step);
  await session.act({ do: 'press', value: [keys], ...where }, { on: node?.id });
}

async function drag(session: Session, step: Full): Promise<void> {
  const { node, ...where } = await aim(session, step, {
    pointing: true,
    retarget: (named) => pointerTarget(session, named),
  });
  const onto = await aim(session, { on: step.to }, { mayBeDisabled: true });
  await session.act({ do: 'drag', ...where, to: onto.on }, { on: node.id, to: onto.node.id });
}

async function scroll(session: Session, step: Full): Promise<void> {
  const { driver } = session;
  const container = step.on === undefined ? undefined : await aim(session, step, { mayBeDisabled: true });
  const action = { do: 'scroll', tab: driver.tabs.current.index, on: container?.on } as const;
  if (step.to === undefined) return void (await session.act(action, { on: container?.node.id }));

  const naming = { on: step.to };
  const literal = (exact: boolean): Locator | undefined => {
    const own = literalLocator(session, step.to, exact);
    return own && [...(container ? framePrefix(container.node, session.setting()) : []), ...own];
  };
  // In a list that is drawn as it scrolls, "Row 11" is not "Row 110", which may be all that there is so far.
  const endsInNumber = /\d["']$/.test(step.to);
  const present = await matchesOf(session, naming);
  const isThere = present.length > 0 && (!endsInNumber || (await driver.locate(literal(true) ?? []).count()) > 0);
  const to = isThere
    ? (await confirmLocator(driver, theOnly(session, naming, present), session.setting()))?.locator
    : literal(endsInNumber);
  if (!to)
    throw new HoverError(`${step.to} is not on the page. Name what to scroll to by its text, or by role and name.`);
  await session.act({ ...action, to }, { on: container?.node.id });
}

async function answerDialog(session: Session, { value }: Full): Promise<void> {
  const { driver } = session;
  if (!driver.tabs.withDialog) await driver.eventually(() => undefined, 2500).catch(ignoreDialog);
  const dialog = driver.tabs.withDialog?.dialog;
  const word = value.trim().toLowerCase();
  let answer: DialogAnswer = word === 'accept';
  if (word !== 'accept' && word !== 'dismiss') {
    if (dialog && dialog.type() !== 'prompt')
      throw new HoverError(`A ${dialog.type()} dialog takes no text. Answer with accept or dismiss.`);
    assertMayReceive(driver, value, addressOf(driver));
    answer = readValue(driver, value);
  }
  const outcome = await driver.answer(answer);
  const opener = session.strayDialog ? undefined : session.actions.at(-1);
  session.strayDialog &&= !!driver.tabs.withDialog;
  if (opener)
    Object.assign(opener, {
      outcome,
      action: { ...opener.action, answers: [...(opener.action.answers ?? []), answer] },
    });
}

function ignoreDialog(error: unknown): void {
  if (!(error instanceof DialogOpen)) throw error;
}

async function switchTab(session: Session, { value }: Full): Promise<void> {
  const { open } = session.driver.tabs;
  const tab = open[Number(value) - 1];
  if (!tab)
    throw new HoverError(
      `There is no tab ${value}. Tabs are numbered from 1 to ${open.length}; browser_inspect lists them.`,
    );
  await session.act({ do: 'tab', tab: tab.index });
}

async function load(session: Session, step: Full): Promise<void> {
  const { driver } = session;
  const verb = step.do as 'goto' | 'back' | 'reload';
  const { current } = driver.tabs;
  if (verb === 'back' && !(await driver.tabs.attend(current.hasEarlierPage())))
    throw new HoverError('There is no earlier page in this tab. Use goto.');
  const value = verb === 'goto' ? readAddress(driver, step.value) : undefined;
  if (value) await driver.tabs.attend(current.leaveIfHung());
  await session.act({ do: verb, tab: current.index, ...(value && { value }) });
}

const PERFORMERS: Record<Verb, (session: Session, step: Full) => Promise<void>> = {
  click: point,
  dblclick: point,
  rightclick: point,
  hover: point,
  check: (session, step) => toggle(session, 'check', step),
  uncheck: (session, step) => toggle(session, 'uncheck', step),
  fill: (session, step) => enterText(session, 'fill', step),
  type: (session, step) => enterText(session, 'type', step),
  press,
  select,
  upload,
  drag,
  scroll,
  dialog: answerDialog,
  goto: load,
  back: load,
  reload: load,
  tab: switchTab,
  expect: (session, step) =>
    (step.is === 'screenshot' || step.is === 'accessible' ? viewStep : expectStep)(session, step),
  request: requestStep,
};

/** Does one step of an agent's, and records it. The driver's tree has to be current. */
export async function perform(session: Session, step: Step): Promise<void> {
  const dialog = session.driver.tabs.withDialog?.dialog;
  if (dialog && step.do !== 'dialog') throw new DialogOpen(describeDialog(dialog));
  await PERFORMERS[step.do](session, step as Full);
}
