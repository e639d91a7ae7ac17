/** The element that holds the widget. Pages are read without it. */
export const WIDGET_TAG = 'hover-widget';
export const WIDGET_KEY = 'hoverweave.widget';
/** Sent to that element when it lies over something that is about to be clicked. */
export const STEP_ASIDE = 'hover:step-aside';

export const RECORDER_KEY = 'hoverweave.recorder';
export const RECORDER_BINDING = '__hoverGesture';

/** A point in an element, from its corner. */
export interface Spot {
  element: number;
  x: number;
  y: number;
}

/** Something that a person did while recording. Elements are numbers that the page's recorder can look up. */
export type Gesture =
  /** Held back from the page. */
  | ({ kind: 'click' | 'dblclick' | 'rightclick' } & Spot)
  /** Held back. It opens a picker, puts the caret in a field, or selects text: by `clicks` in a row, or by a drag `to`. */
  | ({ kind: 'field'; clicks: number; to?: { x: number; y: number } } & Spot)
  | { kind: 'drag'; element: number; onto: number }
  /** Held back. `press` is a step of its own, and `key` is typing that came while an earlier step was under way. */
  | { kind: 'press' | 'key'; keys: string }
  /** Like `key`, for text that no one key gives. */
  | { kind: 'text'; text: string }
  /** The page has had it already. `id` is the field's id in the tree, and `echo` marks the effect of a held `key`. */
  | { kind: 'edit'; element: number; id?: number; value: string; echo: boolean }
  /** `within` is a point in an element that is a frame. */
  | { kind: 'check'; element: number; is: 'visible' | 'text' | 'value'; within?: { x: number; y: number } }
  /** `arrive` is a new document, whose input waits for the steps under way. `traverse` is the page's own Back. */
  | { kind: 'arrive' | 'traverse' };

/** Input that the driver is about to send, which the page must get. Without `on`, anywhere. */
export type Pass = { presses: number; on?: unknown } | { key: string } | { fills: true };

/** What the recorder's script in a frame offers. */
export interface PageRecorder {
  elementOf(number: number): unknown;
  /** The tree's ids for an element and its ancestors, nearest first. */
  idsOf(number: number): number[];
  focusedId(): number | undefined;
  /** Whether a field has the focus ahead of the held click on it. */
  hasLentFocus(): boolean;
  /** The element at a point of this frame, and where that point is within it. */
  spotAt(x: number, y: number): Spot | undefined;
  /** Resolves once the driver may send that input. */
  letThrough(pass?: Pass): Promise<void>;
  check(element: unknown, is: 'visible' | 'text' | 'value', within?: { x: number; y: number }): void;
  stop(): void;
}
