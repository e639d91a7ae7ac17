import { stripVTControlCharacters } from 'node:util';
import { HoverError, messageOf } from '../project/errors.ts';

export const IF_RIGHT = 'If that is right for the app, it has a bug; otherwise correct the step.';

/** A failure with something from the page to show, which a reply keeps apart from our own words. */
export class PageError extends HoverError {
  readonly pageLines: string[];

  constructor(message: string, pageLines: string[] = []) {
    super(message);
    this.pageLines = pageLines;
  }
}

/** Nothing can be read or done while a native dialog is open. */
export class DialogOpen extends PageError {
  constructor(description: string) {
    super('A dialog is open. Answer it first with the step {do: "dialog", value: "accept"}, "dismiss" or a text.', [
      description,
    ]);
  }
}

/** The app cannot be reached, which says nothing about the flow. */
export class Unreachable extends PageError {}

export class Cancelled extends HoverError {
  constructor() {
    super('The call was cancelled. The recording is kept.');
  }
}

/** The first line of one of Playwright's errors, without the name of the call. */
export function playwrightReason(error: unknown): string {
  const [line = ''] = stripVTControlCharacters(messageOf(error)).split('\n');
  return line.replace(/^\w+\.\w+: (Error: )?/, '').replace(/\.?$/, '.');
}
