import { checkedUrl } from '../project/environments.ts';
import { HoverError } from '../project/errors.ts';
import { portablePath } from '../project/paths.ts';
import { readPlaywrightSettings } from '../project/playwright-config.ts';
import type { Project } from '../project/project.ts';
import { slugOfFile } from '../project/spec-names.ts';
import { resolveTarget } from '../project/target.ts';
import type { SpecResult } from '../verdict/index.ts';
import { recordResults } from '../wiki/record.ts';
import { axeAdvice } from './axe.ts';
import { clearReview, reviewNotes } from './baselines.ts';
import { changesFor } from './changed/index.ts';
import type { Selection } from './changed/select.ts';
import type { Progress } from './run/plan.ts';
import { leavesOutTests } from './run/playwright-args.ts';
import { type Run, type RunOptions, runSpecs } from './run.ts';
import { promote, readSidecar, type Sidecar } from './sidecar.ts';
import { listSpecs, pickSpecs, type SpecFile } from './spec-files.ts';
import { refreshSupport } from './support-file.ts';

export { describeSkipped, describeVerification } from './verify-text.ts';

export interface VerifyOptions {
  /** Slugs, file names or paths. None means every spec. */
  specs?: string[];
  /** Leaves out those that no edit since their last pass can affect. */
  changed?: boolean;
  target?: string;
  /** A hook counts as an agent. */
  askedBy: 'person' | 'agent';
  playwrightArgs?: string[];
  /** Screenshots that have no baseline write one. Their specs are not green in that run. */
  newBaselines?: boolean;
  signal?: AbortSignal;
  onProgress?: (progress: VerifyProgress) => void;
  /** Gets what the reporters in `playwrightArgs` printed. */
  onOutput?: (text: string) => void;
  onReport?: RunOptions['onReport'];
}

/** Sent as each test ends. A retry does not raise `done`. */
export interface VerifyProgress {
  done: number;
  total: number;
  message: string;
  /** The test's spec. */
  slug: string;
  failed: boolean;
}

export interface Verification {
  version: 1;
  /** At least one spec ran or was unaffected, every spec that ran passed, and nothing else failed. */
  green: boolean;
  /** There are tests, and all fell to other shards. That is not green, and not a failure either. */
  emptyShard: boolean;
  targets: string[];
  durationMs: number;
  results: SpecResult[];
  /** With `changed`: why each spec ran or was left out. One that was left out has no result. */
  selection?: Selection;
  /** The slugs that were unproven until this run. */
  promoted: string[];
  /** Failures that belong to no spec. */
  errors: string[];
  notes: string[];
}

