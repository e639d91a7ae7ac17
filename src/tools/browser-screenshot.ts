import type { Locator, Page } from 'playwright-core';
import { z } from 'zod';
import { withoutHud } from '../browser/hud.ts';
import type { Session } from '../browser/session.ts';
import { aim } from '../browser/steps/aim.ts';
import { directText, shownText } from '../browser/tree/node-text.ts';
import { AGENT_KEY, type PageAgent } from '../flow/page-node.ts';
import { HoverError } from '../project/errors.ts';
import { defineTool, sessionInput, sessionManual } from './tool.ts';

const LONGEST_SIDE = 2000;
const MARK = 'data-hover-secret';

export const browserScreenshot = defineTool({
  name: 'browser_screenshot',
  description: 'Image of the viewport or an element.',
  manual: {
    summary: `Replies with an image of at most ${LONGEST_SIDE} px a side. Elements that show a secret are painted over.`,
    arguments: { on: 'A [target](recording.md#targets). Without it, the viewport.', ...sessionManual },
  },
  input: { on: z.string().max(2000).optional(), ...sessionInput },
  readOnly: true,
  async run({ on }, { session, reply }) {
    const { driver } = session;
    await driver.look();
    const { page } = driver.tabs.current;
    const element =
      on === undefined ? undefined : driver.locate((await aim(session, { on }, { mayBeDisabled: true })).on);
    session.notes.length = 0;
    const { clip, cut } = await driver.tabs.attend(areaOf(page, element));
    const mask = await driver.tabs.attend(markSecrets(session, true));
    try {
      reply.image(
        await driver.tabs.attend(
          withoutHud(session, () =>
            page.screenshot({ clip, fullPage: !!element, mask, type: 'jpeg', quality: 80, scale: 'css' }),
          ),
        ),
        'image/jpeg',
      );
    } finally {
      if (mask.length > 0) await driver.tabs.attend(markSecrets(session, false));
    }
    if (cut) reply.say(`Cut to ${LONGEST_SIDE} px a side. Name an element further in to see the rest.`);
  },
});

async function areaOf(page: Page, element: Locator | undefined) {
  await element?.scrollIntoViewIfNeeded();
  const view = await page.evaluate(() => ({ x: scrollX, y: scrollY, width: innerWidth, height: innerHeight }));
  const box = element ? await element.boundingBox() : { ...view, x: 0, y: 0 };
  if (!box?.width || !box.height) throw new HoverError('That element has no size, so there is nothing to show.');
  const corner = element ? { x: Math.max(0, box.x + view.x), y: Math.max(0, box.y + view.y) } : box;
  const clip = {
    ...corner,
    width: Math.min(box.width, LONGEST_SIDE - 1),
    height: Math.min(box.height, LONGEST_SIDE - 1),
  };
  return { clip, cut: Math.max(box.width, box.height) > LONGEST_SIDE };
}

/** Marks, or unmarks, the elements that show a secret, and gives locators for them. */
async function markSecrets(session: Session, marked: boolean): Promise<Locator[]> {
  const { tree, tabs } = session.driver;
  const isSecret = (text: string) => session.mask(text) !== text;
  const ids = tree.nodes
    .filter((node) =>
      node.password
        ? node.attributes?.type !== 'password'
        : isSecret(node.value ?? (directText(node) && shownText(node))),
    )
    .map(({ id }) => id);
  if (ids.length === 0) return [];
  await tabs.current.mirror.askFrames((frame) =>
    frame.locator('*').evaluateAll(
      (elements, options) => {
        const agent: PageAgent = Reflect.get(window, Symbol.for(options.key));
        for (const element of elements)
          if (options.ids.includes(agent.idOf(element) ?? -1)) element.toggleAttribute(options.mark, options.marked);
      },
      { key: AGENT_KEY, mark: MARK, ids, marked },
    ),
  );
  return tabs.current.page.frames().map((frame) => frame.locator(`[${MARK}]`));
}
