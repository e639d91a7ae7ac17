import type { Dice } from '../dice.ts';
import type { Conventions, Handle } from '../types.ts';

/** A control that is being changed. */
export interface Subject {
  control: HTMLElement;
  target: HTMLElement;
  /** The same control in the other rows, which one template draws. */
  twins: HTMLElement[];
  handle: Handle;
  conventions: Conventions;
  dice: Dice;
}

/** Says what it did, or gives `undefined` if it does not suit the control. */
export type Change = (subject: Subject) => string | undefined;

const FIELDS = 'input:not([type=button], [type=submit], [type=hidden]), select, textarea, [contenteditable=true]';
export const CONTROLS = `a, button, input:not([type=hidden]), summary, ${FIELDS}, [role=button], [role=menuitem], [role=tab]`;

export function all(selector: string, within: ParentNode = document): HTMLElement[] {
  return [...within.querySelectorAll<HTMLElement>(selector)];
}

export function isField(element: Element): boolean {
  return element.matches(FIELDS);
}

export function isShown(element: Element): boolean {
  const { width, height } = element.getBoundingClientRect();
  return width > 0 && height > 0 && element.checkVisibility({ visibilityProperty: true });
}

export function labelsOf(control: Element): HTMLElement[] {
  return [...((control as HTMLInputElement).labels ?? [])];
}

export function ancestorsOf(element: Element): HTMLElement[] {
  const parent = element.parentElement;
  return parent && parent !== document.body ? [parent, ...ancestorsOf(parent)] : [];
}

/** A frame loads anew when it is put somewhere else, which cannot be undone. */
export function isMovable(element: Element): boolean {
  return !element.matches('iframe, :has(iframe)');
}

/** The control with what belongs to it alone: its label, its list item, its form row. */
export function unitOf(control: HTMLElement): HTMLElement {
  const isAlone = (holder: HTMLElement) =>
    all(CONTROLS, holder).every((other) => control.contains(other) || !isShown(other));
  const holders = ancestorsOf(control).slice(0, 3).filter(isAlone);
  const labels = labelsOf(control);
  const labelled = labels.length > 0 && holders.find((holder) => labels.every((label) => holder.contains(label)));
  return (
    labelled || holders.find((holder) => holder.matches('li') && holder.textContent === control.textContent) || control
  );
}

export function brief(element: Element): string {
  const name = element.id ? `#${element.id}` : element.classList[0] ? `.${element.classList[0]}` : '';
  return `<${element.localName}${name.slice(0, 50)}>`;
}

export function create(tag: string, className: string, style = ''): HTMLElement {
  const element = Object.assign(document.createElement(tag), { className });
  if (style) element.style.cssText = style;
  return element;
}

const LOOK = ['display', 'cursor', 'position', 'visibility', 'opacity', 'float', 'width', 'height'];

/** A developer would bring the style sheet along. Gives a function that restores the look on the changed element. */
export function lookOf(element: Element): (changed: HTMLElement) => void {
  const before = LOOK.map((name) => [name, getComputedStyle(element).getPropertyValue(name)] as const);
  return (changed) => {
    for (const [name, value] of before)
      if (getComputedStyle(changed).getPropertyValue(name) !== value) changed.style.setProperty(name, value);
  };
}
