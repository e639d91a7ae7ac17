import { stopping, textFieldOf } from './channel.ts';

// An input method is on only while a text field has the focus, and a held click gives it none. So the field is lent
// the focus, unknown to the page, and gives it back just before the driver's own input.

let loan: { from: Element | null } | undefined;
let isQuiet = false;

function activeElement(): Element | null {
  let element = document.activeElement;
  while (element?.shadowRoot?.activeElement) element = element.shadowRoot.activeElement;
  return element;
}

/** What has the focus, as far as the page knows. */
export function focused(): Element | null {
  return loan ? loan.from : activeElement();
}

export const hasLentFocus = () => !!loan;

function moveQuietly(to: Element | null): void {
  isQuiet = true;
  (activeElement() as HTMLElement | null)?.blur();
  (to as HTMLElement | null)?.focus({ preventScroll: true });
  isQuiet = false;
}

/** A click ends an input method's word by moving the focus, which a held click does not do. */
export const confirmComposition = () => moveQuietly(activeElement());

export function lendFocus(field: HTMLElement): void {
  const from = focused();
  if (from && textFieldOf(from)) return;
  moveQuietly(field);
  loan = { from };
}

export function returnFocus(): void {
  if (loan) moveQuietly(loan.from);
  loan = undefined;
}

export function watchFocus(): void {
  const hear = (event: Event) => {
    if (isQuiet) event.stopImmediatePropagation();
    else if (event.type === 'focus' && event.target !== window) loan = undefined;
  };
  for (const type of ['focus', 'blur', 'focusin', 'focusout'])
    addEventListener(type, hear, { capture: true, signal: stopping.signal });
}
