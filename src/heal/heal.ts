import { kindOf, labelOf } from '../browser/tree/node-text.ts';
import { clip } from '../flow/text.ts';
import { readText } from '../project/files.ts';
import type { Project } from '../project/project.ts';
import type { Stage } from '../spec/replay.ts';
import { cleanerFor } from '../spec/run/presentable.ts';
import { readSidecar } from '../spec/sidecar.ts';
import { listSpecs, type SpecFile } from '../spec/spec-files.ts';
import { refreshSupport } from '../spec/support-file.ts';
import { groupByTarget, readSidecars } from '../spec/verify.ts';
import type { Verdict } from '../verdict/index.ts';
import { logEntry } from '../wiki/log.ts';
import { recordResults } from '../wiki/record.ts';
import { RunGuide, type Stop } from './guide.ts';
import { type Judgement, judge } from './judge.ts';
import { Ledger } from './ledger.ts';
import { writePatch } from './patch/patch.ts';
import type { Sources } from './patch/sources.ts';
import { type Repair, repairsIn } from './repairs.ts';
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
  failure?: Judgement['result']['failure'];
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
  const { askedBy, dryRun, directions = new Map() } = options;
  const started = performance.now();
  host.start(project).catch(() => {});
  const [target, sidecar, reset] = await Promise.all([
    targetOf(stage, spec, options.target),
    readSidecar(project, spec.slug),
    resetFor(project, spec),
    dryRun || refreshSupport(project),
  ]);
  const ledger = new Ledger(project, spec.slug, sidecar);
  const guide = new RunGuide(stage, { target, ledger, directions });
  const { visits } = guide.examiner;
  let stop: Stop | undefined;
  try {
    const { result, patch } = await judge(project, { file: spec.file, target, signal, askedBy, reset }, guide);
    const healing = healingOf(project, spec.slug, { result, patch }, guide, performance.now() - started);
    if (!dryRun) {
      if (patch)
        await writePatch(project, patch).then(() => ledger.keep(visits, guide.errors.map(cleanerFor(project))));
      await recordResults(project, [result]);
      const changes = healing.repairs.map(({ from = 'inserted', to }) => `${from} → ${to.join(' ')}`);
      if (healing.outcome === 'healed') await logEntry(project, 'heal', `${spec.slug}: ${changes.join('; ')}`);
    }
    stop = !patch && guide.stop?.scene.tab.isOpen ? guide.stop : undefined;
    return { healing, stop, sources: guide.sources };
  } finally {
    for (const driver of guide.drivers) if (driver !== stop?.scene.driver) void driver.close();
  }
}

/** The proof needs the data that the first run had. A recorded spec resets it by itself, and a person's may not. */
async function resetFor({ config }: Project, spec: SpecFile): Promise<string | undefined> {
  return config.reset && !/\bfreshData\b/.test((await readText(spec.file)) ?? '') ? config.reset : undefined;
}

function healingOf(
  project: Project,
  slug: string,
  { result, patch }: Judgement,
  guide: RunGuide,
  milliseconds: number,
): Healing {
  const clean = cleanerFor(project);
  const { file, verdict, failure } = result;
  const repairs = repairsIn(project, guide.examiner.visits);
  const candidates = (guide.stop?.refusal?.candidates ?? []).map(({ node, objection }) => ({
    element: `${kindOf(node)} ${JSON.stringify(clip(clean(labelOf(node)), 100))}`,
    objection,
  }));
  const outcome = !patch ? 'refused' : repairs.length > 0 ? 'healed' : 'passes';
  return { slug, file, outcome, repairs, verdict, failure, candidates, durationMs: Math.round(milliseconds) };
}

async function targetOf({ project }: Stage, spec: SpecFile, given?: string): Promise<string> {
  const specs = [spec, ...((await readSidecar(project, spec.slug))?.origin ? [] : await listSpecs(project))];
  const groups = await groupByTarget(project, specs, await readSidecars(project, specs, []), given);
  return [...groups].find(([, group]) => group.some(({ file }) => file === spec.file))?.[0] as string;
}
