import { defineConfig } from 'vitest/config';
import tests from '../../vitest.config.ts';

// This benchmark runs under Vitest, because the helpers that it shares with the tests clean up through that.
export default defineConfig({
  test: { ...tests.test, include: ['bench/widget/main.ts'], testTimeout: 900_000, disableConsoleIntercept: true },
});
