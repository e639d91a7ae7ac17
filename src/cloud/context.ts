import { HoverError } from '../project/errors.ts';
import { healCommand } from '../wiki/lint.ts';
import { counted } from '../wiki/names.ts';
import { type Checkout, checkoutOf } from './checkout.ts';
import { ask } from './client.ts';
import { type Connection, findConnection } from './connection.ts';
import { type Context, type DriftEntry, FAILED_STATES, type Run, type RunDetails } from './wire.ts';

const MOST_RUNS = 3;
const MOST_PLACES = 3;

export interface CloudContext extends Context, Checkout {
  connection: Connection;
}

interface Budget {
  timeoutMs: number;
  /** How many specs of each kind are listed. */
  drifted: number;
  failed: number;
}

/** What the team server knows that bears on this checkout. Undefined when there is no server. */
export async function readCloud(root: string, timeoutMs: number): Promise<CloudContext | undefined> {
  const signal = AbortSignal.timeout(timeoutMs);
  const connection = findConnection(root);
  if (!connection) return undefined;
  const checkout = checkoutOf(root);
  const context = await ask<Context>(connection, '/context', { timeoutMs, signal, query: { ...checkout } });
  if (!Array.isArray(context.queue?.requests) || !Array.isArray(context.runs))
    throw new HoverError(`${connection.url} does not answer as a Hoverweave team server does.`);
  return { ...context, ...checkout, connection };
}

/** The same as lines for an agent. Whatever goes wrong becomes one line, so the local part is never lost. */
export async function describeCloud(root: string, budget: Budget): Promise<string[]> {
  try {
    const context = await readCloud(root, budget.timeoutMs);
    return context ? describeContext(context, budget) : [];
  } catch (error) {
    const cause = error instanceof HoverError ? error.message : "The team server's answer was not understood.";
    return [`CI results are not known. ${cause}`];
  }
}

export function describeContext(context: CloudContext, budget: Omit<Budget, 'timeoutMs'>): string[] {
  const { project, connection, runs, branch, commit } = context;
  const isCurrent = runs.some((run) => isOf(run, commit));
  return [
    `Team project: ${project}, at ${connection.url}`,
    ...(connection.note ? [connection.note] : []),
    ...(commit && !isCurrent
      ? [`No CI run has arrived for the current commit, ${short(commit)}${branch ? ` on ${branch}` : ''}.`]
      : []),
    ...runs.slice(0, MOST_RUNS).flatMap((run) => [describeRun(run), ...failures(run, budget.failed)]),
    ...drifted(context, budget.drifted),
  ];
}

const short = (commit: string) => commit.slice(0, 7);
const clipped = (text: string, most: number) => (text.length > most ? `${text.slice(0, most).toWellFormed()}…` : text);
const isOf = (run: Run, commit?: string) => run.commit !== '' && commit?.startsWith(run.commit);

export function describeRun({ number, branch, environment, commit, status, counts, shards }: Run): string {
  const where = [branch, environment, short(commit)].filter(Boolean).join(', ');
  const tally = Object.entries(counts).map(([state, count]) => `${count} ${state}`);
  if (shards.received < shards.total) tally.push(`${shards.received} of ${shards.total} shards`);
  return `CI run ${number} (${where}): ${status}${tally.length > 0 ? `; ${tally.join(', ')}` : ''}.`;
}

/** Drift is left to the queue, which knows whether it has been healed since. */
function failures({ specs, errors }: RunDetails, most: number): string[] {
  const failed = specs.filter(({ state }) => state !== 'drift' && (state === 'flaky' || FAILED_STATES.includes(state)));
  return [
    ...errors.slice(0, 2).map((error) => `- outside the specs: ${clipped(error, 140)}`),
    ...failed.slice(0, most).map(({ slug, state, reason }) => `- ${slug}: ${state}. ${clipped(reason ?? '', 140)}`),
    ...(failed.length > most ? [`- and ${failed.length - most} more`] : []),
  ];
}

function drifted({ queue }: Context, most: number): string[] {
  if (queue.total === 0) return ['No spec is drifted in CI.'];
  const bySpec = new Map<string, DriftEntry[]>();
  for (const entry of queue.requests) bySpec.set(entry.slug, [...(bySpec.get(entry.slug) ?? []), entry]);
  const listed = [...bySpec].slice(0, most);
  const rest = queue.total - listed.reduce((sum, [, entries]) => sum + entries.length, 0);
  return [
    'Drifted in CI:',
    ...listed.map(([slug, entries]) => {
      const places = entries
        .slice(0, MOST_PLACES)
        .map(({ branch, environment }) => clipped(`${branch}, ${environment}`, 60));
      if (entries.length > MOST_PLACES) places.push(`${entries.length - MOST_PLACES} more`);
      const locator = entries[0]?.locator;
      return `- ${healCommand(slug)} (${places.join('; ')})${locator ? ` lost ${clipped(locator, 120)}` : ''}`;
    }),
    ...(rest > 0 ? [`- and ${counted(rest, 'more entry', 'more entries')} (\`hover cloud status\` lists them)`] : []),
  ];
}
