/** The element that holds the widget. Pages are read without it. */
export const WIDGET_TAG = 'hover-widget';
export const WIDGET_KEY = 'hoverweave.widget';
/** Sent to that element when it lies over something that is about to be clicked. */
export const STEP_ASIDE = 'hover:step-aside';

export const RECORDER_KEY = 'hoverweave.recorder';
export const RECORDER_BINDING = '__hoverGesture';

/** Something that a person did while recording. Elements are numbers that the page's recorder can look up. */
export type Gesture =
  /** Held back from the page. `field` is a click that puts the caret in a text field. */
  | { kind: 'click' | 'dblclick' | 'rightclick' | 'field'; element: number; x: number; y: number }
  | { kind: 'drag'; element: number; onto: number }
  /** Held back. `press` is a step of its own, and `key` is typing that came while an earlier step was under way. */
  | { kind: 'press' | 'key'; element?: number; keys: string }
  /** The page has had it already. `id` is the field's id in the tree, and `echo` marks the effect of a held `key`. */
  | { kind: 'edit'; element: number; id?: number; value: string; echo: boolean }
  | { kind: 'check'; element: number; is: 'visible' | 'text' | 'value' };

/** Input that the driver is about to send, which the page must get. Without `on`, anywhere. */
export type Pass = { presses: number; on?: unknown } | { key: string } | { fills: true };

/** What the recorder's script in a frame offers. */
export interface PageRecorder {
  elementOf(number: number): unknown;
  /** The tree's ids for an element and its ancestors, nearest first. */
  idsOf(number: number): number[];
  letThrough(pass?: Pass): void;
  check(element: unknown, is: 'visible' | 'text' | 'value'): void;
  stop(): void;
}
