import type { Activity } from '../flow/page-node.ts';
import { isContentMoving, setAnimationsAside, skipToNextEnd } from './animations.ts';
import { isForeground, nextStep, now, tasks, whenTaskEnds } from './cause.ts';
import { changes } from './mutations.ts';
import { onlyDecorates } from './painting.ts';
import { nativeFrame, nativeTimeout, traffic } from './tracking.ts';

const SOON = 5000;
// What shows for less than this is not worth a look of its own.
const GLIMPSE_AFTER = 60;
const MAX_RESTLESS_FRAMES = 10;
const SLOWEST_FRAME = 500;

const postMessage = MessagePort.prototype.postMessage;
let restlessFrames = 0;

export function beginStep(): void {
  nextStep();
  setAnimationsAside();
  restlessFrames = 0;
  changes.byStep = false;
  // The driver may hear of a poll that is under way only after the step has begun.
  for (const [url, task] of traffic.backgroundUrls) if (!tasks.has(task)) traffic.backgroundUrls.delete(url);
  traffic.downloads = 0;
  traffic.delayed = false;
}

/**
 * Waits until what the step started has ended, there is something new to see, or the time is up.
 * With `hurry`, animations are skipped once they are all that is left and the page has been seen.
 */
export async function untilQuiet(milliseconds: number, hurry = false): Promise<Activity> {
  // A sandboxed frame without scripts starts nothing, and would never call us back.
  if (matchMedia('(scripting: none)').matches) return report('quiet');
  const started = now();
  for (;;) {
    await nextTask();
    const working = isWorking();
    const moving = !working && isContentMoving();
    if (working || moving) {
      if (changes.sinceRead && now() - started > GLIMPSE_AFTER) return report('changing');
      if (now() - started > milliseconds) return report('busy');
      if (moving && hurry && !changes.sinceRead) skipToNextEnd();
      // An animation tells of its end in the next frame, which on a busy machine can be long in coming.
      await (moving ? nextFrame(SLOWEST_FRAME) : race(whenTaskEnds, 25));
    } else if (changes.byStep && restlessFrames++ < MAX_RESTLESS_FRAMES) {
      // Observers of size, scrolling and intersection answer a change in the next frame.
      changes.byStep = false;
      await nextFrame();
    } else return report('quiet');
  }
}

function report(state: Activity['state']): Activity {
  const mayChange = now() - traffic.lastSocketUse < SOON || [...tasks].some((task) => task.due < now() + SOON);
  return {
    state,
    mayChange,
    backgroundUrls: [...traffic.backgroundUrls.keys()],
    downloads: traffic.downloads,
    delayed: traffic.delayed,
  };
}

function isWorking(): boolean {
  for (const task of tasks) if (isForeground(task.cause) && task.waitUntil > now() && !onlyDecorates(task)) return true;
  return document.readyState === 'loading';
}

export function nextFrame(limit = 100): Promise<void> {
  return race(nativeFrame, limit);
}

export function nextTask(): Promise<unknown> {
  const { port1, port2 } = new MessageChannel();
  return new Promise((resolve) => {
    port1.onmessage = resolve;
    postMessage.call(port2, null);
  }).then(() => port1.close());
}

function race(subscribe: (listener: () => void) => unknown, limit: number): Promise<void> {
  return new Promise((resolve) => {
    subscribe(() => resolve());
    nativeTimeout(resolve, limit);
  });
}
