import type { Page } from 'playwright-core';

/** Something that a person did with the browser's own controls, which no script in the page hears. */
export type BrowserMove =
  { kind: 'load'; verb: 'goto' | 'back' | 'reload'; url: string } | { kind: 'dialog'; answer: string };

/** Reports the address bar, Back, Forward, Reload and answers to dialogs. Gives the way to stop. */
export async function watchBrowser(page: Page, report: (move: BrowserMove) => void): Promise<() => Promise<void>> {
  const devtools = await page.context().newCDPSession(page);
  const { frameTree } = await devtools.send('Page.getFrameTree');
  let isPagesOwn = false;
  let isPrompt = false;
  devtools.on('Page.frameRequestedNavigation', ({ frameId, disposition }) => {
    isPagesOwn ||= frameId === frameTree.frame.id && disposition === 'currentTab';
  });
  let history = await devtools.send('Page.getNavigationHistory');
  const readHistory = async () => {
    history = await devtools.send('Page.getNavigationHistory').catch(() => history);
  };
  page.on('framenavigated', readHistory);
  devtools.on('Page.frameStartedNavigating', ({ frameId, url, navigationType }) => {
    if (frameId !== frameTree.frame.id) return;
    const wasPagesOwn = isPagesOwn;
    isPagesOwn = false;
    if (wasPagesOwn || !/^https?:/.test(url)) return;
    const goesBack = navigationType.startsWith('history') && history.entries[history.currentIndex - 1]?.url === url;
    report({ kind: 'load', url, verb: goesBack ? 'back' : navigationType.startsWith('reload') ? 'reload' : 'goto' });
  });
  devtools.on('Page.javascriptDialogOpening', ({ type }) => {
    isPrompt = type === 'prompt';
  });
  devtools.on('Page.javascriptDialogClosed', ({ result, userInput }) =>
    report({ kind: 'dialog', answer: result ? (isPrompt && userInput) || 'accept' : 'dismiss' }),
  );
  await devtools.send('Page.enable');
  return async () => {
    page.off('framenavigated', readHistory);
    await devtools.detach().catch(() => {});
  };
}
