import { DialogOpen } from '../browser/errors.ts';
import { describeExchange, hasFailed, relativeTo } from '../browser/journal.ts';
import type { RecordedAction } from '../browser/recording.ts';
import type { Session } from '../browser/session.ts';
import { describeDialog } from '../browser/tabs.ts';
import { shownText } from '../browser/tree/node-text.ts';
import type { PageTree } from '../browser/tree/page-tree.ts';
import { passingMessages, viewChanges } from '../browser/view/changes.ts';
import { snapshot } from '../browser/view/snapshot.ts';
import { fill } from '../flow/phrase.ts';
import { clip, tidy } from '../flow/text.ts';
import type { Reply } from './reply.ts';

const MAX_OF_A_KIND = 5;

export function addressLine(session: Session, { url, title }: PageTree): string {
  const address = clip(session.mask(relativeTo(session.driver.run.baseURL, url)), 300);
  return `url: ${address}${title ? ` ${JSON.stringify(clip(session.mask(title), 100))}` : ''}`;
}

/** Tells the agent what has happened since its last reply. `done` are the actions of this call. */
export function reportPage(session: Session, reply: Reply, done: RecordedAction[], { whole = false } = {}): void {
  const { driver, shown } = session;
  const { tree, tabs } = driver;
  // Nobody reads the reply to a cancelled call, so its news waits for the next.
  if (tabs.signal?.aborted) return;
  const events = eventLines(session, done);
  const dialog = tabs.withDialog?.dialog;
  if (dialog) reply.quote([describeDialog(dialog)]);

  const typed = done.flatMap(({ action, targets }) =>
    action.do === 'fill' && targets.on !== undefined
      ? [[targets.on, fill(action.value ?? [], driver.run.bindings)] as const]
      : [],
  );
  const view = whole ? { ...snapshot(tree, session), whole } : viewChanges(shown, tree, session, new Map(typed));
  const address = view.whole || shown.url !== tree.url ? [addressLine(session, tree)] : [];
  const lines = [...session.quotes.splice(0), ...events, ...address, ...view.lines];
  reply.show({ lines, note: view.note });
  if (lines.length === 0 && !dialog && done.length > typed.length) reply.say('Nothing else changed on the page.');
  if (dialog) reply.say(new DialogOpen('').message);

  const last = done.at(-1)?.outcome;
  if (last?.restless) reply.say('The page was still busy when the wait ended. An expect step waits for more.');
  for (const note of new Set(session.notes.splice(0))) reply.say(note);
  session.shown = tree;
}

/** The latest of the messages that the agent has not seen and will not see, each once. */
function unseen(messages: string[], { shown, driver }: Session): string[] {
  // The browser and the tree put spaces in different places.
  const bare = (text: string) => text.replaceAll(' ', '');
  const known = messages.length > 0 ? [shown, driver.tree].map(({ root }) => bare(shownText(root))) : [];
  const news: string[] = [];
  for (const message of messages)
    if (![...known, ...news.map(bare)].some((text) => text.includes(bare(message)))) news.push(message);
  return news.slice(-MAX_OF_A_KIND);
}

function eventLines(session: Session, done: RecordedAction[]): string[] {
  const { tabs, tree, run } = session.driver;
  const { openedTabs, closedTabs, downloads, dialogs, errors, requests, messages } = tabs.journal.takeUnreported();
  const moments = done.flatMap(({ outcome }) => [
    ...outcome.glimpses.map((glimpse) => ({ tree: glimpse.tree, settled: false })),
    { tree: outcome.after, settled: true },
  ]);
  const last = done.at(-1)?.outcome;
  const unanswered = (last?.requests ?? []).filter(
    ({ status, failure, type, url }) =>
      !status && !failure && /^(fetch|xhr)$/.test(type) && !last?.backgroundUrls.has(url),
  );
  const current = `tab ${tabs.open.indexOf(tabs.current) + 1} of ${tabs.open.length}`;
  const kinds: [string, string[]][] = [
    ['new tab', openedTabs.filter((tab) => !closedTabs.includes(tab)).map(() => `now in ${current}`)],
    ['tab closed', closedTabs.filter((tab) => !openedTabs.includes(tab)).map(() => `now in ${current}`)],
    ['downloaded', downloads],
    [
      'answered',
      dialogs
        .slice(0, tabs.withDialog ? -1 : undefined)
        .map(({ type, message }) => `${type} ${JSON.stringify(message)}`),
    ],
    ['came and went', unseen([...messages.map(tidy), ...passingMessages(session.shown, moments, tree)], session)],
    ['uncaught error', errors],
    ['failed request', requests.filter(hasFailed).map((request) => describeExchange(request, run.baseURL))],
    ['no answer yet', unanswered.map((request) => describeExchange(request, run.baseURL))],
  ];
  return kinds.flatMap(([kind, all]) => {
    const texts = [...new Set(all)];
    const lines = texts
      .slice(0, MAX_OF_A_KIND)
      .map((text) => `${kind}: ${clip(session.mask(text).replace(/\s+/g, ' '), 200)}`);
    return texts.length > MAX_OF_A_KIND
      ? [...lines, `${kind}: ${texts.length - MAX_OF_A_KIND} more, which browser_inspect lists`]
      : lines;
  });
}
