import type { ElementHandle, Frame, Locator } from 'playwright-core';
import { z } from 'zod';
import type { Driver } from '../../browser/driver.ts';
import type { Action } from '../../flow/action.ts';
import { type Gesture, type PageRecorder, type Pass, RECORDER_KEY, type Spot } from '../../flow/gesture.ts';
import type { PageNode } from '../../flow/page-node.ts';
import { fill } from '../../flow/phrase.ts';
import { HoverError } from '../../project/errors.ts';

const element = z.number().int().min(0);
const point = { x: z.number(), y: z.number() };

/** Any script in the page can call the binding, so what comes through it is checked. */
export const gestureSchema: z.ZodType<Gesture> = z.discriminatedUnion('kind', [
  z.object({ kind: z.enum(['click', 'dblclick', 'rightclick']), element, ...point }),
  z.object({
    kind: z.literal('field'),
    element,
    ...point,
    clicks: z.int().min(1).max(3),
    to: z.object(point).optional(),
  }),
  z.object({ kind: z.literal('drag'), element, onto: element }),
  z.object({ kind: z.enum(['press', 'key']), keys: z.string().min(1).max(60) }),
  z.object({ kind: z.literal('text'), text: z.string().min(1).max(1_000_000) }),
  z.object({
    kind: z.literal('edit'),
    element,
    id: z.number().optional(),
    value: z.string().max(1_000_000),
    echo: z.boolean(),
  }),
  z.object({
    kind: z.literal('check'),
    element,
    is: z.enum(['visible', 'text', 'value']),
    within: z.object(point).optional(),
  }),
  z.object({ kind: z.enum(['arrive', 'traverse']) }),
]);

const RECORDER = `window[Symbol.for("${RECORDER_KEY}")]`;

export function askRecorder<Name extends 'idsOf' | 'focusedId' | 'hasLentFocus' | 'spotAt' | 'letThrough' | 'stop'>(
  frame: Frame,
  name: Name,
  ...args: Parameters<PageRecorder[Name]>
): Promise<Awaited<ReturnType<PageRecorder[Name]>> | undefined> {
  const asking = frame.evaluate<Awaited<ReturnType<PageRecorder[Name]>>>(
    `${RECORDER}?.${name}(...${JSON.stringify(args)})`,
  );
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

export async function isFocusLent({ tabs }: Driver): Promise<boolean> {
  const answers = await tabs.attend(tabs.current.mirror.askFrames((frame) => askRecorder(frame, 'hasLentFocus')));
  return answers.includes(true);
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

async function withElement<T>(frame: Frame, number: number, work: (element: ElementHandle) => Promise<T>) {
  const handle = await frame.evaluateHandle(`${RECORDER}?.elementOf(${number})`);
  const target = handle.asElement() as ElementHandle | null;
  try {
    return target ? await work(target) : undefined;
  } finally {
    void handle.dispose().catch(() => {});
  }
}

type Press = Spot & Partial<Pick<Gesture & { kind: 'field' }, 'clicks' | 'to'>>;

/** Gives the page a held click on the very spot where it was made, with no locator. */
export function clickSpot(frame: Frame, { element, x, y, clicks = 1, to }: Press): Promise<unknown> {
  const { mouse } = frame.page();
  return withElement(frame, element, async (target) => {
    await letPressesThrough(target, to ? 1 : clicks);
    if (!to) return target.click({ position: { x, y }, force: true, clickCount: clicks });
    await target.hover({ position: { x, y }, force: true });
    await mouse.down();
    await target.hover({ position: to, force: true }).finally(() => mouse.up());
  });
}

/** The node at a point within an element, where that is a frame which the widget could not see into. */
export async function nodeWithin(driver: Driver, frame: Frame, spot: Spot): Promise<PageNode> {
  const inner = await driver.tabs.attend(withElement(frame, spot.element, (target) => target.contentFrame()));
  const next = inner && (await driver.tabs.attend(askRecorder(inner, 'spotAt', spot.x, spot.y)));
  return inner && next ? nodeWithin(driver, inner, next) : nodeOf(driver, frame, spot.element);
}
