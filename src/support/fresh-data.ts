import type { Fixtures, PlaywrightTestOptions } from '@playwright/test';
import { projectRoot } from './project.ts';
import { runReset, withDataLock } from './reset.ts';
import { resetSetting } from './settings.ts';

/** `test.use(freshData)` resets the app's data before each test, and lets only one such test run at a time. */
export const freshData: object = {
  resetData: [
    async ({ baseURL, ignoreHTTPSErrors }, use) => {
      if (!resetSetting) return use(undefined);
      const root = projectRoot();
      await withDataLock(root, async () => {
        await runReset(resetSetting, { root, baseURL, ignoreHTTPSErrors });
        await use(undefined);
      });
    },
    // With a timeout of its own, waiting for a turn takes none of the test's time.
    { auto: true, timeout: 0 },
  ],
} satisfies Fixtures<{ resetData: undefined }, object, PlaywrightTestOptions>;
