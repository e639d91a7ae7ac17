import { z } from 'zod';
import { describeExchange, hasFailed, relativeTo } from '../browser/journal.ts';
import { describeStep } from '../browser/recording.ts';
import type { Session } from '../browser/session.ts';
import { clip } from '../flow/text.ts';
import { defineTool, sessionInput, sessionManual } from './tool.ts';

const LATEST = 50;

const LISTS = {
  console: ({ driver }: Session) => driver.tabs.journal.console,
  network: ({ driver }: Session) =>
    driver.tabs.journal.requests
      .filter((request) => /^(document|fetch|xhr|eventsource)$/.test(request.type) || hasFailed(request))
      .map((request) => describeExchange(request, driver.run.baseURL)),
  tabs: ({ driver: { tabs, run } }: Session) =>
    tabs.open.map(
      (tab, index) =>
        `${index + 1}. ${relativeTo(run.baseURL, tab.page.url())}${tab === tabs.current ? ' (current)' : ''}`,
    ),
  recording: ({ recording }: Session) =>
    (recording?.steps ?? []).map((step, index) => `${index + 1}. ${describeStep(step)}`),
};

export const browserInspect = defineTool({
  name: 'browser_inspect',
  description: 'List the console, requests, tabs, or numbered recorded steps.',
  manual: {
    summary: `Lists the latest ${LATEST} console messages or requests (without assets that loaded), the open tabs, or the recorded steps with the numbers that \`drop\` takes.`,
    arguments: { what: 'Which list.', ...sessionManual },
  },
  input: { what: z.enum(['console', 'network', 'tabs', 'recording']), ...sessionInput },
  readOnly: true,
  async run({ what }, { session, reply }) {
    if (what !== 'recording' && session.hasPage && !session.driver.tabs.withDialog) await session.driver.look();
    const all = LISTS[what](session);
    const lines = what === 'recording' || what === 'tabs' ? all : all.slice(-LATEST);
    if (all.length === 0) reply.say('Nothing so far.');
    if (lines.length < all.length) reply.say(`The latest ${LATEST} of ${all.length}:`);
    reply.quote(lines.map((line) => clip(session.mask(line), 300)));
  },
});
