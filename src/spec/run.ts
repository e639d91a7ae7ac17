import { resolve } from 'node:path';
import type { JSONReport } from '@playwright/test/reporter';
import { findBrowser, sandboxWanted } from '../project/browser-path.ts';
import { checkedUrl } from '../project/environments.ts';
import { HoverError } from '../project/errors.ts';
import { portablePath } from '../project/paths.ts';
import { readPlaywrightSettings } from '../project/playwright-config.ts';
import type { Project } from '../project/project.ts';
import { type Outcome, outcomeOf, type SpecResult, toFailure } from '../verdict/index.ts';
import { isDown, refusalToReplay, webServersServe, withWebServers } from './run/app.ts';
import { type LaunchOptions, launchPlaywright } from './run/launch.ts';
import type { RunPlan } from './run/plan.ts';
import { type Arguments, readArguments } from './run/playwright-args.ts';
import { type Clean, cleanerFor, presentable, shortened } from './run/presentable.ts';
import { blockedBy, errorsIn, outcomesIn, unloadable } from './run/read-run.ts';
import { type SpecFile, slugOfFile } from './spec-files.ts';

export interface RunOptions extends LaunchOptions, Pick<RunPlan, 'draft' | 'newBaselines' | 'reset'> {
  specs: SpecFile[];
  target: string;
  mode: RunPlan['mode'];
  askedBy: 'person' | 'agent';
  /** The marks of errors that the app had already when specs were saved. */
  knownErrors?: string[];
  /** Gets each report of Playwright's, not masked. */
  onReport?: (report: JSONReport) => void;
}

/** All text in it is masked. */
export interface Run {
  /** One for each spec, but for those that a shard or a filter left out. */
  results: SpecResult[];
  /** Failures that belong to no spec, such as a teardown's. */
  errors: string[];
  /** There are tests to run, and all of them fell to other shards. */
  emptyShard: boolean;
  /** What the reporters that a person asked for printed. */
  output: string;
}

interface RawRun {
  outcomes: Map<string, Outcome>;
  errors?: string[];
  emptyShard?: boolean;
  output?: string;
}

type ProofOptions = LaunchOptions &
  Partial<Pick<RunOptions, 'askedBy' | 'draft' | 'newBaselines' | 'reset'>> & { file: string; target: string };

/** Runs one file, wherever it lies, once, in one Chromium project. A target that may not be replayed gives `unproven`. */
export async function proveDraft(
  project: Project,
  { file, askedBy = 'agent', ...options }: ProofOptions,
): Promise<SpecResult> {
  const spec = { slug: slugOfFile(file), file: resolve(project.root, file) };
  const refusal = askedBy === 'agent' && (await refusalToReplay(project, checkedUrl(options.target, 'The target')));
  if (refusal) return presentable(project, cleanerFor(project), spec, { ...notRun(refusal), status: 'unproven' });
  const run = await runSpecs(project, {
    ...options,
    specs: [spec],
    mode: 'proof',
    askedBy,
    args: ['--retries=0', ...(options.args ?? [])],
  });
  const result = run.results[0] as SpecResult;
  const [message] = run.errors;
  if ((result.status !== 'passed' && !result.restPassed) || !message) return result;
  return {
    ...result,
    restPassed: undefined,
    ...blockedBy({ message }, 'The test passed, but the run failed outside it.'),
  };
}

/** Runs files with the project's Playwright against a target. Rejects with the signal's reason when cancelled. */
export async function runSpecs(project: Project, options: RunOptions): Promise<Run> {
  const clean = cleanerFor(project);
  const onProgress: RunOptions['onProgress'] = (progress) =>
    options.onProgress?.(progress.type === 'test' ? { ...progress, title: clean(progress.title) } : progress);
  const target = checkedUrl(options.target, 'The target');
  const raw = await runUnmasked(project, { ...options, target, onProgress }, clean);
  return {
    results: options.specs.flatMap((spec) => {
      const outcome = raw.outcomes.get(spec.file);
      return outcome ? presentable(project, clean, spec, outcome) : [];
    }),
    errors: (raw.errors ?? []).map((error) => shortened(clean(error), 2000)),
    emptyShard: raw.emptyShard ?? false,
    output: clean(raw.output ?? ''),
  };
}

function notRun(reason: string): Outcome {
  return { status: 'skipped', durationMs: 0, failure: { message: reason }, verdict: { kind: 'blocked', reason } };
}

