import { type Code, code } from './code.ts';
import { type Locator, locatorCode } from './locator.ts';
import type { Phrase } from './phrase.ts';

/** How a native dialog is answered: accepted, dismissed, or with the text for a prompt. */
export type DialogAnswer = boolean | Phrase;

/** One thing that is done to a page, with its elements found by locators. */
export interface Action {
  do: keyof typeof ACTIONS;
  /** The tab that it happens in, numbered from 0 in order of opening. */
  tab: number;
  on?: Locator;
  to?: Locator;
  value?: Phrase;
  /** What the pointer has to be over for `on` to show. */
  reveal?: Locator;
  answers?: DialogAnswer[];
  /** For the two clicks that work a select which the page draws itself. */
  selecting?: 'open' | 'option';
}

interface Operands {
  page: Code;
  /** The element, or the page when the action names none. */
  on: Code;
  to?: Code;
  value: Code;
  options(fields?: Record<string, Code>): Code[];
}

const plain = (method: string) => (it: Operands) => code.call(it.on, method, ...it.options());
const withValue = (method: string) => (it: Operands) => code.call(it.on, method, it.value, ...it.options());

const ACTIONS = {
  click: plain('click'),
  dblclick: plain('dblclick'),
  rightclick: (it: Operands) => code.call(it.on, 'click', ...it.options({ button: code.value('right') })),
  hover: plain('hover'),
  check: plain('check'),
  uncheck: plain('uncheck'),
  fill: withValue('fill'),
  type: withValue('pressSequentially'),
  press: (it: Operands) =>
    it.on === it.page ? code.call(code.member(it.page, 'keyboard'), 'press', it.value) : withValue('press')(it),
  select: withValue('selectOption'),
  upload: (it: Operands) => code.call(it.on, 'setInputFiles', code.helper('projectFile', it.value), ...it.options()),
  /** Opens the file chooser, which is then given `value`. */
  chooseFile: plain('click'),
  drag: (it: Operands) => code.helper('drag', it.on, it.to ?? it.on),
  scroll: (it: Operands) => (it.to ? code.helper('scrollUntil', it.on, it.to) : code.helper('scrollDown', it.on)),
  goto: withValue('goto'),
  back: plain('goBack'),
  reload: plain('reload'),
  tab: (it: Operands) => code.call(it.page, 'bringToFront'),
} satisfies Record<string, (it: Operands) => Code>;

/** The Playwright call for an action. `liveOptions` are for driving the browser, and are never printed. */
export function actionCode(action: Action, liveOptions: Record<string, Code> = {}): Code {
  const page = code.tab(action.tab);
  return ACTIONS[action.do]({
    page,
    on: action.on ? locatorCode(action.on, action.tab) : page,
    to: action.to && locatorCode(action.to, action.tab),
    value: code.phrase(action.value ?? []),
    options: (fields) => code.options({ ...fields, ...liveOptions }),
  });
}

export function revealCode({ reveal, tab }: Action): Code | undefined {
  return reveal && actionCode({ do: 'hover', tab, on: reveal });
}

/** Whether Playwright finds the element once and is done, where a helper would look for it again and again. */
export function isOneCall(action: Action): boolean {
  return action.do !== 'drag' && action.do !== 'scroll';
}

export function loadsPage(action: Action): boolean {
  return action.do === 'goto' || action.do === 'back' || action.do === 'reload';
}

export function isTyping(action: Action): boolean {
  return action.do === 'fill' || action.do === 'type';
}

/** Whether the action only puts something into a form, as opposed to sending it. */
export function isInput(action: Action): boolean {
  return ['fill', 'type', 'check', 'uncheck', 'select'].includes(action.do) || !!action.selecting;
}
