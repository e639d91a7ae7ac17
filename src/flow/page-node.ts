import type { StateAttribute } from './check.ts';

/** A rendered element, as the script in the page reports it. */
export interface PageNode {
  /** Unique across all documents of a browser context, and fixed for the element's life. */
  id: number;
  tag: string;
  /** Strings are text. A run of whitespace other than one space is kept as one line break. */
  children: (PageNode | string)[];
  role?: string;
  name?: string;
  /** What can be done to it. */
  act?: 'click' | 'edit' | 'scroll';
  attributes?: Record<string, string>;
  /** The texts that `getByLabel` finds it by. */
  labels?: string[];
  /** The text with that of hidden descendants, where it has some: Playwright matches against that. */
  fullText?: string;
  /** The class that draws its icon, when it has no name. */
  icon?: string;
  /** The words in the code that a click or an edit runs. */
  handler?: string;
  /** What the components that draw it call it: their keys, some of their props, and the prop that its handler came in. */
  aliases?: string[];
  /** The address that such a component was given, where it is no link. */
  route?: string;
  /** For an svg: a hash of its shapes. */
  outline?: number;
  /** For a submit button: its form. */
  submits?: number;
  /** Never that of a password field. */
  value?: string;
  /** For a native select: each option's label and value. */
  options?: [label: string, value: string, disabled?: true][];
  checked?: boolean | 'mixed';
  states?: Partial<Record<StateAttribute, string>>;
  disabled?: true;
  readOnly?: true;
  invalid?: true;
  password?: 'empty' | 'filled';
  modal?: true;
  inert?: true;
  inline?: true;
  /** Has no box, so that Playwright calls it hidden. */
  boxless?: true;
  /** Out of the accessibility tree, so that `getByRole` does not find it. */
  ariaHidden?: true;
  /** Playwright calls it visible, and people cannot see it. */
  unseen?: 'faded' | 'collapsed';
  /** For a checkbox, radio or file input that cannot be clicked itself: the label that stands in for it. */
  standIn?: number;
  /** For a label: its control. */
  labelOf?: number;
  /** Its text keeps changing by itself, as a clock's does. */
  ticking?: true;
  /** It is, or holds, an iframe. */
  framed?: true;
}

/** On the wire, a subtree that has not changed since the last read is just its id. */
export type WireNode = number | (Omit<PageNode, 'children'> & { children: (WireNode | string)[] });

export interface ReadRequest {
  /** The first id for a document that has not been read before. */
  firstId: number;
  /** The first id and the version of the last reading that the caller holds. */
  known?: { firstId: number; version: number };
  testIdAttribute: string;
}

export interface Reading {
  firstId: number;
  version: number;
  root: WireNode;
  url: string;
  title: string;
  /** The values of password fields, only so that they can be masked wherever the page repeats them. */
  passwords: string[];
  /** What live regions have said since the last read. */
  announced: string[];
  /** The page has more elements than are read. */
  truncated: boolean;
}

export interface Activity {
  /** `changing` is `busy` with something new to see. */
  state: 'quiet' | 'busy' | 'changing';
  /** Timers, requests or sockets that the step did not start could still change the page soon. */
  mayChange: boolean;
  /** Requests of polls, which are not the step's doing. */
  backgroundUrls: string[];
  downloads: number;
  /** The step waited out a timer long enough for a spec to outrun, such as a debounce. */
  delayed: boolean;
}

/** Why a pointer action on an element may need care. */
export interface Approach {
  /** The element that lies over it. */
  coveredBy?: number;
  /** The element that the pointer has to be over for it to show. */
  revealedBy?: number;
  /** The page has changed since it was last read. */
  outdated?: boolean;
}

/** What a locator found. */
export interface Sighting {
  /** An element that was never read has none. */
  ids: (number | undefined)[];
  approach: Approach;
}

/** What the script in the page offers. */
export interface PageAgent {
  /** A `Reading` as JSON, which crosses to Node much faster than an object. */
  read(request: ReadRequest): string;
  beginStep(): void;
  untilQuiet(milliseconds: number, hurry?: boolean): Promise<Activity>;
  idOf(element: unknown): number | undefined;
  /** `approached` is the id of the element whose approach is wanted. */
  identify(elements: unknown[], approached?: number): Sighting;
  /** The same for the elements that were reported with this token. */
  sighted(token: string, approached?: number): Promise<Sighting>;
}

export const AGENT_KEY = 'hoverweave.agent';
export const SIGHTING_EVENT = 'hoverweave.sighting';
export const IDS_PER_DOCUMENT = 100_000_000;
export const MAX_ELEMENTS = 200_000;

const FIELD_ROLES = ['textbox', 'searchbox', 'combobox', 'spinbutton', 'slider', 'listbox'];
export const TOGGLE_ROLES = new Set(['checkbox', 'radio', 'switch', 'menuitemcheckbox', 'menuitemradio']);
export const CONTROL_ROLES = new Set([
  ...FIELD_ROLES,
  ...TOGGLE_ROLES,
  'button',
  'link',
  'tab',
  'menuitem',
  'option',
  'treeitem',
]);

/** Whether what it shows is something that a user put there. */
export function isField(node: PageNode): boolean {
  return (
    node.act === 'edit' || node.tag === 'select' || (node.role !== 'listbox' && FIELD_ROLES.includes(node.role ?? ''))
  );
}
