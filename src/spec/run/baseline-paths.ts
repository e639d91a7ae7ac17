// Runs inside Playwright. A proof runs a file from its own folder, which would move its baselines too.
import { basename, dirname, join, parse, relative, resolve } from 'node:path';
import type { PlaywrightProject } from '../../project/playwright-projects.ts';
import type { RunPlan } from './plan.ts';

const DEFAULT_TEMPLATE =
  '{snapshotDir}/{testFileDir}/{testFileName}-snapshots/{arg}{-projectName}{-snapshotSuffix}{ext}';

/** The project's templates, fixed to where the spec is or will be saved. */
export function baselinePaths(
  { testDir, snapshotDir = testDir, snapshotPathTemplate, expect }: PlaywrightProject,
  plan: RunPlan,
): Pick<PlaywrightProject, 'snapshotPathTemplate' | 'expect'> {
  const file = plan.draft?.destination ?? (plan.files[0] as string);
  const tokens: Record<string, string> = {
    testDir,
    snapshotDir: resolve(plan.root, snapshotDir),
    testFileDir: relative(testDir, dirname(file)),
    testFilePath: relative(testDir, file),
    testFileName: basename(file),
  };
  const fixed = (template: string) => {
    const filled = template.replace(
      /\{(.)?(testDir|snapshotDir|testFileDir|testFilePath|testFileName)\}/g,
      (_, before = '', token) => before + tokens[token],
    );
    const path = resolve(plan.root, filled);
    return plan.draft ? join(plan.draft.baselines, relative(parse(path).root, path)) : path;
  };
  const shots = expect?.toHaveScreenshot;
  return {
    snapshotPathTemplate: fixed(snapshotPathTemplate ?? DEFAULT_TEMPLATE),
    expect: shots?.pathTemplate
      ? { ...expect, toHaveScreenshot: { ...shots, pathTemplate: fixed(shots.pathTemplate) } }
      : expect,
  };
}
