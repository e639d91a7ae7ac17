import type { Frame, Page } from 'playwright-core';
import type { Driver } from '../browser/driver.ts';
import { HoverError } from '../project/errors.ts';
import { loaderScript, widgetScript } from './scripts.ts';
import type { Service } from './service.ts';
import type { Connection } from './widgets.ts';

const NAMES = { binding: '__hoverAsk', inbox: '__hoverInbox' };

/**
 * Puts the widget on the app's pages in one context of our own browser. It travels over the DevTools connection, so
 * the app's CSP stays in force and does not apply to it, and a mode's proxy never sees it.
 */
export async function showWidgetIn(service: Service, { tabs, run }: Driver): Promise<void> {
  const { context } = tabs;
  const { origin } = new URL(run.baseURL);
  const onApp = `location.origin === ${JSON.stringify(origin)}`;
  const connections = new WeakMap<Page, Connection>();

  function connect(page: Page): void {
    if (!connections.has(page)) page.once('close', () => connections.get(page)?.disconnect());
    connections.get(page)?.disconnect();
    // The tab may be on another site by the time that a message arrives.
    const post = (text: string) =>
      void page.evaluate(`void (${onApp} && window.${NAMES.inbox}?.(${JSON.stringify(text)}))`).catch(() => {});
    connections.set(page, service.widgets.connect({ origin, page, post }));
  }

  // A person answers dialogs in the window. While they record, the recorder takes up the answer.
  context.on('dialogclosed', (dialog) => {
    for (const tab of tabs.all) if (tab.dialog === dialog && !service.isRecording) tab.dialog = undefined;
  });

  // The driver takes every file chooser, so a person's click would seem to do nothing.
  const explainChooser = () => {
    if (service.isRecording || service.conversation.isRunning) return;
    const message = 'No file chooser opens in this window. While you record, the widget asks for a path instead.';
    service.widgets.broadcast({ type: 'error', payload: { message } });
  };
  for (const page of context.pages()) page.on('filechooser', explainChooser);
  context.on('page', (page) => page.on('filechooser', explainChooser));

  // Every frame has the binding, whoever's it is.
  await context.exposeBinding(NAMES.binding, async ({ page, frame }: { page: Page; frame: Frame }, verb, text) => {
    if (frame !== page.mainFrame() || URL.parse(frame.url())?.origin !== origin) return;
    if (verb === 'connect') connect(page);
    else if (verb === 'send') connections.get(page)?.receive(String(text));
    else if (verb === 'load') {
      const script = await widgetScript(String(text), service.manifests);
      if (script === undefined) throw new HoverError(`The widget has no part named ${text}.`);
      await page.evaluate(`if (${onApp}) (() => {\n${script}\n})()`);
    }
  });
  await context.addInitScript(await loaderScript(NAMES, onApp));
}
