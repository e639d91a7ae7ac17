import type { SpecResult, Verdict } from '../verdict/index.ts';
import { counted } from '../wiki/names.ts';
import type { Selection } from './changed/select.ts';
import { shortened } from './run/presentable.ts';
import type { Verification } from './verify.ts';

/** Leaves room for the rest of a reply, which ends at 16,000 characters. */
const AGENT_BUDGET = 9000;
const MESSAGE_LINES = 8;
const MOST_NAMES = 20;
const MOST_REASONS = 4;
const STATUSES: SpecResult['status'][] = ['failed', 'flaky', 'unproven', 'skipped', 'empty', 'passed'];
const KINDS: (Verdict['kind'] | undefined)[] = ['bug', 'drift', 'blocked', 'unclear', 'flaky'];

/** The summary, then what is not green, worst first, then the passes. Details past `budget` characters are left out. */
export function describeVerification(verification: Verification, budget = AGENT_BUDGET): string {
  const { results, selection, promoted, errors, notes } = verification;
  const lines = [summaryOf(verification), ...errors.slice(0, 3).map((error) => shortened(error, 1000))];
  const leftOut: string[] = [];
  let room = budget;
  for (const group of alike(results.filter(({ status }) => status !== 'passed'))) {
    const text = describeGroup(group);
    room -= text.length;
    if (room >= 0) lines.push(text);
    else leftOut.push(...group.map(({ slug }) => slug));
  }
  if (leftOut.length > 0) lines.push(`Also not green (verify them by name for details): ${names(leftOut)}`);
  const passed = results.filter(({ status }) => status === 'passed').map(({ slug }) => slug);
  if (passed.length > 0) lines.push(`passed: ${names(passed)}`);
  if (promoted.length > 0) lines.push(`Now proven: ${names(promoted)}`);
  if (selection) lines.push(...describeRan(selection), ...[describeSkipped(selection) ?? []].flat());
  return [...lines, ...notes.slice(0, 3).map((note) => `Note: ${note}`)].join('\n');
}

function describeRan({ ran, skipped }: Selection): string[] {
  const groups = byReason(ran);
  const [first] = groups;
  if (first && groups.length === 1 && skipped.length === 0) return [`Ran everything: ${first[0]}`];
  const lines = groups.slice(0, MOST_REASONS).map(([reason, slugs]) => `Ran ${names(slugs)}: ${reason}`);
  const rest = groups.slice(MOST_REASONS).flatMap(([, slugs]) => slugs);
  return rest.length > 0 ? [...lines, `Ran ${names(rest)} for other reasons.`] : lines;
}

export function describeSkipped({ skipped }: Selection): string | undefined {
  const groups = byReason(skipped);
  const [reason] = groups.length === 1 ? (groups[0] ?? []) : ['No edited code ran in the last pass.'];
  if (skipped.length === 0) return undefined;
  return `Skipped ${counted(skipped.length, 'unaffected spec')} (${names(skipped.map(({ slug }) => slug))}): ${reason}`;
}

function byReason(choices: Selection['ran']): [string, string[]][] {
  const groups = new Map<string, string[]>();
  for (const { slug, reason } of choices) groups.set(reason, [...(groups.get(reason) ?? []), slug]);
  return [...groups].map(([reason, slugs]) => [shortened(reason, 300), slugs]);
}

function summaryOf({ green, emptyShard, results, targets, durationMs }: Verification): string {
  if (emptyShard) return 'Nothing verified: every test fell to another shard.';
  if (results.length === 0) return green ? 'Green: no spec needed to run.' : 'Not green: nothing ran.';
  const counts = STATUSES.flatMap((status) => {
    const count = results.filter((result) => result.status === status).length;
    return count > 0 ? `${count} ${status}` : [];
  });
  return `${green ? 'Green' : 'Not green'}: ${counts.join(', ')} (${targets.join(', ')}, ${(durationMs / 1000).toFixed(1)} s)`;
}

/** Specs that one cause stopped, such as a sign-in or an app that is down, are told once. */
function alike(results: SpecResult[]): SpecResult[][] {
  const rank = ({ status, verdict }: SpecResult) =>
    STATUSES.indexOf(status) * KINDS.length + KINDS.indexOf(verdict?.kind);
  const groups = new Map<string, SpecResult[]>();
  for (const result of results.toSorted((a, b) => rank(a) - rank(b))) {
    const key = JSON.stringify([result.status, result.verdict, result.failure]);
    groups.set(key, [...(groups.get(key) ?? []), result]);
  }
  return [...groups.values()];
}

function describeGroup(group: SpecResult[]): string {
  const { status, verdict, failure } = group[0] as SpecResult;
  const kind = verdict && verdict.kind !== status ? ` [${verdict.kind}]` : '';
  const place = failure?.file && `${failure.file}${failure.line ? `:${failure.line}` : ''}`;
  const where = [failure?.step && `step ${JSON.stringify(failure.step)}`, place].filter(Boolean).join(', ');
  const message = failure && !verdict?.reason.includes(failure.message) ? failure.message : '';
  const details = [where && `at ${where}`, ...excerpt(message).map((line) => `| ${line}`)].filter(Boolean);
  const heading = `${status}${kind} ${names(group.map(({ slug }) => slug))}: ${verdict?.reason ?? ''}`;
  return [heading, ...details].join('\n  ');
}

/** An assertion's call log only repeats what stands above it. */
export function excerpt(message: string): string[] {
  const [head = ''] = /^Expected/m.test(message) ? message.split('\nCall log:') : [message];
  const lines = head.split('\n').filter((line) => line.trim() !== '' && line !== 'Call log:');
  const shown = lines.slice(0, MESSAGE_LINES).map((line) => shortened(line, 240));
  return lines.length > MESSAGE_LINES ? [...shown, '…'] : shown;
}

function names(slugs: string[]): string {
  const more = slugs.length > MOST_NAMES ? ` and ${slugs.length - MOST_NAMES} more` : '';
  return slugs.slice(0, MOST_NAMES).join(', ') + more;
}
