import type { Page } from 'playwright-core';

export interface Server {
  url: string;
  close(): Promise<void>;
}

/** For one caption: what a product team might reword it to, and the captions of other controls that resemble it. */
export type Wording = [rewordings: string[], lookalikes: string[]];

/** What a change has to know of an app to stay true to it. */
export interface Conventions {
  /** Selects the controls whose caption is data, such as a record's title. */
  data: string;
  /** Selects the rows of records. A control never leaves its row. */
  rows: string;
  /** Matches the start of a class that says what a control is for, where the others say how it looks. */
  purposeClass?: RegExp;
  /** By a text as the app shows it, in lower case. Model-written. */
  words: Record<string, Wording>;
}

export interface App extends Conventions {
  start(): Promise<Server>;
  /** How to get to each screen from the one before it. */
  screens: Record<string, (page: Page) => Promise<unknown>>;
}

export const DRIFTS = ['rename', 're-role', 'move', 'wrap', 'reorder'] as const;
export const LOSSES = ['remove', 'swap'] as const;
export type Kind = (typeof DRIFTS)[number] | (typeof LOSSES)[number];

/** What the last part of a locator goes by. */
export interface Handle {
  text?: string;
  attribute?: string;
  className?: string;
}

/** A change for the page to make. */
export interface Order {
  kinds: Kind[];
  /** The ids of the control, and of the element that its locator finds, which may be its label or its caption. */
  control: number;
  target: number;
  handle: Handle;
  conventions: Conventions;
  rolls: number[];
}

/** What the benchmark's script in the page offers. */
export interface Changer {
  /** Says what it did, or gives `undefined` and leaves the page alone if the order does not suit the control. */
  apply(order: Order): string | undefined;
  /** Whether acting on these matches of a locator is acting on the changed control. */
  isControl(found: Element[]): boolean;
  undo(): void;
}

declare global {
  var healBench: Changer;
}
