import { kindOf, labelOf } from '../browser/tree/node-text.ts';
import { clip } from '../flow/text.ts';
import { portablePath } from '../project/paths.ts';
import { locatorText } from '../spec/controls.ts';
import type { Stage } from '../spec/replay.ts';
import { cleanerFor } from '../spec/run/presentable.ts';
import { readSidecar } from '../spec/sidecar.ts';
import { listSpecs, type SpecFile } from '../spec/spec-files.ts';
import { refreshSupport } from '../spec/support-file.ts';
import { groupByTarget, readSidecars } from '../spec/verify.ts';
import type { Failure, SpecResult, Verdict } from '../verdict/index.ts';
import { RunGuide, type Stop } from './guide.ts';
import { Ledger } from './ledger.ts';
import { Unpatchable } from './patch/edits.ts';
import { patchFor, writePatch } from './patch/patch.ts';
import type { Sources } from './patch/sources.ts';
import { type Repair, repairsIn } from './repairs.ts';
import { runGuided, runPatched } from './runs.ts';
import type { Direction } from './visit.ts';

export interface HealOptions {
  askedBy: 'person' | 'agent';
  target?: string;
  dryRun?: boolean;
  directions?: ReadonlyMap<string, Direction>;
}

/** All text in it is masked. */
export interface Healing {
  slug: string;
  file: string;
  /** `passes` needed no repair. Only `healed` changes a file, and not in a dry run. */
  outcome: 'healed' | 'passes' | 'refused';
  /** Of a refusal: those that came before it, which are not written. */
  repairs: Repair[];
  verdict?: Verdict;
  failure?: Failure & { locator?: string };
  /** The likeliest elements for the one that was not found, each with what speaks against it. */
  candidates: { element: string; objection?: string }[];
  durationMs: number;
}

export interface HealRun {
  healing: Healing;
  /** The page is left open there, for the caller to take over or close. */
  stop?: Stop;
  sources: Sources;
}

// A browser can be shared with one runner at a time.
let lastRun: Promise<unknown> = Promise.resolve();

/** Runs a spec once, repairing each lost element as it comes to it, then proves the patch, and only then writes it. */
export function healSpec(stage: Stage, spec: SpecFile, options: HealOptions): Promise<HealRun> {
  const healing = lastRun.then(() => heal(stage, spec, options));
  lastRun = healing.catch(() => {});
  return healing;
}

async function heal(stage: Stage, spec: SpecFile, options: HealOptions): Promise<HealRun> {
  const { project, host, signal } = stage;
  const started = performance.now();
  host.start(project).catch(() => {});
  const [target, sidecar] = await Promise.all([
    targetOf(stage, spec, options.target),
    readSidecar(project, spec.slug),
    options.dryRun || refreshSupport(project),
  ]);
  const ledger = new Ledger(project, spec.slug, sidecar);
  const guide = new RunGuide(stage, { target, ledger, directions: options.directions ?? new Map() });
  const { sources, examiner } = guide;
  const run = { file: spec.file, target, signal, askedBy: options.askedBy };
  const clean = cleanerFor(project);

  async function judge(): Promise<Pick<Healing, 'outcome' | 'verdict' | 'failure'> & { proof?: SpecResult }> {
    const guided = await runGuided(project, run, guide).finally(() => guide.end());
    const hasChanges = examiner.visits.some(({ repaired, inserted }) => repaired || inserted);
    const [error] = guide.drivers.flatMap((driver) => examiner.errorsIn({ driver }));
    if (guided.status !== 'passed' || (error && hasChanges)) return refusalOf(guided, guide.stop, error);
    try {
      const patch = await patchFor(project, examiner.visits, sources);
      const proof = await runPatched(project, run, patch);
      if (proof.status !== 'passed') {
        const reason = `It passed while it was watched, and then ${hasChanges ? 'the patched file ' : ''}failed at full speed. ${proof.verdict?.reason}`;
        return {
          outcome: 'refused',
          verdict: { kind: hasChanges ? 'unclear' : 'flaky', reason },
          failure: proof.failure,
        };
      }
      if (!options.dryRun) await writePatch(project, patch).then(() => ledger.keep(examiner.visits));
      return { outcome: hasChanges ? 'healed' : 'passes', proof };
    } catch (problem) {
      if (!(problem instanceof Unpatchable)) throw problem;
      const reason = `${problem.message} Make the change below by hand.`;
      return { outcome: 'refused', verdict: { kind: 'drift', reason }, failure: failureAt(problem) };
    }
  }

  function refusalOf(guided: SpecResult, stop: Stop | undefined, error: string | undefined) {
    const asserts = stop?.visit.purpose.asserts;
    const ours = !asserts || asserts === 'state' ? stop?.refusal : undefined;
    const appFailed: Verdict | undefined =
      error && guided.verdict?.kind !== 'blocked' ? { kind: 'bug', reason: `The app failed: ${error}` } : undefined;
    const { kind = 'unclear', reason = '' } = appFailed ?? ours ?? guided.verdict ?? {};
    const failure = stop
      ? { ...failureAt(stop), step: guided.failure?.step, message: ours ? '' : (guided.failure?.message ?? '') }
      : guided.failure;
    return { outcome: 'refused' as const, verdict: { kind, reason }, failure };
  }

  function failureAt({ visit: { call, chain, bindings } }: Pick<Stop, 'visit'>): Healing['failure'] {
    const { file = spec.file, line } = chain.at(-1)?.site ?? call ?? {};
    return {
      message: '',
      file: portablePath(project.root, file),
      line,
      locator: chain.length > 0 ? locatorText(chain, bindings) : undefined,
    };
  }

  let stop: Stop | undefined;
  try {
    const { proof, verdict, ...judged } = await judge();
    const healing: Healing = {
      slug: spec.slug,
      file: portablePath(project.root, spec.file),
      ...judged,
      verdict: verdict && { kind: verdict.kind, reason: clean(verdict.reason) },
      repairs: repairsIn(project, examiner.visits),
      candidates: (guide.stop?.refusal?.candidates ?? []).map(({ node, objection }) => ({
        element: clean(`${kindOf(node)} ${JSON.stringify(clip(labelOf(node), 300))}`),
        objection,
      })),
      durationMs: Math.round(performance.now() - started),
    };
    stop = judged.outcome === 'refused' && guide.stop?.scene.tab.isOpen ? guide.stop : undefined;
    return { healing, stop, sources };
  } finally {
    for (const driver of guide.drivers) if (driver !== stop?.scene.driver) void driver.close();
  }
}

async function targetOf({ project }: Stage, spec: SpecFile, given?: string): Promise<string> {
  const specs = (await readSidecar(project, spec.slug))?.origin ? [spec] : await listSpecs(project);
  const groups = await groupByTarget(project, specs, await readSidecars(project, specs, []), given);
  return [...groups].find(([, group]) => group.some(({ file }) => file === spec.file))?.[0] as string;
}
