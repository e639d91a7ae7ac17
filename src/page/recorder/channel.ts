import { type Gesture, type Pass, RECORDER_BINDING, WIDGET_TAG } from '../../flow/gesture.ts';
import { AGENT_KEY, type PageAgent } from '../../flow/page-node.ts';

export const agent = (): PageAgent | undefined => Reflect.get(window, Symbol.for(AGENT_KEY));
export const stopping = new AbortController();
const elements: Element[] = [];
/** A gesture may be taken up after its document has gone, and must not then name an element of the next. */
const FIRST_NUMBER = Math.floor(Math.random() * 2 ** 40);

export const gate: {
  pass?: Pass;
  /** Held gestures that have not been done yet. Whatever comes after them has to wait its turn. */
  waiting: number;
  /** Sends a click that is waiting to see whether it becomes a double one. */
  flush?: () => void;
  /** The latest key or text is the driver's. */
  isEcho: boolean;
  /** A key is down that was let through, so the text that it gives is too. */
  isKeysInput?: boolean;
} = { waiting: 0, isEcho: false };

/** Whether a key or a text is the one that the driver has announced. */
export function takePass(key: string): boolean {
  const isAnnounced = !!gate.pass && 'key' in gate.pass && gate.pass.key === key;
  if (isAnnounced) gate.pass = undefined;
  return isAnnounced;
}

export const elementOf = (number: number): Element | undefined => elements[number - FIRST_NUMBER];

export function numberOf(element: Element): number {
  const known = elements.indexOf(element);
  return FIRST_NUMBER + (known >= 0 ? known : elements.push(element) - 1);
}

export function report(gesture: Gesture): void {
  gate.flush?.();
  const isHeld = gesture.kind !== 'edit';
  if (isHeld) gate.waiting++;
  const done = () => isHeld && gate.waiting--;
  Promise.resolve(Reflect.get(window, RECORDER_BINDING)?.(gesture)).then(done, done);
}

/** Not a timer, which a step would count as its own work and wait for. */
export function pause(milliseconds: number): Promise<unknown> {
  return new Promise((end) => AbortSignal.timeout(milliseconds).addEventListener('abort', end));
}

export function hold(event: Event): void {
  event.preventDefault();
  event.stopImmediatePropagation();
}

/** Hears a person's input to the page before the page does. */
export function listen<Type extends keyof WindowEventMap>(
  types: Type[],
  listener: (event: WindowEventMap[Type], target: Element) => void,
): void {
  const hear = (event: WindowEventMap[Type]) => {
    const path = event.composedPath();
    const [target] = path;
    const isWidget = path.some((node) => node instanceof Element && node.localName === WIDGET_TAG);
    // Playwright's own selectOption and fill send untrusted events, as do the app's scripts.
    // Chromium's own `compositionend` is untrusted too.
    const isPersons = event.isTrusted || event.type === 'compositionend';
    if (isPersons && target instanceof Element && !isWidget) listener(event, target);
  };
  for (const type of types) addEventListener(type, hear, { capture: true, signal: stopping.signal });
}

const PICKERS = /^(date|time|datetime-local|month|week|color|range)$/;
const BUTTONS = /^(button|submit|reset|image|checkbox|radio|file)$/;

/** A control that the browser itself draws and works, so that it needs the person's own input. */
export function isPicker(element: Element): boolean {
  return element instanceof HTMLInputElement ? PICKERS.test(element.type) : !!element.closest('select');
}

/** The text field or editor that an element is, or is part of. */
export function textFieldOf(element: Element): HTMLElement | undefined {
  if (element instanceof HTMLInputElement)
    return BUTTONS.test(element.type) || isPicker(element) || element.readOnly ? undefined : element;
  if (element instanceof HTMLTextAreaElement) return element.readOnly ? undefined : element;
  let editor: HTMLElement | undefined;
  for (let node: Element | null = element; node instanceof HTMLElement && node.isContentEditable; ) {
    editor = node;
    node = node.parentElement;
  }
  return editor;
}
