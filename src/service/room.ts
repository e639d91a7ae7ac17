import type { Page } from 'playwright-core';

/** Chrome's tabs and address bar, which no API measures. */
const TOOLBARS = 88;

/** A page keeps the viewport of the project's specs, even where its window or the screen is too small to show it all. */
export async function roomFor(page: Page): Promise<{ width: number; height: number }> {
  const devtools = await page.context().newCDPSession(page);
  try {
    const [{ bounds }, { screenInfos }] = await Promise.all([
      devtools.send('Browser.getWindowForTarget'),
      devtools.send('Emulation.getScreenInfos'),
    ]);
    const { left = 0, top = 0, width = 0, height = 0 } = bounds;
    const holds = (start: number, size: number, point: number) => point >= start && point < start + size;
    const screen = screenInfos.find(
      (each) => holds(each.left, each.width, left + width / 2) && holds(each.top, each.height, top + TOOLBARS),
    );
    const right = Math.min(left + width, screen ? screen.availLeft + screen.availWidth : Infinity);
    const bottom = Math.min(top + height, screen ? screen.availTop + screen.availHeight : Infinity);
    return { width: right - left, height: bottom - top - TOOLBARS };
  } finally {
    await devtools.detach();
  }
}
