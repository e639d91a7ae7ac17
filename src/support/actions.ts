import type { Dialog, Locator, Page } from '@playwright/test';
import { watchActivity, within } from './activity.ts';

export { settled } from './activity.ts';

async function boxOf(locator: Locator) {
  const box = await locator.boundingBox();
  if (!box) throw new Error(`Cannot drag: ${locator} is not visible.`);
  return { ...box, middleX: box.x + box.width / 2, middleY: box.y + box.height / 2 };
}

/** Drags with the mouse and drops on the middle of the target, for native and pointer-driven dragging alike. */
export async function drag(source: Locator, target: Locator): Promise<void> {
  const page = source.page();
  const moveTo = async (x: number, y: number) => {
    await page.mouse.move(x, y);
    // Libraries read the pointer once a frame.
    await within(200, page.evaluate('new Promise(requestAnimationFrame)'));
  };
  // Once the button is down, letting go drops the source somewhere.
  await target.waitFor({ state: 'attached' });
  await source.hover();
  const from = await boxOf(source);
  await page.mouse.down();
  try {
    // A drag starts only after some movement. Along the source's longer side, that disturbs no neighbour.
    const [alongX, alongY] = from.width >= from.height ? ([1, 0] as const) : ([0, 1] as const);
    for (const distance of [6, 12, 18]) {
      await moveTo(from.middleX + distance * alongX, from.middleY + distance * alongY);
    }
    await target.scrollIntoViewIfNeeded();
    await target.evaluate((element) => {
      const { width, height } = element.getBoundingClientRect();
      if (width > innerWidth || height > innerHeight) {
        element.scrollIntoView({ block: 'center', inline: 'center', behavior: 'instant' });
      }
    });
    // Measured once: a sortable list moves the target aside, and following it would undo the move.
    const to = await boxOf(target);
    for (const left of [0.8, 0.6, 0.4, 0.2, 0.1, 0.03, 0, 0]) {
      await moveTo(to.middleX + (from.middleX - to.middleX) * left, to.middleY + (from.middleY - to.middleY) * left);
    }
  } finally {
    await page.mouse.up();
  }
}

/** Runs in the page: scrolls the element, else the largest scroller in it, else the nearest around it. */
async function scrollByScreens(element: Element, screens: number) {
  const root = document.scrollingElement ?? document.documentElement;
  const isTall = (box: Element) => box.scrollHeight > box.clientHeight + 1;
  const isWide = (box: Element) => box.scrollWidth > box.clientWidth + 1;
  const scrolls = (box: Element) =>
    (isTall(box) || isWide(box)) && (box === root || /auto|scroll/.test(getComputedStyle(box).overflow));
  const inside = (box: Element): Element[] =>
    Array.from(box.children)
      .concat(Array.from(box.shadowRoot?.children ?? []))
      .flatMap((child) => (scrolls(child) ? [child] : inside(child)));
  const around = (box: Element | null): Element => (!box ? root : scrolls(box) ? box : around(box.parentElement));
  const area = (box: Element) => box.clientWidth * box.clientHeight;
  const [largest] = scrolls(element) ? [element] : inside(element).sort((a, b) => area(b) - area(a));
  const scroller = largest ?? around(element);

  const sideways = isWide(scroller) && !isTall(scroller);
  const position = () => (sideways ? scroller.scrollLeft : scroller.scrollTop);
  // Less than a screen, so that no row is jumped over.
  const screen = 0.9 * (sideways ? scroller.clientWidth : scroller.clientHeight);
  const [from, text] = [position(), scroller.textContent];
  scroller.scrollBy({ [sideways ? 'left' : 'top']: screens * screen, behavior: 'instant' });
  const moved = Math.abs(position() - from) >= 1;
  await new Promise((done) => {
    requestAnimationFrame(done);
    setTimeout(done, 1001); // A hidden frame draws nothing. Timers over a second do not count as activity.
  });
  const length = sideways ? scroller.scrollWidth : scroller.scrollHeight;
  return { moved, redrawn: scroller.textContent !== text, screens: Math.ceil(length / Math.max(screen, 1)) };
}

