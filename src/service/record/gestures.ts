import type { ElementHandle, Frame, Locator } from 'playwright-core';
import { z } from 'zod';
import type { Driver } from '../../browser/driver.ts';
import type { Action } from '../../flow/action.ts';
import { type Gesture, type PageRecorder, type Pass, RECORDER_KEY } from '../../flow/gesture.ts';
import type { PageNode } from '../../flow/page-node.ts';
import { fill } from '../../flow/phrase.ts';
import { HoverError } from '../../project/errors.ts';

const element = z.number().int().min(0);

/** Any script in the page can call the binding, so what comes through it is checked. */
export const gestureSchema: z.ZodType<Gesture> = z.discriminatedUnion('kind', [
  z.object({ kind: z.enum(['click', 'dblclick', 'rightclick', 'field']), element, x: z.number(), y: z.number() }),
  z.object({ kind: z.literal('drag'), element, onto: element }),
  z.object({ kind: z.enum(['press', 'key']), element: element.optional(), keys: z.string().min(1).max(60) }),
  z.object({
    kind: z.literal('edit'),
    element,
    id: z.number().optional(),
    value: z.string().max(1_000_000),
    echo: z.boolean(),
  }),
  z.object({ kind: z.literal('check'), element, is: z.enum(['visible', 'text', 'value']) }),
]);

const RECORDER = `window[Symbol.for("${RECORDER_KEY}")]`;

export function askRecorder<Name extends 'idsOf' | 'letThrough' | 'stop'>(
  frame: Frame,
  name: Name,
  ...args: Parameters<PageRecorder[Name]>
): Promise<ReturnType<PageRecorder[Name]> | undefined> {
  const asking = frame.evaluate<ReturnType<PageRecorder[Name]>>(`${RECORDER}?.${name}(...${JSON.stringify(args)})`);
  return asking.catch(() => undefined);
}

/** The node that stands for an element in the driver's tree. */
export async function nodeOf(driver: Driver, frame: Frame, number: number): Promise<PageNode> {
  const ids = (await driver.tabs.attend(askRecorder(frame, 'idsOf', number))) ?? [];
  const node = ids.map((id) => driver.tree.get(id)).find(Boolean);
  if (node) return node;
  throw new HoverError('That element left the page before it could be recorded. Do it again.');
}

export async function letThroughEverywhere(driver: Driver, pass?: Pass): Promise<void> {
  await driver.tabs.current.mirror.askFrames((frame) => askRecorder(frame, 'letThrough', pass));
}

async function letPressesThrough(target: ElementHandle | Locator, presses: number): Promise<void> {
  await (target as Locator).evaluate(
    (on, { key, count }) => (Reflect.get(window, Symbol.for(key)) as PageRecorder).letThrough({ presses: count, on }),
    { key: RECORDER_KEY, count: presses },
  );
}

/** Tells the page's recorder that the input for this action is the driver's, and not to be held back. */
export async function announce(driver: Driver, action: Action): Promise<void> {
  if (action.do === 'press') await letThroughEverywhere(driver, { key: fill(action.value ?? [], driver.run.bindings) });
  else if (action.do === 'fill') await letThroughEverywhere(driver, { fills: true });
  else if (action.do === 'drag') await letThroughEverywhere(driver, { presses: 1 });
  else if (action.on && /click|check|chooseFile/.test(action.do))
    await letPressesThrough(driver.locate(action.on, action.tab), action.do === 'dblclick' ? 2 : 1);
}

/** Gives the page a held click on the very spot where it was made, with no locator. */
export async function clickSpot(frame: Frame, { element, x, y }: { element: number; x: number; y: number }) {
  const handle = await frame.evaluateHandle(`${RECORDER}?.elementOf(${element})`);
  const target = handle.asElement() as ElementHandle | null;
  if (!target) return;
  await letPressesThrough(target, 1);
  await target.click({ position: { x, y }, force: true }).finally(() => handle.dispose().catch(() => {}));
}
