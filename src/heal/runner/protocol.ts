import type { Chain, Site } from '../../flow/chain.ts';

/** The variable that holds the path of the socket on which the healer listens. */
export const GUIDE_VARIABLE = 'HOVER_HEAL_GUIDE';
/** The variable that holds the path of a JSON file with the text that some source files are to be read as. */
export const OVERLAY_VARIABLE = 'HOVER_HEAL_OVERLAY';

export const ACTIONS =
  /^(click|dblclick|tap|hover|check|uncheck|setChecked|fill|clear|type|pressSequentially|press|selectOption|setInputFiles|focus|selectText|scrollIntoViewIfNeeded|dispatchEvent|dragTo)$/;

/** `state` is that of a control, `content` is a text or an attribute, and `many` is about all of a locator's matches. */
export type Assertion = 'presence' | 'absence' | 'state' | 'content' | 'many';

/** What a spec does with an element: the Playwright method that it acts with, or what it asserts. */
export type Purpose = { does: string; asserts?: undefined } | { does?: undefined; asserts: Assertion };

/** One use of a locator by the running spec. */
export interface Use {
  id: string;
  /** Playwright's id of the page, which is the same for every client of a browser. */
  page: string;
  /** Empty for an assertion on the page itself. */
  chain: Chain;
  purpose: Purpose;
  /** The action or the matcher. */
  call?: Site;
  /** The calls in the project's code that led to it, itself first. */
  callers?: Site[];
  /** Its test is marked with `test.fail`. */
  expectedToFail?: boolean;
  /** What the action was given, where that is text. */
  value?: string;
  /** It is written with a selector, as in `page.click('#save')`. */
  shorthand?: boolean;
  /** The spec waives Playwright's checks that the element is visible and enabled. */
  forced?: boolean;
  timeout?: number;
}

export interface Advice {
  /** To be used in place of the spec's. */
  chain?: Chain;
  /** Nothing more may be done to the page. */
  stop?: boolean;
}

/** What the code in Playwright's worker asks the healer. */
export interface Guide {
  /** Where the healer's browser can be connected to, once it has started. */
  browserEndpoint(): Promise<string>;
  contextOpened(id: string): Promise<void>;
  /** The spec itself answers this address with a server error, to see what the app does. */
  errorStaged(url: string): Promise<void>;
  /** Answers once the element is there, or the page has gone quiet without it. */
  beforeAction(use: Use): Promise<Advice>;
  beforeAssertion(use: Use): Promise<Advice>;
  /** Answers once the assertion has held, or the page has gone quiet. */
  whileAsserting(id: string): Promise<Advice>;
  afterAssertion(id: string, held: boolean): Promise<Advice>;
}

/** Playwright has no public name for one page or context across two clients. */
export function idOf(object: object): string {
  return Reflect.get(object, '_guid');
}
