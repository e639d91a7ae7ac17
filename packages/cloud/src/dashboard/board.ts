import type { FlakySpec, Queue, Run, State } from 'hoverweave/cloud';
import { byWorst } from '../judge.ts';
import type { Database } from '../store/database.ts';
import { readQueue } from '../store/drift.ts';
import { FLAKY_WINDOW, flakyIn } from '../store/flaky.ts';
import { readMap, type StoredMap } from '../store/maps.ts';
import { historyIn, type SpecHistory } from '../store/results.ts';
import { type Filter, firstOfEachEnvironment, lanesOf, listRuns } from '../store/runs.ts';

/** A spec that none of so many runs had is taken to be gone. */
const RUNS_BEHIND_MAP = 20;

/** A line's own states, besides those of its specs. `unrun` is ticked, and none of its specs has a result. */
export type LineState = State | 'unrun' | 'pending' | 'open';

export type Line = StoredMap['lines'][number] & { state: LineState; run?: number; slug?: string };

export interface Board {
  branches: string[];
  environments: string[];
  /** Newest first. */
  runs: Run[];
  history: SpecHistory[];
  queue: Queue;
  flaky: FlakySpec[];
  /** The chosen branch, else the main one. The headline and the map are about it. */
  branch: string;
  branchRuns: Run[];
  lines?: Line[];
  links: StoredMap['links'];
}

export async function readBoard(db: Database, project: number, filter: Filter): Promise<Board> {
  const { branches, environments } = await lanesOf(db, project);
  const branch = filter.branch ?? ['main', 'master'].find((name) => branches.includes(name)) ?? branches[0] ?? '';
  const [runs, branchRuns, queue, map] = await Promise.all([
    listRuns(db, project, filter, FLAKY_WINDOW),
    listRuns(db, project, { ...filter, branch }, RUNS_BEHIND_MAP),
    readQueue(db, project, { ...filter, status: 'open', first: branch }),
    readMap(db, project, branch),
  ]);
  const history = await historyIn(db, project, [...runs, ...branchRuns]);
  const lines = map && judgeLines(map, history, branchRuns);
  const flaky = flakyIn(history, runs);
  return { branches, environments, runs, history, queue, flaky, branch, branchRuns, lines, links: map?.links ?? [] };
}

/** A line is as bad as the worst latest result of its specs in any environment. */
function judgeLines({ lines }: StoredMap, history: SpecHistory[], runs: Run[]): Line[] {
  const nameOf = (path: string) => path.normalize().replace(/^.*[\\/]/, '');
  const byName = new Map<string, SpecHistory[]>();
  for (const spec of history.filter(({ stateIn }) => runs.some(stateIn)))
    byName.set(nameOf(spec.file), [...(byName.get(nameOf(spec.file)) ?? []), spec]);
  const named = (written: string) => {
    const alike = byName.get(nameOf(written)) ?? [];
    const exact = alike.filter(({ file }) => `/${file}`.endsWith(`/${written}`) || written.endsWith(`/${file}`));
    return exact.length > 0 ? exact : alike;
  };
  return lines.map((line) => {
    const [worst] = line.specs
      .flatMap(named)
      .flatMap(({ slug, stateIn }) =>
        firstOfEachEnvironment(runs.filter(stateIn)).map((run) => ({
          slug,
          run: run.number,
          state: stateIn(run) as State,
        })),
      )
      .sort((a, b) => byWorst(a.state, b.state));
    // Passing specs do not tick a line: a guard may have criteria that none of them asserts yet.
    if (worst && (line.ticked || worst.state !== 'passed')) return { ...line, ...worst };
    return { ...line, state: line.ticked ? 'unrun' : line.isGuard ? 'pending' : 'open' };
  });
}
