// A global setup, because only then are the config's web servers up.

import { readFileSync } from 'node:fs';
import type { FullConfig } from '@playwright/test';
import { runReset, withDataLock } from '../../support/reset.ts';
import { PLAN_VARIABLE, type RunPlan } from './plan.ts';

export default async function resetData({ projects }: FullConfig): Promise<void> {
  const { root, target, reset = '' }: RunPlan = JSON.parse(readFileSync(process.env[PLAN_VARIABLE] as string, 'utf8'));
  const ignoreHTTPSErrors = projects.some(({ use }) => use.ignoreHTTPSErrors);
  await withDataLock(root, () => runReset(reset, { root, baseURL: target, ignoreHTTPSErrors }));
}
