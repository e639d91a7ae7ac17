import { chromium } from 'playwright-core';
import { expect, onTestFinished, test } from 'vitest';
import { findBrowser } from '../src/project/browser-path.ts';
import { BROWSER_SWITCHES } from '../src/project/browser-switches.ts';

test('our switch turns off all that Playwright turns off, since it takes the place of its own', async () => {
  const server = await chromium.launchServer({ executablePath: findBrowser(), host: '127.0.0.1' });
  onTestFinished(() => server.close());
  const disabledBy = (args) => args.find((arg) => arg.startsWith('--disable-features=')).split(/[=,]/);
  expect(disabledBy(BROWSER_SWITCHES)).toEqual(expect.arrayContaining(disabledBy(server.process().spawnargs)));
});
