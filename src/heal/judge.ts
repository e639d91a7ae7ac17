import { basename } from 'node:path';
import { portablePath } from '../project/paths.ts';
import type { Project } from '../project/project.ts';
import { locatorText } from '../spec/controls.ts';
import { cleanerFor } from '../spec/run/presentable.ts';
import type { Failure, SpecResult, Verdict } from '../verdict/index.ts';
import type { RunGuide } from './guide.ts';
import { Unpatchable } from './patch/edits.ts';
import { type Patch, patchFor } from './patch/patch.ts';
import { type Run, runGuided, runPatched, WORKER_FILE } from './runs.ts';
import type { Visit } from './visit.ts';

export interface Judgement {
  /** Of the patched spec if there is a patch, and otherwise of the spec as it is. */
  result: SpecResult & { failure?: Failure & { locator?: string } };
  /** Only one that has passed. It is empty where nothing needed a repair. */
  patch?: Patch;
}

/** A test that a person has set aside does not keep the others in its file from being healed. */
const passes = ({ status, restPassed }: SpecResult) => status === 'passed' || !!restPassed;

/** Runs a spec under a guide, and proves what that found. It writes nothing. */
export async function judge(project: Project, run: Run, guide: RunGuide): Promise<Judgement> {
  const guided = await runGuided(project, run, guide).finally(() => guide.end());
  const { examiner, stop, sources } = guide;
  const hasChanges = examiner.visits.some(({ repaired, inserted }) => repaired || inserted);
  const refused = ({ kind, reason }: Verdict, failure: Judgement['result']['failure']): Judgement => ({
    result: {
      ...guided,
      status: !passes(guided) ? guided.status : kind === 'flaky' ? 'flaky' : 'failed',
      verdict: { kind, reason: cleanerFor(project)(reason) },
      failure,
    },
  });
  const failureAt = ({ call, chain, bindings }: Visit, message = '') => {
    const { file = run.file, line } = chain.at(-1)?.site ?? call ?? {};
    const locator = chain.length > 0 ? locatorText(chain, bindings) : undefined;
    return { message, file: portablePath(project.root, file), line, step: guided.failure?.step, locator };
  };

  const [error] = guided.verdict?.kind === 'blocked' ? [] : guide.errors;
  if (!passes(guided) || (error && hasChanges)) {
    // An outcome that is missing is a bug, whatever else is on the page.
    const isOutcome = /^(presence|content)$/.test(stop?.visit.purpose.asserts ?? '') && !stop?.visit.forced;
    const ours = isOutcome ? undefined : stop?.refusal;
    const verdict = error ? ({ kind: 'bug', reason: `The app failed: ${error}` } as const) : (ours ?? guided.verdict);
    // An action that fails by itself does so inside our wrapper, which is no place to send anyone.
    const isInWrapper = basename(guided.failure?.file ?? '') === WORKER_FILE;
    const visit = stop?.visit ?? (isInWrapper ? examiner.visits.at(-1) : undefined);
    return refused(verdict as Verdict, visit ? failureAt(visit, ours ? '' : guided.failure?.message) : guided.failure);
  }

  examiner.finish();
  try {
    const patch = await patchFor(project, examiner.visits, sources);
    const proof = await runPatched(project, run, patch);
    if (passes(proof)) return { result: proof, patch };
    const reason = `It passed while it was watched, and then failed ${hasChanges ? 'with its repairs' : 'at full speed'}. ${proof.verdict?.reason}`;
    return refused({ kind: hasChanges ? 'unclear' : 'flaky', reason }, proof.failure);
  } catch (problem) {
    if (!(problem instanceof Unpatchable)) throw problem;
    return refused(
      { kind: 'drift', reason: `${problem.message} Make the change below by hand.` },
      failureAt(problem.visit),
    );
  }
}
