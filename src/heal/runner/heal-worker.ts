// Preloaded into Playwright for a healing run, in which the spec drives the healer's browser.
import { createRequire } from 'node:module';
import { isMainThread } from 'node:worker_threads';
import type { TestInfo } from '@playwright/test';
import type { Browser, BrowserContext, Dialog, Page, Route } from 'playwright-core';
import { gateLocators, run } from './gates.ts';
import { GUIDE_VARIABLE, idOf } from './protocol.ts';
import { guideAt } from './socket.ts';
import { traceLocators, wrap } from './tracing.ts';

const guide = guideAt(process.env[GUIDE_VARIABLE] as string);
const runner = createRequire(import.meta.url).resolve('@playwright/test');
let gated = false;

function runningTest(): TestInfo | undefined {
  const { test }: typeof import('@playwright/test') = createRequire(runner)(runner);
  try {
    return test.info();
  } catch {
    return undefined;
  }
}

/** Wrapping the spec's route handlers instead would keep `unroute` from finding them. */
function reportStagedErrors(page: Page): void {
  for (const router of [page, page.context()])
    wrap(Object.getPrototypeOf(router), /^_onRoute$/, () => (original, self, [route]: Route[]) => {
      const fulfill = route?.fulfill.bind(route);
      if (route && fulfill)
        route.fulfill = async (answer) => {
          if ((answer?.status ?? 0) >= 500 && !answer?.response) await guide.errorStaged(route.request().url());
          return fulfill(answer);
        };
      return original.call(self, route);
    });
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
    gateLocators(page, guide, runningTest);
    reportStagedErrors(page);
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
