import { WIDGET_KEY } from '../flow/gesture.ts';
import type { WidgetLink } from '../flow/widget-protocol.ts';

/** What the loader sets up for the scripts that come later. Each of those is a bundle of its own. */
export interface Shell {
  link: WidgetLink;
  host: HTMLElement;
  root: ShadowRoot;
  /** The page's latest uncaught errors. */
  errors: string[];
  /** Set by the `locate` script. */
  locatorOf?(element: Element): string;
}

export const SHELL_KEY = Symbol.for(WIDGET_KEY);

export function theShell(): Shell {
  return Reflect.get(window, SHELL_KEY);
}
