import { all, CONTROLS, isField, isShown, labelsOf } from './dom.ts';

/** One of the places where a control says what it is. */
export interface Caption {
  where: string;
  text: string;
  set(text: string): void;
}

function textsIn(element: Element): Text[] {
  return [...element.childNodes].flatMap((child) => {
    if (child instanceof Text) return /\p{L}/u.test(child.data) ? [child] : [];
    return child instanceof HTMLElement && !isField(child) && child.checkVisibility() ? textsIn(child) : [];
  });
}

function written(where: string, element: Element | null): Caption[] {
  const [node] = element ? textsIn(element) : [];
  if (!node) return [];
  const set = (text: string) => {
    node.data = node.data.replace(node.data.trim(), () => text);
  };
  return [{ where, text: node.data.trim(), set }];
}

function attribute(where: string, element: Element | null): Caption[] {
  const text = element?.getAttribute(where)?.trim();
  return text ? [{ where, text, set: (next) => element?.setAttribute(where, next) }] : [];
}

/** A tooltip may end in the control's keyboard shortcut, which is no part of its wording. */
export function splitShortcut(text: string): [wording: string, shortcut: string] {
  const [shortcut = ''] = / - \[.+\]$/.exec(text) ?? [];
  return [text.slice(0, text.length - shortcut.length), shortcut];
}

/** In the order in which they count for its accessible name. */
export function captionsOf(control: HTMLElement): Caption[] {
  return [
    ...written('label', document.getElementById(control.getAttribute('aria-labelledby') ?? '')),
    ...attribute('aria-label', control),
    ...labelsOf(control).flatMap((label) => written('label', label)),
    ...(isField(control) ? [] : written('text', control)),
    ...(control.matches('input[type=button], input[type=submit]') ? attribute('value', control) : []),
    ...attribute('alt', control.querySelector('img')),
    ...attribute('title', control),
    ...attribute('placeholder', control),
  ];
}

/** Those of some texts that no control on the page says. */
export function unused(texts: string[]): string[] {
  const taken = new Set(
    all(CONTROLS)
      .filter(isShown)
      .flatMap(captionsOf)
      .map(({ text }) => text),
  );
  return texts.filter((text) => !taken.has(text));
}