function scrollAreaOf(container: Locator | Page): Locator {
  return 'mainFrame' in container ? container.locator(':root') : container;
}

/** Scrolls down by a screenful and waits for what that loads. */
export async function scrollDown(container: Locator | Page): Promise<void> {
  const area = scrollAreaOf(container);
  const activity = await watchActivity(area);
  try {
    await area.evaluate(scrollByScreens, 1);
    await activity.ended(3000);
  } finally {
    activity.stop();
  }
}

/** Scrolls a virtual or infinite list, down and up, until the target is in view. */
export async function scrollUntil(container: Locator | Page, target: Locator, timeout = 20_000): Promise<void> {
  const area = scrollAreaOf(container);
  const shown = target.locator('visible=true').first();
  const deadline = Date.now() + timeout;
  const { screens } = await area.evaluate(scrollByScreens, 0);
  const activity = await watchActivity(area);

  async function search(direction: 1 | -1, limit = Number.POSITIVE_INFINITY) {
    let travelled = 0;
    let stalls = 0;
    while (!(await shown.isVisible())) {
      if (stalls === 2 || travelled > limit) return { found: false, travelled, exhausted: stalls === 2 };
      if (Date.now() > deadline) throw new Error(`Scrolled for ${timeout / 1000} s, and ${target} did not appear.`);
      const { moved, redrawn } = await area.evaluate(scrollByScreens, direction);
      if (!moved || !redrawn || activity.isLoading()) await activity.ended(moved ? 1000 : 10_000);
      stalls = moved ? 0 : stalls + 1;
      if (moved) travelled += 1;
    }
    return { found: true, travelled, exhausted: false };
  }

  try {
    // A feed may have no end, so look above before going far beyond what is loaded now.
    const below = await search(1, screens);
    if (!below.found) {
      await area.evaluate(scrollByScreens, -below.travelled);
      const found = (await search(-1)).found || (!below.exhausted && (await search(1)).found);
      if (!found) throw new Error(`Scrolled to both ends and nothing more loads, but ${target} did not appear.`);
    }
    // In one call, because a virtual list may replace the row at any moment.
    await shown.evaluateAll(([row]) =>
      row?.scrollIntoView({ block: 'center', inline: 'nearest', behavior: 'instant' }),
    );
    await activity.ended(0);
  } finally {
    activity.stop();
  }
}

/**
 * Answers the next native dialogs in order: true accepts, false dismisses, and a text fills a prompt.
 * Call it before the action and await it afterwards. Resolves to the dialogs' messages.
 */
export function answerDialogs(page: Page, ...answers: (boolean | string)[]): Promise<string[]> {
  const messages: string[] = [];
  const answered = new Promise<string[]>((done, reject) => {
    const end = (problem?: string) => {
      clearTimeout(timer);
      page.off('dialog', onDialog).off('close', onClose);
      if (problem) reject(new Error(`Expected dialog ${messages.length + 1} of ${answers.length}, but ${problem}.`));
    };
    const timer = setTimeout(() => end('none opened within 10 s'), 10_000);
    const onClose = () => end('the page closed');
    const onDialog = (dialog: Dialog) => {
      const answer = answers[messages.length];
      const isLast = messages.push(dialog.message()) === answers.length;
      if (isLast) end();
      else timer.refresh();
      // Accepting a prompt as a person would keeps the text that it proposes.
      const text = typeof answer === 'string' ? answer : dialog.defaultValue();
      (answer === false ? dialog.dismiss() : dialog.accept(text)).then(() => isLast && done(messages), reject);
    };
    page.on('dialog', onDialog).on('close', onClose);
    if (answers.length === 0) {
      end();
      done(messages);
    }
  });
  answered.catch(() => {}); // If the action fails first, its error is the one to report.
  return answered;
}
