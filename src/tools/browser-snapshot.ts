import { z } from 'zod';
import { findContainers } from '../browser/locate/match.ts';
import type { Session } from '../browser/session.ts';
import { notFound, searchIn, wantedBy } from '../browser/steps/find.ts';
import { nearestItem } from '../browser/tree/items.ts';
import { snapshot } from '../browser/view/snapshot.ts';
import type { PageNode } from '../flow/page-node.ts';
import { fill, parseValue } from '../flow/phrase.ts';
import { addressLine } from './report.ts';
import { defineTool, sessionInput, sessionManual } from './tool.ts';

export const browserSnapshot = defineTool({
  name: 'browser_snapshot',
  description: 'Read the page, the lines holding a text (find), or one container (in). page: unfolded, from 1.',
  manual: {
    summary: 'Replies with the page as text. Long repeats are folded with a count, and an open dialog comes first.',
    arguments: {
      find: 'Shows only the lines that hold this text, in any case.',
      in: 'Shows only this container: a [target](recording.md#targets).',
      page: 'Shows everything unfolded, a page at a time, from 1.',
      ...sessionManual,
    },
  },
  input: {
    find: z.string().trim().min(1).max(2000).optional(),
    in: z.string().max(2000).optional(),
    page: z.number().int().min(1).optional(),
    ...sessionInput,
  },
  readOnly: true,
  async run({ find, in: container, page }, { session, reply }) {
    const tree = await session.driver.look();
    const within = container === undefined ? undefined : await containersFor(session, container);
    const sought = find && fill(parseValue(find), session.driver.run.bindings);
    if (!within && !find) {
      reply.quote([addressLine(session, tree)]);
      session.shown = tree;
    }
    reply.show(snapshot(tree, session, { within, find: sought, page }));
  },
});

async function containersFor(session: Session, written: string): Promise<PageNode[]> {
  const { tree } = session.driver;
  const wanted = await wantedBy(session, written);
  const found = findContainers(searchIn(session), wanted);
  if (found.length === 0) throw await notFound(session, { on: written });
  if (wanted.by !== 'text') return found;
  return tree.inDocumentOrder(found.map((node) => nearestItem(tree, node) ?? tree.parentOf(node) ?? node));
}
