// Runs in Playwright's workers. A report alone cannot tell a control that moved from one that a crash kept off the page.
import { createRequire } from 'node:module';
import type { BrowserContext } from '@playwright/test';
import { APP_ERROR } from '../../verdict/report.ts';
import { onContexts } from './intercept.ts';
import type { RunPlan } from './plan.ts';

const MOST_NOTES = 20;

/** Annotates the running test with the app's 5xx responses and uncaught errors. It never changes a test's outcome. */
export function watchForAppErrors(plan: RunPlan): void {
  const playwright: typeof import('@playwright/test') = createRequire(import.meta.url)(plan.playwrightFolder);
  const { hostname } = new URL(plan.target);

  function note(description: string): void {
    try {
      const { annotations } = playwright.test.info();
      if (annotations.length < MOST_NOTES) annotations.push({ type: APP_ERROR, description });
    } catch {
      // No test is running.
    }
  }

  function watch(context: BrowserContext): void {
    context.on('weberror', (event) => note(`uncaught ${event.error()}`));
    context.on('response', (response) => {
      if (response.status() < 500) return;
      const url = new URL(response.url());
      if (url.hostname === hostname)
        note(`${response.request().method()} ${url.pathname} answered ${response.status()}`);
    });
  }

  for (const browserType of [playwright.chromium, playwright.firefox, playwright.webkit])
    onContexts(browserType, watch);
}