async function runUnmasked(project: Project, options: RunOptions, clean: Clean): Promise<RawRun> {
  const { target, signal } = options;
  const forAll = (outcome: Outcome) => ({ outcomes: new Map(options.specs.map(({ file }) => [file, outcome])) });
  const refusal = options.askedBy === 'agent' && (await refusalToReplay(project, target));
  if (refusal) return forAll(notRun(refusal));

  const args = readArguments(options.args ?? []);
  const settings = await readPlaywrightSettings(project);
  const webServers = webServersServe(settings, target);
  if (!webServers && !settings.hasSetup && (await isDown(target))) {
    const reason = `Nothing is listening at ${new URL(target).origin}. Start the app, or set HOVER_TARGET to where it runs.`;
    return forAll({ ...notRun(reason), status: 'failed' });
  }

  const path = findBrowser();
  const browser = path ? { path, chosen: Boolean(process.env.HOVER_BROWSER?.trim()) } : undefined;
  const { mode, draft, newBaselines, reset } = options;
  const plan = {
    root: project.root,
    target,
    mode,
    draft,
    newBaselines,
    reset,
    webServers,
    browser,
    sandbox: sandboxWanted(project),
  };
  const launch: Launch = async (files, { list = false } = {}) => {
    const oneAtATime = project.config.reset ? ['--workers=1'] : [];
    const { report, output } = await launchPlaywright(
      project,
      { ...plan, files, reporters: list ? [] : args.reporters },
      list
        ? { ...options, args: [...args.withoutShard, '--list'], onProgress: undefined }
        : { ...options, args: [...args.passed, ...oneAtATime] },
    );
    if (report && !list) options.onReport?.(report);
    if (report) return { report, output };
    const cause = toFailure({ message: clean(output) }).message || 'It ended without a report.';
    throw new HoverError(`Playwright could not run: ${shortened(cause, 2000)}`);
  };
  const run = () =>
    runFiles(
      project,
      options.specs.map(({ file }) => file),
      launch,
      args,
      options.knownErrors,
    );
  return webServers ? withWebServers(project, [target, ...settings.webServerUrls], signal, run) : run();
}

type Launch = (files: string[], how?: { list?: boolean }) => Promise<{ report: JSONReport; output: string }>;

async function runFiles(
  project: Project,
  files: string[],
  launch: Launch,
  args: Arguments,
  knownErrors?: string[],
): Promise<RawRun> {
  const { report, output } = await launch(files);
  const broken = unloadable(report, files);
  if (broken.size > 0) {
    const rest = files.filter((file) => !broken.has(file));
    const others = rest.length > 0 ? await runFiles(project, rest, launch, args, knownErrors) : undefined;
    return { ...others, emptyShard: false, outcomes: new Map([...broken, ...(others?.outcomes ?? [])]) };
  }

  const outcomes = outcomesIn(report, knownErrors);
  const asked = new Set(files);
  const outside = [
    // A failed setup comes first: under --max-failures, the run's own error only says that it stopped.
    ...[...outcomes].flatMap(([file, { status, failure }]) =>
      !asked.has(file) && status === 'failed' && failure
        ? { failure, reason: `${portablePath(project.root, file)} failed.` }
        : [],
    ),
    ...errorsIn(report)
      .map(toFailure)
      .map((failure) => ({ failure, reason: 'The run failed outside the specs.' })),
  ];
  const shown = args.reporters.length > 0 ? output : '';
  const [first] = outside;
  if (first) {
    const idle = outcomes.size > 0 ? files.filter((file) => neverRan(outcomes.get(file), args)) : files;
    const printed = /webServer/.test(first.failure.message) ? `\n${output}` : '';
    const outcome = blockedBy({ ...first.failure, message: first.failure.message + printed }, first.reason);
    for (const file of idle) outcomes.set(file, outcome);
    const errors = outside.slice(idle.length > 0 ? 1 : 0).map(({ failure, reason }) => `${reason} ${failure.message}`);
    return { outcomes, errors, output: shown };
  }

  // A file without tests is missing from the report just as one in another shard is. A listing tells them apart.
  const absent = files.filter((file) => !outcomes.has(file));
  const listed =
    args.sharded && absent.length > 0 ? outcomesIn((await launch(absent, { list: true })).report) : new Map();
  const emptyShard = absent.length === files.length && absent.some((file) => listed.has(file));
  if (!args.filtered) for (const file of absent) if (!listed.has(file)) outcomes.set(file, outcomeOf([]));
  return { outcomes, emptyShard, output: shown };
}

function neverRan(outcome: Outcome | undefined, { sharded, filtered }: Arguments): boolean {
  return outcome ? outcome.status === 'skipped' && outcome.verdict?.kind === 'blocked' : !sharded && !filtered;
}
