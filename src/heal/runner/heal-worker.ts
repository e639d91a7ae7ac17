// Preloaded into Playwright for a healing run, in which the spec drives the healer's browser.
import { createRequire } from 'node:module';
import { isMainThread } from 'node:worker_threads';
import type { Browser, BrowserContext, Dialog } from 'playwright-core';
import { gateLocators, run } from './gates.ts';
import { GUIDE_VARIABLE, idOf } from './protocol.ts';
import { guideAt } from './socket.ts';
import { traceLocators } from './tracing.ts';

const guide = guideAt(process.env[GUIDE_VARIABLE] as string);
const runner = createRequire(import.meta.url).resolve('@playwright/test');
let gated = false;

function extendTest(milliseconds: number): void {
  const { test }: typeof import('@playwright/test') = createRequire(runner)(runner);
  try {
    if (test.info().timeout > 0) test.info().setTimeout(test.info().timeout + milliseconds);
  } catch {
    // No test is running.
  }
}

/** The healer listens for dialogs too, so Playwright no longer dismisses those that the spec does not answer. */
function dismissUnanswered(context: BrowserContext, dialog: Dialog): void {
  const listeners = (emitter: unknown) => (emitter as NodeJS.EventEmitter | null)?.listenerCount('dialog') ?? 0;
  if (listeners(context) + listeners(dialog.page()) === 1 && dialog.type() !== 'beforeunload')
    dialog.dismiss().catch(() => {});
}

async function share(context: BrowserContext): Promise<BrowserContext> {
  context.on('dialog', (dialog) => dismissUnanswered(context, dialog));
  context.on('page', (page) => {
    if (gated) return;
    gated = true;
    traceLocators(page);
    gateLocators(page, guide, extendTest);
  });
  const close = context.close.bind(context);
  context.close = async (options) => (run.stopped ? undefined : close(options));
  await guide.contextOpened(idOf(context));
  return context;
}

if (isMainThread) {
  const library = createRequire(createRequire(runner).resolve('playwright'));
  const { chromium }: typeof import('playwright-core') = library('playwright-core');
  const connect = chromium.connect.bind(chromium) as (...args: unknown[]) => Promise<Browser>;
  chromium.connect = async (_: unknown, ...args: unknown[]) => {
    const browser = await connect(await guide.browserEndpoint(), ...args);
    const newContext = browser.newContext.bind(browser);
    browser.newContext = async (options) => share(await newContext(options));
    return browser;
  };
}
