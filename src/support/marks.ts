import type { Frame, Locator, Page } from '@playwright/test';

export const subjectMark = 'data-hover-subject';

/** Runs in the page: marks an element and the hosts of the shadow roots around it, and counts them. */
export function markWithHosts(element: Node, mark: string): number {
  let count = 0;
  for (let at: unknown = element; at instanceof Element; at = Reflect.get(at.getRootNode(), 'host')) {
    at.setAttribute(mark, `${count++}`);
  }
  return count;
}

/** Waits for the element that a check is about, and marks it, so that it is found whatever becomes of its text. */
export async function markSubject(subject: Locator): Promise<{ frame: Frame; pinned: Locator; depth: number }> {
  await subject.waitFor({ timeout: 10_000 });
  const depth = await subject.evaluate(markWithHosts, subjectMark);
  for (const frame of subject.page().frames()) {
    const pinned = frame.locator(`[${subjectMark}="0"]`);
    if (await pinned.count().catch(() => 0)) return { frame, pinned, depth };
  }
  throw new Error(`${subject} was drawn anew while it was being checked.`);
}

/** Frames that have not loaded, such as lazy ones, would never answer. */
export function loadedFrames(page: Page): Frame[] {
  return page.frames().filter((frame) => frame.url() !== '');
}

export async function removeMarks(page: Page, marks: string[]): Promise<void> {
  const selector = marks.map((mark) => `[${mark}]`).join();
  const remove = (elements: Element[], names: string[]) => {
    for (const element of elements) for (const name of names) element.removeAttribute(name);
  };
  await Promise.allSettled(loadedFrames(page).map((frame) => frame.locator(selector).evaluateAll(remove, marks)));
}
