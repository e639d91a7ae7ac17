import { setTimeout as delay } from 'node:timers/promises';
import { messageOf } from '../../project/errors.ts';
import { readFileIds } from '../../project/file-ids.ts';
import { openProject } from '../../project/project.ts';
import type { SpecResult } from '../../verdict/index.ts';
import { counted } from '../../wiki/names.ts';
import { healCommand, readOverview } from '../../wiki/overview.ts';
import { stateOf } from '../../wiki/results.ts';
import type { HookCall } from '../protocol.ts';
import { brief, bullets } from '../text.ts';
import { fingerprintOf, vouchedFor } from './fingerprint.ts';
import { remember } from './memory.ts';

/** Claude Code moves a hook's text to a file at about 10,000 characters. */
const DETAIL_BUDGET = 5000;
const GRACE_SECONDS = 10;
const MOST_NAMED = 60;
const RED_STATES = ['red', 'drifted', 'flaky'];
/** Obstacles that lie in this machine and not in the code, so that no edit of the agent's would lift them. */
const OUT_OF_REACH =
  /^(Nothing is listening|The app could not be reached|The app's certificate|A browser is not|The browser did not|Missing secret)/;

export interface Check {
  /** The specs that failed in this run. */
  red: string[];
  /** The same for the agent, with each cause and next step. */
  report: string;
  /** Those that were red before and could not be run now. */
  stillRed: string[];
  /** What was not checked and why, for the user. */
  caveat?: string;
  /** The specs that were left out because no edit can affect them. */
  skipped?: string;
}

interface Scope {
  /** Only the specs that the edits since their last pass can affect. */
  changed?: boolean;
  /** These count as red if they have been skipped or emptied. */
  mustPass?: string[];
}

type Ran = Omit<Check, 'stillRed'> & { notRun: (slug: string) => boolean; isComplete: boolean };

const stateOfResult = ({ status, verdict }: SpecResult) => stateOf({ status, verdict: verdict?.kind });

export const named = (slugs: string[]) =>
  slugs.slice(0, MOST_NAMED).join(', ') + (slugs.length > MOST_NAMED ? ` and ${slugs.length - MOST_NAMED} more` : '');

/** A run that cannot reach the app leaves these as they are. */
export function knownRed(root: string): string[] {
  return readOverview(root).specs.flatMap(({ slug, state }) => (RED_STATES.includes(state) ? slug : []));
}

export async function checkSpecs(call: HookCall, scope: Scope = {}): Promise<Check> {
  const { root } = call;
  const wasRed = knownRed(root);
  const before = readFileIds(root);
  const { notRun, isComplete, ...check } = await run(call, scope);
  const stillRed = wasRed.filter(notRun);

  const after = before && isComplete && check.red.length === 0 && readFileIds(root);
  const green = after ? { fingerprint: fingerprintOf(vouchedFor(before, after)), caveat: check.caveat } : undefined;
  await remember(root, () => ({ green }));
  return { ...check, stillRed };
}

async function run({ root, seconds }: HookCall, { changed, mustPass = [] }: Scope): Promise<Ran> {
  const signal = AbortSignal.timeout(seconds * 1000);
  const failedSoFar = new Map<string, string>();
  try {
    const { verifySpecs, describeSkipped, describeVerification } = await import('../../spec/verify.ts');
    const verifying = openProject(root, { exact: true }).then((project) =>
      verifySpecs(project, {
        askedBy: 'agent',
        changed,
        signal,
        onProgress: ({ slug, failed, message }) => failed && failedSoFar.set(slug, message),
      }),
    );
    // Not everything heeds the signal: a config file can wait for ever.
    const overdue = delay((seconds + GRACE_SECONDS) * 1000).then(() => Promise.reject(signal.reason));
    const verification = await Promise.race([verifying, overdue]);
    const { selection, ...ran } = verification;
    const { results, errors } = ran;
    const red = results.filter(
      (result) => isRed(result) || (stateOfResult(result) === 'skipped' && mustPass.includes(result.slug)),
    );
    const unchecked = results.filter((result) => result.status !== 'passed' && !red.includes(result));
    const blocked = unchecked.filter((result) => stateOfResult(result) === 'blocked').map(({ slug }) => slug);
    const details = describeVerification({ ...ran, results: red, promoted: [], notes: [] }, DETAIL_BUDGET);
    return {
      red: red.map(({ slug }) => slug),
      report: [...details.split('\n').slice(1), ...nextSteps(red)].join('\n'),
      caveat: caveatOn(unchecked, results.length, errors),
      skipped: selection && describeSkipped(selection),
      notRun: (slug) => blocked.includes(slug),
      isComplete: blocked.length + errors.length === 0,
    };
  } catch (error) {
    // A red spec takes its whole timeout, so a suite that is very red is the likeliest to run out of time.
    const cause = signal.aborted
      ? `they did not finish in ${seconds} s. \`hover-hook install --timeout <seconds>\` allows more.`
      : brief(messageOf(error), 500);
    return {
      red: [...failedSoFar.keys()],
      report: bullets([...failedSoFar.values()], 20, (message) => brief(message, 240)).join('\n'),
      caveat: `Hoverweave could not check the specs: ${cause}`,
      notRun: (slug) => !failedSoFar.has(slug),
      isComplete: false,
    };
  }
}

/** A web server or a sign-in that fails keeps the specs from running, and is a broken app all the same. */
function isRed({ status, verdict }: SpecResult): boolean {
  return (
    status === 'flaky' || (status === 'failed' && !(verdict?.kind === 'blocked' && OUT_OF_REACH.test(verdict.reason)))
  );
}

function nextSteps(red: SpecResult[]): string[] {
  const drifted = red.filter((result) => stateOfResult(result) === 'drifted');
  return [
    ...(drifted.length < red.length ? ['Fix the app. Do not weaken, skip or delete a spec to get past this.'] : []),
    ...(drifted.length > 0 ? ['Where the UI changed on purpose, repair the spec with heal_spec:'] : []),
    ...bullets(drifted, 10, ({ slug }) => healCommand(slug)),
  ];
}

function caveatOn(unchecked: SpecResult[], total: number, errors: string[]): string | undefined {
  if (unchecked.length === 0)
    return errors[0] && `Hoverweave could not check ${total > 0 ? 'everything' : 'the app'}: ${brief(errors[0], 500)}`;
  const byReason = new Map<string, string[]>();
  for (const { slug, status, verdict } of unchecked) {
    const reason = verdict?.reason ?? status;
    byReason.set(reason, [...(byReason.get(reason) ?? []), slug]);
  }
  return [
    `Hoverweave could not check ${unchecked.length} of ${counted(total, 'spec')}:`,
    ...bullets([...byReason], 4, ([reason, slugs]) => `${brief(slugs.join(', '), 120)}: ${reason}`),
  ].join('\n');
}
