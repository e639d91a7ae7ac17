import { setTimeout as delay } from 'node:timers/promises';
import type { Locator as LiveLocator, Page } from 'playwright-core';
import type { Driver } from '../browser/driver.ts';
import { idsFound } from '../browser/live.ts';
import { activityIn } from '../browser/settle.ts';
import type { Tab } from '../browser/tab.ts';
import { type Chain, chainCode } from '../flow/chain.ts';
import { evaluate, type Scope } from '../flow/code.ts';
import type { PageNode } from '../flow/page-node.ts';

// Long enough for a click's navigation or request to have begun.
const STILL = 120;
const POLL = 20;
const LONGEST_WAIT = 10_000;

// A dev server's own socket brings nothing while a spec runs.
const HOT_RELOAD = /hmr|[?&]token=[\w-]{12}$/;

/** The pages that a server can push to. */
const streams = new WeakSet<Page>();

export function watchStreams(page: Page): void {
  page.on('websocket', (socket) => HOT_RELOAD.test(socket.url()) || streams.add(page));
  page.on(
    'request',
    (request) => request.resourceType() === 'eventsource' && !HOT_RELOAD.test(request.url()) && streams.add(page),
  );
}

/** The tab that a running spec is using. The healer looks at it and leaves the acting to the spec. */
export class Scene {
  readonly driver: Driver;
  readonly tab: Tab;

  constructor(driver: Driver, tab: Tab) {
    this.driver = driver;
    this.tab = tab;
  }

  locate(chain: Chain): LiveLocator {
    return evaluate(chainCode(chain), { tab: () => this.tab.page } as unknown as Scope) as LiveLocator;
  }

  async look(): Promise<void> {
    this.driver.tabs.current = this.tab;
    await this.driver.look();
  }

  /** One entry for each match. A match that the last look did not see, such as a hidden one, is `undefined`. */
  async find(chain: Chain): Promise<(PageNode | undefined)[]> {
    const inFrame = /^(contentFrame|frameLocator)$/.test(chain.at(-1)?.name ?? '');
    const locator = inFrame ? this.locate(chain).locator(':root') : this.locate(chain);
    return (await idsFound(this.driver, locator)).map((id) => this.driver.tree.get(id));
  }

  /**
   * Waits until `isOver`, or until the page has gone quiet. A page with timers, polls or sockets that may still change
   * it gets `patience` more.
   */
  async waitFor(isOver: () => boolean | Promise<boolean>, patience: number, longest = LONGEST_WAIT): Promise<boolean> {
    const { tabs } = this.driver;
    const deadline = performance.now() + longest;
    let lastBusy = performance.now();
    for (;;) {
      if (!this.tab.isOpen || (await isOver())) return true;
      const { changes } = tabs.waits;
      const activities = await tabs.attend(activityIn(this.tab));
      const now = performance.now();
      if (tabs.waits.pending || tabs.waits.changes !== changes || activities.some(({ state }) => state !== 'quiet'))
        lastBusy = now;
      const mayChange = streams.has(this.tab.page) || activities.some((activity) => activity.mayChange);
      if (now > deadline || now - lastBusy > (mayChange ? patience : STILL)) return isOver();
      await delay(POLL);
    }
  }
}
