import { z } from 'zod';
import { describeExchange, hasFailed, relativeTo } from '../browser/journal.ts';
import { describeStep } from '../browser/recording.ts';
import type { Session } from '../browser/session.ts';
import { clip } from '../flow/text.ts';
import { HoverError } from '../project/errors.ts';
import { credentialHider } from '../support/credentials.ts';
import type { Reply } from './reply.ts';
import { defineTool, sessionInput, sessionManual } from './tool.ts';

const LATEST = 50;
const WITH_BODIES = 5;
const BODY_BUDGET = 6000;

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
  description: 'List the console, requests, tabs, or numbered recorded steps. bodies: part of a URL.',
  manual: {
    summary: `Lists the latest ${LATEST} console messages or requests (without assets that loaded), the open tabs, or the recorded steps with the numbers that \`drop\` takes.`,
    arguments: {
      what: 'Which list.',
      bodies: `With \`network\`: shows [what was sent and answered](checks.md#reading-the-pages-calls) in the latest ${WITH_BODIES} calls whose line holds this text.`,
      ...sessionManual,
    },
  },
  input: {
    what: z.enum(['console', 'network', 'tabs', 'recording']),
    bodies: z
      .preprocess((text) => (text === true ? '' : text === false ? undefined : text), z.string().max(2000).optional())
      .optional(),
    ...sessionInput,
  },
  readOnly: true,
  async run({ what, bodies }, { session, reply }) {
    if (bodies && what !== 'network') throw new HoverError('bodies goes with what: "network".');
    if (what !== 'recording' && session.hasPage && !session.driver.tabs.withDialog) await session.driver.look();
    const mask = what === 'network' ? await maskWithCredentials(session) : session.mask;
    if (what === 'network' && bodies !== undefined) return showBodies(session, bodies, reply, mask);
    const all = LISTS[what](session);
    const lines = what === 'recording' || what === 'tabs' ? all : all.slice(-LATEST);
    if (all.length === 0) reply.say('Nothing so far.');
    if (lines.length < all.length) reply.say(`The latest ${LATEST} of ${all.length}:`);
    reply.quote(lines.map((line) => clip(mask(line), 300)));
  },
});

async function maskWithCredentials(session: Session): Promise<Session['mask']> {
  const hide = await credentialHider(session.driver.tabs.context);
  return (text) => hide(session.mask(text));
}

async function showBodies({ driver }: Session, part: string, reply: Reply, mask: Session['mask']): Promise<void> {
  const calls = [...driver.tabs.journal.bodies]
    .map(([exchange, bodies]) => ({ line: mask(describeExchange(exchange, driver.run.baseURL)), ...bodies }))
    .filter(({ line }) => line.toLowerCase().includes(part.trim().toLowerCase()));
  const latest = calls.slice(-WITH_BODIES);
  if (calls.length === 0) reply.say('No call or sent form matches. Without bodies, the requests are listed.');
  if (latest.length < calls.length) reply.say(`The latest ${WITH_BODIES} of ${calls.length} that match:`);
  const room = BODY_BUDGET / latest.length;
  let isCut = false;
  const shown = (label: string, body = '') => {
    const text = mask(body).replace(/\s+/g, ' ').trim();
    isCut ||= text.length > room;
    return text ? [`  ${label}: ${clip(text, room)}`] : [];
  };
  for (const { line, sent, answered } of latest)
    reply.quote([
      clip(line, 300),
      ...shown('sent', sent),
      ...shown('answered', await driver.tabs.attend(Promise.resolve(answered)).catch(() => '')),
    ]);
  if (isCut) reply.say(`Bodies are cut at ${room} characters. The fewer calls match, the more of each is shown.`);
}
