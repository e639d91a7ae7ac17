// Runs inside Playwright: V8's coverage of one page, and the proof that it has no gaps.
import { randomUUID } from 'node:crypto';
import type { CDPSession, Page } from '@playwright/test';
import type { Range } from '../trace.ts';

/**
 * V8 forgets what ran when a page changes process or somebody else takes the coverage, and does not say so. A marker
 * script is run after each reading: if the next reading lacks it, there was a gap between the two.
 */
export class PageCoverage {
  /** By script URL, for the scripts that have been watched since they began to run. */
  readonly #ranges = new Map<string, Range[]>();
  readonly #loads = new Map<string, number>();
  #session?: CDPSession;
  #marker = '';
  #isUnbroken = true;
  #hasOtherRealms = false;

  async start(page: Page): Promise<void> {
    page.on('worker', () => {
      this.#hasOtherRealms = true;
    });
    const session = await page.context().newCDPSession(page);
    // Whether each function ran is enough, and unlike counting calls it leaves the optimiser on.
    await Promise.all([
      session.send('Profiler.enable'),
      session.send('Profiler.startPreciseCoverage', { callCount: false, detailed: false }),
      this.#mark(session),
    ]);
    this.#session = session;
  }

  noteLoad(url: string, inMainFrame: boolean): void {
    this.#loads.set(url, (this.#loads.get(url) ?? 0) + 1);
    this.#hasOtherRealms ||= !inMainFrame;
  }

  async read(): Promise<void> {
    const session = this.#session;
    if (!session) return;
    const marker = this.#marker;
    const [{ result }] = await Promise.all([session.send('Profiler.takePreciseCoverage'), this.#mark(session)]);
    if (!this.#session) return;
    if (!result.some(({ url }) => url === marker)) {
      this.#isUnbroken = false;
      this.#ranges.clear();
    }
    for (const { url, functions } of result) {
      if (!this.#loads.has(url)) continue;
      const ranges = functions.flatMap(({ ranges: [own] }): Range[] =>
        own ? [[own.startOffset, own.endOffset, own.count > 0]] : [],
      );
      const [first] = ranges;
      const hasBegun = first?.[0] === 0 && first[2] && functions[0]?.functionName === '';
      const known = this.#ranges.get(url);
      if (known || hasBegun) this.#ranges.set(url, [...(known ?? []), ...ranges]);
    }
  }

  /** For when something ran that no reading will show. */
  giveUp(): void {
    this.#session = undefined;
    this.#ranges.clear();
  }

  /** A script that was loaded twice may have run once out of sight: before a gap, in a worker or in another process. */
  rangesOf(url: string): Range[] | undefined {
    const isSure = this.#loads.get(url) === 1 || (this.#isUnbroken && !this.#hasOtherRealms);
    return isSure ? this.#ranges.get(url) : undefined;
  }

  #mark(session: CDPSession): Promise<unknown> {
    this.#marker = `hover-marker-${randomUUID()}`;
    return session.send('Runtime.evaluate', { expression: `0//# sourceURL=${this.#marker}` });
  }
}
