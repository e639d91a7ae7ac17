import { type Code, code } from './code.ts';
import { type Locator, locatorCode } from './locator.ts';
import type { Phrase } from './phrase.ts';

/** The checks that a page's tree cannot answer: each makes a call, takes a picture or runs a scan. */
export const PROBES = ['request', 'screenshot', 'accessible'] as const;

export const AXE_PACKAGE = '@axe-core/playwright';

export interface ApiField {
  path: Phrase;
  expected: Code | 'present' | 'absent';
}

export interface ApiCall {
  method: string;
  address: Phrase;
  /** Sent as JSON, or as plain text if it is a string. */
  body?: Code;
  form?: Code;
  signedOut?: boolean;
  status: number;
  fields: ApiField[];
}

/** What is kept out of a screenshot, besides times, dates and ids. */
export interface Masks {
  /** Texts that give way to a stand-in. */
  texts: Phrase[];
  /** Elements whose content does. */
  contents: Locator[];
  /** Elements that are painted over. */
  pixels: Locator[];
  /** Elements that are taken out, since they are not always there. */
  extras: Locator[];
}

/** The arguments of `callApi` after the page. */
export function callArguments({ method, address, body, form, signedOut }: ApiCall): Code[] {
  const options = { ...(body && { body }), ...(form && { form }), ...(signedOut && { signedOut: code.value(true) }) };
  return [code.value(method), code.phrase(address), ...code.options(options)];
}

/** The second argument of `steadily`. */
export function masksCode({ texts, contents, pixels, extras }: Masks, tab: number): Code {
  const located = (locators: Locator[]) => locators.map((locator) => locatorCode(locator, tab));
  const lists = {
    texts: texts.map(code.phrase),
    contents: located(contents),
    pixels: located(pixels),
    extras: located(extras),
  };
  const used = Object.entries(lists).filter(([, items]) => items.length > 0);
  return { kind: 'object', fields: Object.fromEntries(used.map(([name, items]) => [name, code.list(items)])) };
}

/** Whether a field's path has a `*`, and so stands for the values of many items. */
export function namesMany({ path }: ApiField): boolean {
  return path.some((piece) => typeof piece === 'string' && piece.split('.').includes('*'));
}
