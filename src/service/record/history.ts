import type { Page } from 'playwright-core';

/** Something that a person did with the browser's own controls, which no script in the page hears. */
export type BrowserMove =
  /** `traversedAt` is set for a move through the history. `verb` can be asked once the page has loaded. */
  | { kind: 'load'; url: string; traversedAt?: number; verb(): Promise<'goto' | 'back' | 'reload'> }
  | { kind: 'dialog'; answer: string };

/** Reports the address bar, Back, Forward, Reload and answers to dialogs. Gives the way to stop. */
export async function watchBrowser(page: Page, report: (move: BrowserMove) => void): Promise<() => Promise<void>> {
  const devtools = await page.context().newCDPSession(page);
  const { frameTree } = await devtools.send('Page.getFrameTree');
  let isPagesOwn = false;
  let isPrompt = false;
  devtools.on('Page.frameRequestedNavigation', ({ frameId, disposition }) => {
    isPagesOwn ||= frameId === frameTree.frame.id && disposition === 'currentTab';
  });
  devtools.on('Page.frameStartedNavigating', ({ frameId, url, navigationType }) => {
    if (frameId !== frameTree.frame.id) return;
    const wasPagesOwn = isPagesOwn;
    isPagesOwn = false;
    if (wasPagesOwn || !/^https?:/.test(url)) return;
    const left = page.url();
    const isTraversal = navigationType.startsWith('history');
    async function verb() {
      if (navigationType.startsWith('reload')) return 'reload';
      if (!isTraversal) return 'goto';
      const { entries, currentIndex } = await devtools.send('Page.getNavigationHistory');
      return entries[currentIndex + 1]?.url === left ? 'back' : 'goto';
    }
    report({ kind: 'load', url, verb, ...(isTraversal && { traversedAt: performance.now() }) });
  });
  devtools.on('Page.javascriptDialogOpening', ({ type }) => {
    isPrompt = type === 'prompt';
  });
  devtools.on('Page.javascriptDialogClosed', ({ result, userInput }) =>
    report({ kind: 'dialog', answer: result ? (isPrompt && userInput) || 'accept' : 'dismiss' }),
  );
  await devtools.send('Page.enable');
  return () => devtools.detach();
}