export async function verifySpecs(project: Project, options: VerifyOptions): Promise<Verification> {
  const started = performance.now();
  const startedAt = new Date();
  const all = await listSpecs(project);
  const specs = options.specs?.length ? pickSpecs(project, all, options.specs) : all;
  const notes: string[] = [];
  const sidecars = await readSidecars(project, specs, notes);
  const groups = await groupByTarget(project, specs, sidecars, options.target);

  if (specs.length > 0) await refreshSupport(project);
  await clearReview(project);

  const changes = await changesFor(project, groups, options);
  const selection = options.changed ? await changes.select(all) : undefined;
  const skipped = new Set(selection?.skipped.map(({ slug }) => slug));
  const isWanted = ({ slug }: SpecFile) => !skipped.has(slug);
  const recorder = await changes.record(specs.filter(isWanted));

  const runs: Run[] = [];
  const knownErrors = [...sidecars.values()].flatMap((sidecar) => sidecar?.knownErrors ?? []);
  const onProgress = counting(project, options.onProgress);
  for (const [target, group] of groups) {
    if (!group.some(isWanted)) continue;
    const { askedBy, signal, playwrightArgs: args, onReport, newBaselines } = options;
    const mode = askedBy === 'agent' ? 'chromium' : 'all';
    const run = await runSpecs(project, {
      specs: group.filter(isWanted),
      target,
      mode,
      askedBy,
      args,
      signal,
      onProgress,
      onReport,
      knownErrors,
      newBaselines,
      onTraces: recorder?.readTraces,
    });
    if (run.output) options.onOutput?.(run.output);
    runs.push(run);
  }

  const unproven = (slug: string) => sidecars.get(slug)?.proven === false;
  const results = runs
    .flatMap((run) => run.results)
    .map(
      (result): SpecResult =>
        result.status === 'skipped' && unproven(result.slug) ? { ...result, status: 'unproven' } : result,
    );
  const promoted = results.filter(({ slug, status }) => status === 'passed' && unproven(slug)).map(({ slug }) => slug);
  if (promoted.length > 0) await promote(project, promoted);

  const errors = runs.flatMap((run) => run.errors);
  notes.push(...((await recorder?.finish(errors.length > 0 ? [] : results)) ?? []));
  const isAllUnaffected = specs.length > 0 && !specs.some(isWanted);
  const emptyShard = results.length + errors.length === 0 && runs.some((run) => run.emptyShard);
  const { specsDir, collectsSpecs } = await readPlaywrightSettings(project);
  const folder = portablePath(project.root, specsDir);
  if (specs.length === 0) errors.push(`There are no specs in ${folder}/. Record a flow and save it first.`);
  else if (results.length === 0 && !emptyShard && !isAllUnaffected) errors.push('No test matches the options.');
  if (!collectsSpecs)
    notes.push(`Plain \`playwright test\` passes over ${folder}/. Check the config's testMatch and testIgnore.`);

  notes.push(
    ...(await reviewNotes(project)),
    ...(await axeAdvice(
      project,
      specs.map(({ file }) => file),
    )),
  );

  const filtered = options.playwrightArgs?.some(leavesOutTests);
  notes.push(...(await recordResults(project, results, { startedAt, specsDir, promoted, filtered })));

  const green =
    errors.length === 0 &&
    (results.length > 0 || isAllUnaffected) &&
    results.every(({ status }) => status === 'passed');
  const durationMs = Math.round(performance.now() - started);
  const targets = [...new Set([...groups.keys()].map((target) => new URL(target).origin))];
  return { version: 1, green, emptyShard, targets, durationMs, results, selection, promoted, errors, notes };
}

/** The spec file is the truth, so a damaged sidecar is reported and does not stop the run. */
export async function readSidecars(
  project: Project,
  specs: SpecFile[],
  notes: string[],
): Promise<Map<string, Sidecar | undefined>> {
  const sidecars = new Map<string, Sidecar | undefined>();
  for (const { slug } of specs) {
    try {
      sidecars.set(slug, await readSidecar(project, slug));
    } catch (error) {
      if (!(error instanceof HoverError)) throw error;
      notes.push(error.message);
    }
  }
  return sidecars;
}

/** Where nothing names the target, each spec runs where it was recorded. */
export async function groupByTarget(
  project: Project,
  specs: SpecFile[],
  sidecars: Map<string, Sidecar | undefined>,
  given?: string,
): Promise<Map<string, SpecFile[]>> {
  const { url, source } = given
    ? { url: checkedUrl(given, 'The target'), source: 'given' }
    : await resolveTarget(project);
  const originOf = ({ slug }: SpecFile) => {
    const origin = source === 'default' && sidecars.get(slug)?.origin;
    return origin ? checkedUrl(origin, `The origin in .hover/specs/${slug}.json`) : undefined;
  };
  // A spec that a person wrote has no origin. It belongs with the recorded ones when those agree.
  const origins = new Set(specs.flatMap((spec) => originOf(spec) ?? []));
  const [usual = url] = origins.size === 1 ? origins : [];
  const groups = new Map<string, SpecFile[]>();
  for (const spec of specs) {
    const target = originOf(spec) ?? usual;
    const group = groups.get(target) ?? [];
    group.push(spec);
    groups.set(target, group);
  }
  return groups;
}

function counting(project: Project, report: VerifyOptions['onProgress']): (progress: Progress) => void {
  let done = 0;
  let total = 0;
  return (progress) => {
    if (progress.type === 'begin') {
      total = done + progress.tests;
      return;
    }
    const { status, retry, title, file, durationMs } = progress;
    if (retry === 0) done++;
    const outcome = `${status === 'timedOut' ? 'timed out' : status}${retry > 0 ? ` on retry ${retry}` : ''}`;
    const message = `${outcome}: ${title} (${portablePath(project.root, file)}, ${(durationMs / 1000).toFixed(1)} s)`;
    report?.({ done, total, message, slug: slugOfFile(file), failed: status === 'failed' || status === 'timedOut' });
  };
}
