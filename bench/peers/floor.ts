import { join } from 'node:path';
import { BROWSER_SWITCHES } from '../../src/project/browser-switches.ts';
import { CONTAINER_TAGS } from '../batches.ts';
import { chromium, type Page } from '../connection.ts';
import type { Peer, Step, Turn } from '../types.ts';

/** Runs in the page. It works out no role and no accessible name, so that finding costs next to nothing. */
function controlFor([{ name, within, role }, tag]: [Step, string?]): Element | undefined {
  const says = (text: string) => (element: Element) => element.textContent.trim() === text;
  const scope = within ? [...document.querySelectorAll(`${tag} > *`)].find(says(within.text))?.parentElement : document;
  const isNamed = (element: Element) =>
    [element, ...(role === 'textbox' ? ((element as HTMLInputElement).labels ?? []) : [])].some(says(name)) ||
    ['aria-label', 'placeholder', 'title'].some((attribute) => element.getAttribute(attribute) === name);
  const selector = {
    textbox: 'input, textarea',
    link: 'a',
    button: 'button, [role=button]',
    menuitem: '[role=menuitem]',
  };
  return [...(scope?.querySelectorAll(selector[role]) ?? [])].find(
    (element) => isNamed(element) && element.checkVisibility(),
  );
}

/** Runs in the page. */
function holdsTexts(texts: string[]): boolean {
  const parts = [...document.querySelectorAll('body > :not(script)')];
  return texts.every((text) => parts.some((part) => part.textContent.includes(text)));
}

async function perform(page: Page, { steps, thenReads }: Turn): Promise<string> {
  for (const step of steps) {
    const found = await page.waitForFunction(controlFor, [step, step.within && CONTAINER_TAGS[step.within.role]] as [
      Step,
      string?,
    ]);
    await (step.do === 'click' ? found.asElement()?.click() : found.asElement()?.fill(step.value));
  }
  await page.waitForFunction(holdsTexts, thenReads);
  return thenReads.join('\n');
}

/** No tool, but what the app, the browser and real input take: Playwright in this process, reading nothing. */
export const peer: Peer = {
  name: 'Floor: bare Playwright',
  folder: join(import.meta.dirname, '../../node_modules/playwright-core'),
  isFloor: true,
  async connect({ browser }) {
    const launched = await chromium.launch({ executablePath: browser, args: BROWSER_SWITCHES });
    const page = await launched.newPage();
    return {
      definitions: '',
      async call(tool, { url, ...turn } = {}) {
        if (tool === 'text') return page.evaluate(() => document.body.textContent);
        if (url) await page.goto(String(url));
        return perform(page, turn as unknown as Turn);
      },
      close: () => launched.close(),
    };
  },
  drive: (call) => ({
    open: (url, thenReads) => call('turn', { url, steps: [], thenReads }),
    perform: (turn) => call('turn', { ...turn }),
    snapshot: () => call('text'),
    find: () => call('text'),
  }),
};
