import { join } from 'node:path';
import { defineConfig } from 'vitest/config';

export default defineConfig({
  test: {
    include: ['test/**/*.test.ts', 'packages/*/test/**/*.test.ts'],
    testTimeout: 120_000,
    hookTimeout: 120_000,
    // One more than the smallest machine has cores, since tests also wait: on timers, deadlines and hung pages.
    maxWorkers: 3,
    // The plugins that are installed on this machine stay out of the tests.
    env: { WEAVETAB_HOME: join(import.meta.dirname, '.cache/no-plugins') },
    expect: { poll: { timeout: 20_000 } },
  },
});
