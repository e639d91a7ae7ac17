import { type CloudContext, readCloud } from '../../cloud/context.ts';
import type { Run, SpecRun } from '../../cloud/wire.ts';
import { messageOf } from '../../project/errors.ts';
import { askGit } from '../../project/git.ts';
import { healCommand, readOverview, type SpecOverview } from '../../wiki/overview.ts';
import type { HookCall } from '../protocol.ts';
import { brief, bullets } from '../text.ts';
import type { Opinion } from './push.ts';

const TIMEOUT_MS = 1200;
const MOST_LISTED = 10;

type Failed = Pick<SpecRun, 'slug' | 'file' | 'state' | 'reason'> & {
  run: Pick<Run, 'number' | 'commit' | 'startedAt'>;
};

/** What failed in CI on this branch holds a push back, unless the push may be the very fix. */
export async function reviewCi({ root }: HookCall): Promise<Opinion> {
  try {
    const context = await readCloud(root, TIMEOUT_MS);
    const failed = context ? failedOnBranch(context) : [];
    if (failed.length === 0) return { objections: [] };
    const local = new Map(readOverview(root).specs.map((spec) => [spec.slug, spec]));
    const unmended = failed.filter((each) => !passedSince(each, local.get(each.slug)) && !editedSince(root, each));
    // A bug is mended in the app, so only a run could tell that it is not.
    const unproven = unmended.filter(({ state, run }) => state !== 'drift' && changedSince(root, run.commit, ':/'));
    const standing = unmended.filter((each) => !unproven.includes(each));
    return {
      objections: standing.length > 0 ? [listed('Red or drifted in CI, and not seen to pass since:', standing)] : [],
      caveat: unproven.length > 0 ? listed('These failed in CI, and have not passed here since:', unproven) : undefined,
    };
  } catch (error) {
    return { objections: [], caveat: `CI results were not checked. ${brief(messageOf(error), 400)}` };
  }
}

function failedOnBranch({ queue, runs, branch }: CloudContext): Failed[] {
  const drifted = queue.requests.filter((entry) => entry.branch === branch);
  const failed: Failed[] = [
    ...runs
      .filter((run) => run.branch === branch)
      .flatMap((run) =>
        run.specs.filter(({ state }) => state === 'bug' || state === 'unclear').map((spec) => ({ ...spec, run })),
      ),
    ...drifted.map((entry) => ({ ...entry, state: 'drift' as const })),
  ];
  return failed.filter(({ slug }, index) => failed.findIndex((other) => other.slug === slug) === index);
}

function passedSince({ run }: Failed, spec: SpecOverview | undefined): boolean {
  return spec?.state === 'passed' && (spec.lastRun?.at ?? '') > run.startedAt;
}

/** Healed or deleted, that is. */
function editedSince(root: string, { run, file }: Failed): boolean {
  return changedSince(root, run.commit, `:(glob)**/${file.replace(/[*?[\\]/g, '\\$&')}`);
}

function changedSince(root: string, commit: string, pathspec: string): boolean {
  return (
    /^[\da-f]{7,64}$/.test(commit) && Boolean(askGit(root, ['diff', '--name-only', commit, '--', pathspec, ':!.hover']))
  );
}

function listed(heading: string, failed: Failed[]): string {
  const describe = ({ slug, state, reason, run }: Failed) =>
    `${slug}: ${state} in run ${run.number}. ${brief(reason ?? '')}${state === 'drift' ? ` ${healCommand(slug)}` : ''}`;
  return [heading, ...bullets(failed, MOST_LISTED, describe)].join('\n');
}
