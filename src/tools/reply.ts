import { PageError } from '../browser/errors.ts';
import type { View } from '../browser/view/snapshot.ts';
import { CLOSE, OPEN, quotable } from '../flow/quotation.ts';
import { clip } from '../flow/text.ts';
import { HoverError, messageOf } from '../project/errors.ts';

export interface ToolResult {
  content: ({ type: 'text'; text: string } | { type: 'image'; data: string; mimeType: string })[];
  isError?: boolean;
  [more: string]: unknown;
}

export const LONGEST_REPLY = 16_000;
// Claude Code cuts an error's text at about this length.
export const LONGEST_ERROR = 9500;
export { CLOSE, OPEN };

/** Collects what a tool has to say. It is the one exit, where secrets are masked and the length is kept. */
export class Reply {
  #isError = false;
  readonly #problem: Section[] = [];
  readonly #sections: Section[] = [];
  readonly #images: ToolResult['content'] = [];

  /** Our own words. */
  say(text: string | undefined): void {
    if (text) this.#sections.push({ fromPage: false, text });
  }

  /** Text that comes from a page, and is marked as data. */
  quote(lines: string[]): void {
    if (lines.length > 0) this.#sections.push({ fromPage: true, text: lines.join('\n') });
  }

  show({ lines, note }: View): void {
    this.quote(lines);
    this.say(note);
  }

  image(data: Buffer, mimeType: string): void {
    this.#images.push({ type: 'image', data: data.toString('base64'), mimeType });
  }

  /** Makes the reply an error. The failure comes first, whatever has been said. */
  fail(error?: unknown, preface = ''): void {
    this.#isError = true;
    if (error === undefined) return;
    const message = error instanceof HoverError ? error.message : `Unexpected error: ${messageOf(error)}`;
    this.#problem.push({ fromPage: false, text: preface + message });
    if (error instanceof PageError && error.pageLines.length > 0)
      this.#problem.push({ fromPage: true, text: error.pageLines.join('\n') });
  }

  finish(mask: (text: string) => string): ToolResult {
    const sections: Section[] = [];
    for (const { fromPage, text } of [...this.#problem, ...this.#sections]) {
      const safe = quotable(mask(text));
      const last = sections.at(-1);
      if (last?.fromPage === fromPage) last.text += `\n${safe}`;
      else sections.push({ fromPage, text: safe });
    }
    const text = withinLimit(sections, this.#isError ? LONGEST_ERROR : LONGEST_REPLY).toWellFormed();
    return {
      content: [...(text ? [{ type: 'text' as const, text }] : []), ...this.#images],
      ...(this.#isError && { isError: true }),
    };
  }
}

interface Section {
  fromPage: boolean;
  text: string;
}

/** Takes what is over from the longest sections, so that the short ones, which say what to do, stay whole. */
function withinLimit(sections: Section[], limit: number): string {
  const print = (longest: number) =>
    sections
      .map(({ fromPage, text }) => (fromPage ? `${OPEN}\n${clip(text, longest)}\n${CLOSE}` : clip(text, longest)))
      .join('\n');
  const whole = print(Number.POSITIVE_INFINITY);
  if (whole.length <= limit) return whole;
  const notice = '\nCut short at the length limit. Ask for less at a time: browser_snapshot takes find, in and page.';
  let longest = limit;
  while (longest > 20 && print(longest).length + notice.length > limit) longest = Math.floor(longest * 0.9);
  return clip(print(longest), limit - notice.length) + notice;
}
