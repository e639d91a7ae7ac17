import { HoverError } from '../project/errors.ts';
import type { SpecResult, Verdict } from '../verdict/index.ts';
import { RESULTS_FILE, readWikiJson } from './read.ts';
import type { SpecText } from './spec-text.ts';

/** What became of a spec when it last ran. */
export interface LastRun extends Partial<SpecText> {
  status: SpecResult['status'];
  verdict?: Verdict['kind'];
  reason?: string;
  /** The title of the step that failed. */
  step?: string;
  /** When the run began, in ISO form. */
  at: string;
  /** While the file keeps this stamp, `claims` and `skipped` are what it says, which spares hooks the reading. */
  stamp?: number;
}

export interface Results {
  version: 1;
  /** Relative to the root. Kept so that readers need not load the Playwright config. */
  specsDir?: string;
  /** By the spec's path from the root. */
  specs: Record<string, LastRun>;
}

/** A results file that a newer Hoverweave wrote, and that this one must not overwrite. */
export class NewerResults extends HoverError {}

export function readResults(root: string): Results | undefined {
  const results = readWikiJson(root, RESULTS_FILE) as Partial<Results> | null | undefined;
  if (results === undefined) return undefined;
  const version = Number(results?.version);
  if (version > 1)
    throw new NewerResults(`${RESULTS_FILE} has format version ${version}, which a newer Hoverweave wrote. Update it.`);
  if (version !== 1 || !results?.specs || typeof results.specs !== 'object' || Array.isArray(results.specs))
    throw new HoverError(`${RESULTS_FILE} is damaged. The next \`hover verify\` writes it again.`);
  return results as Results;
}

/** `red` is a failure that healing would not mend. `blocked` says nothing about the spec: it could not be run. */
export type SpecState = 'passed' | 'red' | 'drifted' | 'flaky' | 'blocked' | 'skipped' | 'unproven' | 'unrun';

export function stateOf({ status, verdict }: Pick<LastRun, 'status' | 'verdict'>): SpecState {
  if (status === 'passed' || status === 'flaky' || status === 'unproven') return status;
  if (verdict === 'blocked') return 'blocked';
  if (status === 'failed') return verdict === 'drift' ? 'drifted' : 'red';
  return status === 'skipped' || status === 'empty' ? 'skipped' : 'unrun';
}
