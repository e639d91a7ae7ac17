import { existsSync } from 'node:fs';
import { join, resolve, sep } from 'node:path';
import type { PlaywrightTestConfig } from '@playwright/test';
import picomatch from 'picomatch';
import { isInside, portablePath } from './paths.ts';
import { SPECS_FOLDER } from './root.ts';

type Declared = NonNullable<PlaywrightTestConfig['projects']>[number];
type Patterns = NonNullable<Declared['testMatch']>;

/** One of a Playwright config's `projects`, with what it inherits from the config filled in. */
export type PlaywrightProject = Declared & {
  testDir: string;
  testMatch: Patterns;
  testIgnore: Patterns;
  use: NonNullable<Declared['use']>;
};

/** The config object of a loaded config module, whether ESM, CommonJS or one compiled to the other. */
export function configOf(module: unknown): PlaywrightTestConfig {
  if (typeof module !== 'object' || module === null) throw new Error('It must export a single object.');
  return 'default' in module ? configOf(module.default) : module;
}

export function projectsOf(config: PlaywrightTestConfig, root: string): PlaywrightProject[] {
  const declared: Declared[] = config.projects?.length ? config.projects : [{}];
  return declared.map((project) => ({
    ...project,
    testDir: resolve(root, project.testDir ?? config.testDir ?? '.'),
    testMatch: project.testMatch ?? config.testMatch ?? '**/*.@(spec|test).?(c|m)[jt]s?(x)',
    testIgnore: project.testIgnore ?? config.testIgnore ?? [],
    respectGitIgnore: project.respectGitIgnore ?? config.respectGitIgnore ?? !(project.testDir ?? config.testDir),
    use: { ...config.use, ...withoutUndefined(project.use ?? {}) },
  }));
}

export function browserOf({ use }: PlaywrightProject): string {
  return use.browserName ?? use.defaultBrowserType ?? 'chromium';
}

export function specsDirOf({ testDir }: PlaywrightProject, root: string): string {
  if (isInside(testDir, root)) return join(root, SPECS_FOLDER);
  return portablePath(root, testDir).split('/').includes(SPECS_FOLDER) ? testDir : join(testDir, SPECS_FOLDER);
}

/** Whether plain Playwright would run this file in this project. */
export function collects(project: PlaywrightProject, file: string): boolean {
  return isInside(project.testDir, file) && matches(project.testMatch, file) && !matches(project.testIgnore, file);
}

/** The project that flows are recorded and proven under: a desktop Chromium one that runs specs, where there is one. */
export function mainProject(projects: PlaywrightProject[], root: string): PlaywrightProject {
  const helpers = projects.flatMap((project) => [...(project.dependencies ?? []), project.teardown ?? []].flat());
  const wishes: ((project: PlaywrightProject) => boolean)[] = [
    (project) => collects(project, join(specsDirOf(project, root), 'any.spec.ts')),
    (project) => existsSync(specsDirOf(project, root)),
    (project) => !helpers.includes(project.name ?? ''),
    (project) => browserOf(project) === 'chromium',
    (project) => project.default !== false,
    (project) => !project.use.isMobile,
  ];
  const best = wishes.reduce((left, wish) => (left.some(wish) ? left.filter(wish) : left), projects);
  return best[0] as PlaywrightProject;
}

/** Playwright's rule: globs match the end of the absolute path, ignoring case. */
function matches(patterns: Patterns, file: string): boolean {
  const path = file.split(sep).join('/');
  return [patterns].flat().some((pattern) => {
    if (typeof pattern !== 'string') return file.search(pattern) >= 0 || path.search(pattern) >= 0;
    return picomatch.isMatch(path, pattern.startsWith('**/') ? pattern : `**/${pattern}`, { dot: true, nocase: true });
  });
}

export function withoutUndefined<T extends object>(object: T): T {
  return Object.fromEntries(Object.entries(object).filter(([, value]) => value !== undefined)) as T;
}
