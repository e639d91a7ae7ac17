// Runs inside Playwright, in the runner and in each worker: turns the project's config into the one for our run.

import { existsSync, readFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import { dirname, isAbsolute, join, resolve } from 'node:path';
import type { PlaywrightTestConfig } from '@playwright/test';
import { escapeRegExp } from '../../flow/text.ts';
import { isLocal } from '../../project/local-url.ts';
import {
  browserOf,
  collects,
  configOf,
  mainProject,
  type PlaywrightProject,
  projectsOf,
  specsDirOf,
} from '../../project/playwright-projects.ts';
import { traceContexts } from '../changed/runner/contexts.ts';
import { watchForAppErrors } from './app-errors.ts';
import { baselinePaths } from './baseline-paths.ts';
import { PLAN_VARIABLE, type RunPlan } from './plan.ts';

type Config = PlaywrightTestConfig;

/** Without these, a proof that cannot find a control would wait out the whole test timeout. */
const PROOF_LIMITS = { actionTimeout: 10_000, navigationTimeout: 30_000 };

export function wrapConfig(module: unknown): Config {
  const plan: RunPlan = JSON.parse(readFileSync(process.env[PLAN_VARIABLE] as string, 'utf8'));
  const config = configOf(module);
  const script = (id: string) =>
    existsSync(resolve(plan.root, id)) ? resolve(plan.root, id) : createRequire(join(plan.root, 'x')).resolve(id);
  if (process.env.TEST_WORKER_INDEX) watchForAppErrors(plan);
  // Also in the runner, where a global setup may sign in.
  if (plan.traceDir) traceContexts(plan.playwrightFolder, plan.traceDir);
  return {
    ...config,
    ...withRootedPaths(config, plan),
    testDir: resolve(plan.root, config.testDir ?? '.'),
    tsconfig: config.tsconfig && resolve(plan.root, config.tsconfig),
    globalSetup: [config.globalSetup || [], plan.reset ? join(import.meta.dirname, 'reset-data.cjs') : []]
      .flat()
      .map(script),
    globalTeardown: [config.globalTeardown || []].flat().map(script),
    projects: chosenProjects(projectsOf(config, plan.root), plan, config).map((project) => ({
      ...project,
      ...withRootedPaths(project, plan),
      ignoreSnapshots: false,
      use: optionsOf(project, plan),
    })),
    // Every project has its own copy of these by now.
    use: {},
    reporter: [
      ['json'],
      [join(import.meta.dirname, 'reporter.cjs')],
      ...plan.reporters.map((name): [string] => [/^[a-z]+$/.test(name) ? name : script(name)]),
    ],
    // A screenshot that is skipped, or compared with itself, would pass.
    updateSnapshots: plan.newBaselines ? 'missing' : 'none',
    forbidOnly: true,
    shard: null,
    captureGitInfo: { commit: false, diff: false },
  };
}

/** The projects that run the files, narrowed to them, and the projects that those depend on. */
function chosenProjects(projects: PlaywrightProject[], plan: RunPlan, config: Config): PlaywrightProject[] {
  const main = mainProject(projects, plan.root);
  const anySpec = join(specsDirOf(main, plan.root), 'any.spec.ts');
  const wanted = projects.filter(
    (project) =>
      project === main || plan.mode === 'all' || (plan.mode === 'chromium' && browserOf(project) === 'chromium'),
  );
  const files = new Map(wanted.map((project) => [project, plan.files.filter((file) => collects(project, file))]));
  const collected = new Set([...files].flatMap(([project, own]) => (project.default === false ? [] : own)));
  files.get(main)?.push(...plan.files.filter((file) => !collected.has(file)));

  const needed = new Set(wanted.filter((project) => files.get(project)?.length));
  for (const { dependencies = [], teardown } of needed) {
    for (const other of projects) if (other.name && [...dependencies, teardown].includes(other.name)) needed.add(other);
  }
  return projects
    .filter((project) => needed.has(project))
    .map((project) => {
      const own = files.get(project) ?? [];
      if (own.length === 0 && !collects(project, anySpec)) return project;
      const narrowed = { ...project, testMatch: exactly(own), testIgnore: [], respectGitIgnore: false };
      if (project !== main) return narrowed;
      return { ...narrowed, default: true, ...(plan.mode === 'proof' && forProof(project, plan, config)) };
    });
}

function forProof(project: PlaywrightProject, plan: RunPlan, config: Config): Partial<PlaywrightProject> {
  const { use } = project;
  const { snapshotDir, snapshotPathTemplate, expect } = config;
  return {
    ...baselinePaths({ snapshotDir, snapshotPathTemplate, expect, ...project }, plan),
    testDir: dirname(plan.files[0] as string),
    grep: /.*/,
    grepInvert: [],
    repeatEach: 1,
    use: {
      ...use,
      actionTimeout: use.actionTimeout || PROOF_LIMITS.actionTimeout,
      navigationTimeout: use.navigationTimeout || PROOF_LIMITS.navigationTimeout,
      browserName: 'chromium',
      headless: true,
    },
  };
}

function exactly(files: string[]): RegExp {
  return new RegExp(`^(?:${files.map(escapeRegExp).join('|')})$`);
}

function optionsOf(project: PlaywrightProject, plan: RunPlan): PlaywrightProject['use'] {
  const { use } = project;
  const rooted = (path?: string) => path && resolve(plan.root, path);
  const options: PlaywrightProject['use'] = {
    ...use,
    baseURL: plan.target,
    // Recordings hold typed passwords.
    trace: 'off',
    video: 'off',
    screenshot: 'off',
    contextOptions: { ...use.contextOptions, recordHar: undefined, recordVideo: undefined },
    clientCertificates: use.clientCertificates?.map((each) => ({
      ...each,
      certPath: rooted(each.certPath),
      keyPath: rooted(each.keyPath),
      pfxPath: rooted(each.pfxPath),
    })),
  };
  if (browserOf(project) !== 'chromium') return options;
  const launch = { ...use.launchOptions, args: [...plan.switches, ...(use.launchOptions?.args ?? [])] };
  const server = process.env.PW_TEST_CONNECT_WS_ENDPOINT || use.connectOptions?.wsEndpoint;
  // What we found out about this machine says nothing of another.
  const isElsewhere = server && !isLocal(server.replace(/^ws/, 'http'));
  if (!isElsewhere) launch.chromiumSandbox = plan.sandbox && launch.chromiumSandbox !== false;
  const configChooses = use.channel || launch.channel || launch.executablePath || isElsewhere;
  if (plan.browser && (plan.browser.chosen || !configChooses)) launch.executablePath = plan.browser.path;
  return { ...options, launchOptions: launch };
}

/** Playwright resolves these against the config's folder, and the wrapper's is not the project's. */
function withRootedPaths(
  from: Config | PlaywrightProject,
  plan: RunPlan,
): Pick<Config, 'outputDir' | 'snapshotDir' | 'snapshotPathTemplate' | 'expect' | 'webServer'> {
  const rooted = (path: string) => resolve(plan.root, path);
  const template = (path?: string) =>
    !path || isAbsolute(path) || /^\{(testDir|snapshotDir)\}/.test(path) ? path : `${plan.root}/${path}`;
  const { toHaveScreenshot: shots, toMatchAriaSnapshot: aria } = from.expect ?? {};
  const servers = plan.webServers ? [from.webServer ?? []].flat() : [];
  return {
    outputDir: plan.outputDir,
    snapshotDir: from.snapshotDir && rooted(from.snapshotDir),
    snapshotPathTemplate: template(from.snapshotPathTemplate),
    expect: from.expect && {
      ...from.expect,
      toHaveScreenshot: shots && {
        ...shots,
        pathTemplate: template(shots.pathTemplate),
        stylePath: shots.stylePath && [shots.stylePath].flat().map(rooted),
      },
      toMatchAriaSnapshot: aria && { ...aria, pathTemplate: template(aria.pathTemplate) },
    },
    webServer: servers.map((server) => ({ ...server, cwd: rooted(server.cwd ?? '.'), reuseExistingServer: true })),
  };
}
