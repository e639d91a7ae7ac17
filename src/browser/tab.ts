import type { CDPSession, Dialog, Page } from 'playwright-core';
import { within } from '../support/activity.ts';
import type { Journal } from './journal.ts';
import { Mirror } from './mirror.ts';
import type { Waits } from './waits.ts';

const LOAD_PATIENCE = 5000;

/** A page, with what Playwright does not tell early enough: that a navigation or a popup is on its way. */
export class Tab {
  readonly index: number;
  readonly page: Page;
  readonly mirror: Mirror;
  readonly ready: Promise<unknown>;
  /** The tab that was current when this one opened. */
  opener?: Tab;
  dialog?: Dialog;
  crashed = false;
  /** A script of its page had to be stopped. */
  #hasHung = false;
  #devtools?: CDPSession;

  constructor(
    index: number,
    page: Page,
    { journal, waits, testIdAttribute }: { journal: Journal; waits: Waits; testIdAttribute: string },
  ) {
    this.index = index;
    this.page = page;
    this.mirror = new Mirror(page, testIdAttribute);
    page.on('load', () => {
      journal.loaded = true;
      // Playwright takes a moment to set itself up in each document, which is better spent before the first step.
      page
        .locator('head')
        .count()
        .catch(() => {});
    });
    page.on('download', (download) => {
      journal.note('downloads', download.suggestedFilename());
      waits.release('download');
    });
    // With a listener, no native chooser opens that nobody could close.
    page.on('filechooser', () => {
      journal.step.fileChooser = true;
    });
    this.ready = this.#listen(waits).catch(() => {});
  }

  get isOpen(): boolean {
    return !this.crashed && !this.page.isClosed();
  }

  /** Whether the page's main thread takes a moment to answer within that time. */
  async responds(milliseconds: number): Promise<boolean> {
    const ping = this.#devtools?.send('Runtime.evaluate', { expression: '1' }).catch(() => true);
    return !ping || !!(await within(milliseconds, ping));
  }

  /** The blank page that a tab starts on is not one to go back to. */
  async hasEarlierPage(): Promise<boolean> {
    const history = await this.#devtools?.send('Page.getNavigationHistory');
    return !!history?.entries[history.currentIndex - 1]?.url.startsWith('http');
  }

  /** A timer can start an endless loop again as often as it is stopped, and such a page never lets a navigation in. */
  async leaveIfHung(): Promise<void> {
    if (!this.#hasHung || (await this.responds(1000))) return;
    const disableScripts = (value: boolean) => this.#devtools?.send('Emulation.setScriptExecutionDisabled', { value });
    await disableScripts(true);
    await this.stopScript();
    await this.page.goto('about:blank').finally(() => disableScripts(false));
    this.#hasHung = false;
  }

  async stopScript(): Promise<void> {
    this.#hasHung = true;
    await within(
      1000,
      Promise.resolve(this.#devtools?.send('Runtime.terminateExecution')).catch(() => {}),
    );
  }

  async stopLoading(): Promise<void> {
    await within(
      1000,
      Promise.resolve(this.#devtools?.send('Page.stopLoading')).catch(() => {}),
    );
  }

  async #listen(waits: Waits): Promise<void> {
    const devtools = await this.page.context().newCDPSession(this.page);
    this.#devtools = devtools;
    const frames = new Set<string>();
    const hold = (frameId: string, milliseconds: number) => {
      frames.add(frameId);
      waits.hold(frameId, milliseconds);
    };
    const release = ({ frameId }: { frameId: string }) => {
      frames.delete(frameId);
      waits.release(frameId);
    };
    devtools.on('Page.frameRequestedNavigation', ({ frameId, disposition }) => {
      if (disposition === 'currentTab') hold(frameId, 500);
    });
    devtools.on('Page.frameStartedLoading', ({ frameId }) => hold(frameId, LOAD_PATIENCE));
    devtools.on('Page.frameStoppedLoading', release);
    devtools.on('Page.frameDetached', release);
    devtools.on('Page.windowOpen', () => waits.hold('popup', 3000));
    this.page.on('close', () => {
      for (const frameId of frames) waits.release(frameId);
    });
    await devtools.send('Page.enable');
  }
}
