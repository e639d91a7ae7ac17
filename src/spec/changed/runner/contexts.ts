// Runs inside Playwright: has a trace written for each browser context. It never changes a test's outcome.
import { randomUUID } from 'node:crypto';
import { mkdirSync } from 'node:fs';
import { createRequire } from 'node:module';
import { join } from 'node:path';
import type { Browser, TestInfo } from '@playwright/test';
import { before, onContexts } from '../../run/intercept.ts';
import { TRACE_ENDING } from '../trace.ts';
import { keepFrames } from './keep-frames.ts';
import { scriptKeeper } from './scripts.ts';
import { ContextTracer } from './tracer.ts';

const LONGEST_WAIT_MS = 10_000;

export function traceContexts(playwrightFolder: string, folder: string): void {
  const playwright: typeof import('@playwright/test') = createRequire(import.meta.url)(playwrightFolder);
  const keep = scriptKeeper(folder);
  const open = new Set<ContextTracer>();
  const browsers = new WeakSet<Browser>();
  mkdirSync(folder, { recursive: true });
  keepFrames();

  function runningTest(): TestInfo | undefined {
    try {
      return playwright.test.info();
    } catch {
      return undefined;
    }
  }

  onContexts(playwright.chromium, async (context) => {
    const patience = Math.min(LONGEST_WAIT_MS, (runningTest()?.timeout || Number.POSITIVE_INFINITY) / 4);
    const tracer = new ContextTracer(context, { file: join(folder, randomUUID() + TRACE_ENDING), keep, patience });
    open.add(tracer);
    context.on('close', () => open.delete(tracer));
    // A context that outlives its test may serve the later ones too.
    for (const each of open) each.serve(runningTest()?.file);
    await tracer.noteStartingState();
    const browser = context.browser();
    if (!browser || browsers.has(browser)) return;
    browsers.add(browser);
    const own = () => [...open].filter((each) => each.context.browser() === browser);
    before(browser, 'close', () => Promise.all(own().map((each) => each.finish())));
  });
}
