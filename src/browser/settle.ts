import type { Activity } from '../flow/page-node.ts';
import { askAgent } from './mirror.ts';
import type { Tab } from './tab.ts';
import type { Tabs } from './tabs.ts';
import type { PageTree } from './tree/page-tree.ts';

export interface Glimpse {
  tree: PageTree;
  /** On the clock of `performance.now()`. */
  at: number;
}

export interface Settled {
  /** The page on its way, for messages that come and go. */
  glimpses: Glimpse[];
  /** Whether the wait ran out. */
  restless: boolean;
  /** Whether it waited out a timer, such as a debounce. */
  delayed: boolean;
  backgroundUrls: Set<string>;
}

const LONGEST_WAIT = 12_000;
const SLICE = 250;
const MAX_GLIMPSES = 8;

/**
 * Waits until the work that the current step started has ended, in the current tab and the one that it acted in.
 * `hurry` skips the rest of an animation, which is not for a page that a person is using.
 */
export async function settle(tabs: Tabs, actedIn: Tab, hurry = true): Promise<Settled> {
  const deadline = performance.now() + LONGEST_WAIT;
  const glimpses: Glimpse[] = [];
  const backgroundUrls = new Set<string>();
  let expectsDownload = false;
  for (;;) {
    await tabs.attend(tabs.waits.ended(deadline));
    const { changes } = tabs.waits;
    const watched = [...new Set([actedIn, tabs.current])].filter((tab) => tab.isOpen);
    const activities = (await tabs.attend(Promise.all(watched.map((tab) => activityIn(tab, hurry))))).flat();
    for (const url of activities.flatMap((activity) => activity.backgroundUrls)) backgroundUrls.add(url);
    if (!expectsDownload && activities.some(({ downloads }) => downloads > tabs.journal.step.downloads.length)) {
      expectsDownload = true;
      tabs.waits.hold('download', 3000);
    }
    const quiet = changes === tabs.waits.changes && activities.every(({ state }) => state === 'quiet');
    if (quiet || performance.now() > deadline) {
      return { glimpses, restless: !quiet, backgroundUrls, delayed: activities.some(({ delayed }) => delayed) };
    }
    if (activities.some(({ state }) => state === 'changing')) {
      const glimpse = { tree: await tabs.read(), at: performance.now() };
      glimpses.splice(MAX_GLIMPSES - 1, 1, glimpse);
    }
  }
}

const NAVIGATING: Activity = { state: 'busy', mayChange: true, backgroundUrls: [], downloads: 0, delayed: false };

export async function activityIn(tab: Tab, hurry = false): Promise<Activity[]> {
  const answers: (Activity | undefined)[] = await tab.mirror
    .askFrames((frame) => askAgent(frame, 'untilQuiet', SLICE, hurry))
    .catch(() => [NAVIGATING]);
  return answers.filter((answer) => answer !== undefined);
}
