import type { FlakySpec, Run } from 'hoverweave/cloud';
import { PASSING } from '../judge.ts';
import type { Database } from './database.ts';
import { historyIn, type SpecHistory } from './results.ts';
import { type Filter, listRuns } from './runs.ts';

export const FLAKY_WINDOW = 100;

/** A blocked spec did not run, so it says nothing. */
const FAILURES = ['bug', 'drift', 'unclear'];

export async function readFlaky(db: Database, project: number, filter: Filter): Promise<FlakySpec[]> {
  const runs = await listRuns(db, project, filter, FLAKY_WINDOW);
  return flakyIn(await historyIn(db, project, runs), runs);
}

/** The specs that passed only on a retry, or both failed and passed on one commit in one environment. Worst first. */
export function flakyIn(history: SpecHistory[], runs: Run[]): FlakySpec[] {
  const comparable = runs.filter(({ commit, dirty }) => commit !== '' && !dirty);
  const twins = new Map(
    comparable.map((run) => [
      run.number,
      comparable.filter(({ commit, environment }) => commit === run.commit && environment === run.environment),
    ]),
  );
  const rate = ({ retries, flips, runs: total }: FlakySpec) => (retries + flips) / total;
  return history
    .flatMap(({ slug, file, stateIn }) => {
      const passedIn = (run: Run) => PASSING.some((state) => state === stateIn(run));
      let [retries, flips, total] = [0, 0, 0];
      for (const run of runs) {
        const state = stateIn(run);
        if (!state) continue;
        total++;
        if (state === 'flaky') retries++;
        else if (FAILURES.includes(state) && twins.get(run.number)?.some(passedIn)) flips++;
      }
      return retries + flips > 0 ? { slug, file, retries, flips, runs: total } : [];
    })
    .sort((a, b) => b.retries + b.flips - a.retries - a.flips || rate(b) - rate(a) || (a.slug < b.slug ? -1 : 1));
}
