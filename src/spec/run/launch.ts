import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { mkdtemp, rm, writeFile } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { setTimeout as delay } from 'node:timers/promises';
import type { JSONReport } from '@playwright/test/reporter';
import { BROWSER_SWITCHES } from '../../project/browser-switches.ts';
import { readText } from '../../project/files.ts';
import { findPlaywright, nodeArgumentsFor, ourPlaywright, releaseOf } from '../../project/playwright-install.ts';
import type { Project } from '../../project/project.ts';
import { shippedFile } from '../../project/shipped.ts';
import { lacksAxe } from '../axe.ts';
import { keepForReview } from '../baselines.ts';
import { PLAN_VARIABLE, type Progress, type RunPlan } from './plan.ts';
import { writeWrapper } from './wrapper-file.ts';

export interface LaunchOptions {
  /** More arguments for `playwright test`. */
  args?: string[];
  /** More environment variables for the runner and its workers. */
  env?: Record<string, string>;
  /** CommonJS files that the runner and each worker load first. Web servers and reset commands do not. */
  preload?: string[];
  /** Runs our Playwright in place of the project's. Only one version can share a browser with ours. */
  withOurPlaywright?: boolean;
  /** Has the run note which scripts it runs, and gets the folder of those notes before it is removed. */
  onTraces?: (folder: string) => Promise<void>;
  signal?: AbortSignal;
  onProgress?: (progress: Progress) => void;
}

/** Neither is masked yet. There is no report when Playwright refused its arguments or config, or crashed. */
export interface Launched {
  report?: JSONReport;
  output: string;
}

/** Runs the project's Playwright once under the wrapper config. Whatever it writes is gone when this returns. */
export async function launchPlaywright(
  project: Project,
  wishes: Omit<RunPlan, 'outputDir' | 'playwrightFolder' | 'switches'>,
  { args = [], env, preload = [], withOurPlaywright, signal, onProgress, onTraces }: LaunchOptions,
): Promise<Launched> {
  const projects = findPlaywright(project.root);
  const isLikeOurs = releaseOf(projects) === releaseOf(ourPlaywright());
  const playwright = withOurPlaywright && ourPlaywright().folder !== projects.folder ? ourPlaywright() : projects;
  const switches = isLikeOurs ? BROWSER_SWITCHES : [];
  const wrapper = await writeWrapper(project);
  const scratch = await mkdtemp(join(tmpdir(), 'hover-run-'));
  try {
    const plan: RunPlan = {
      ...wishes,
      outputDir: join(scratch, 'output'),
      traceDir: onTraces && join(scratch, 'traces'),
      playwrightFolder: playwright.folder,
      switches,
    };
    await writeFile(join(scratch, 'plan.json'), JSON.stringify(plan));
    const preloads = [
      ...(playwright.borrowed ? [shippedFile('run', 'borrow-playwright.cjs')] : []),
      ...(lacksAxe(project, wishes.files) ? [shippedFile('run', 'borrow-axe.cjs')] : []),
      // Loaded by the wrapper, a linked copy would be compiled by Playwright, whose source map garbles its errors.
      shippedFile('run', 'wrap-config.cjs'),
      ...preload,
    ];
    const command = [
      ...nodeArgumentsFor(project.root),
      ...preloads.flatMap((file) => ['--require', file]),
      ...[join(playwright.folder, 'cli.js'), 'test', `--config=${wrapper}`, ...args],
    ];
    const variables = {
      ...process.env,
      ...env,
      [PLAN_VARIABLE]: join(scratch, 'plan.json'),
      PLAYWRIGHT_JSON_OUTPUT_FILE: join(scratch, 'report.json'),
      PLAYWRIGHT_NO_COPY_PROMPT: '1',
      PLAYWRIGHT_HTML_OPEN: 'never',
    };
    const output = await supervise(command, { cwd: project.root, env: variables, scratch, signal, onProgress });
    const text = await readText(join(scratch, 'report.json'));
    const report: JSONReport | undefined = text ? JSON.parse(text) : undefined;
    if (report && wishes.mode !== 'proof') await keepForReview(project, report);
    if (plan.traceDir && report?.stats.expected) await onTraces?.(plan.traceDir);
    return { report, output };
  } finally {
    await rm(scratch, { recursive: true, force: true, maxRetries: 5 });
  }
}

type Supervision = Pick<LaunchOptions, 'signal' | 'onProgress'> & {
  cwd: string;
  env: NodeJS.ProcessEnv;
  scratch: string;
};

async function supervise(command: string[], { cwd, env, scratch, signal, onProgress }: Supervision): Promise<string> {
  signal?.throwIfAborted();
  const apart = { detached: true, windowsHide: true };
  const runner = spawn(process.execPath, command, { ...apart, cwd, env, stdio: ['ignore', 'pipe', 'pipe', 'ipc'] });
  if (!runner.pid) throw (await once(runner, 'error'))[0];
  const watchdog = spawn(process.execPath, [shippedFile('run', 'watchdog.cjs'), String(runner.pid), scratch], {
    ...apart,
    stdio: ['pipe', 'ignore', 'ignore'],
  });
  const watchdogEnded = once(watchdog, 'exit').catch(() => runner.kill('SIGINT'));
  const cancel = () => watchdog.stdin.destroy();
  signal?.addEventListener('abort', cancel);

  let output = '';
  for (const stream of [runner.stdout, runner.stderr]) {
    stream?.setEncoding('utf8').on('data', (text: string) => {
      output += text;
    });
  }
  runner.on('message', (progress) => onProgress?.(progress as Progress));
  const drained = once(runner, 'close');
  await once(runner, 'exit');
  signal?.removeEventListener('abort', cancel);
  if (signal?.aborted) await watchdogEnded;
  else watchdog.kill('SIGKILL');
  // A daemon that a global setup left behind would hold the pipes open for ever.
  await Promise.race([drained, delay(250, undefined, { ref: false })]);
  runner.stdout?.destroy();
  runner.stderr?.destroy();
  signal?.throwIfAborted();
  return output;
}
