import { mayBeConnected } from '../cloud/sources.ts';
import { counted } from '../wiki/names.ts';
import {
  buildCommand,
  describeUnreadable,
  healCommand,
  type Overview,
  readOverview,
  type SpecOverview,
} from '../wiki/overview.ts';
import { type HookCall, type HookOutput, tellAgent } from './protocol.ts';
import { brief, bullets } from './text.ts';

const MOST_LISTED = 5;
/** The wait leaves time for the rest, since the hook's own deadline would drop the whole orientation. */
const CLOUD_BUDGET = { timeoutMs: 1200, drifted: 20, failed: MOST_LISTED };
const THE_REST = ' (`hover status` lists them)';

/** The orientation's parts, in order. One that has nothing to say gives no lines. */
const SECTIONS: ((overview: Overview, root: string) => string[] | Promise<string[]>)[] = [
  environment,
  suite,
  pendingGuards,
  (overview) => notGreen(overview, 'drifted', 'Drifted, so the UI moved'),
  (overview) => notGreen(overview, 'red', 'Red, so suspect the app before the spec'),
  (overview) => notGreen(overview, 'flaky', 'Flaky'),
  faults,
  teamServer,
];

export async function orient({ root }: HookCall): Promise<HookOutput> {
  const overview = readOverview(root, { hurried: true });
  const lines = (await Promise.all(SECTIONS.map((section) => section(overview, root)))).flat();
  return lines.length > 0
    ? tellAgent('SessionStart', ["Hoverweave, this app's browser tests:", ...lines].join('\n'))
    : {};
}

function environment({ environment: active }: Overview): string[] {
  if (!active) return [];
  const url = brief(active.url.replace(/(?<=\/\/)[^/]*@/, '').replace(/[?#].*/s, ''));
  const name = active.source === 'variable' ? 'HOVER_TARGET' : brief(active.name ?? 'active', 60);
  return [`Environment: ${name}, ${url}`];
}

function suite({ specs, specsFolder, lines }: Overview): string[] {
  const tally = new Map<string, number>();
  for (const { state } of specs) tally.set(state, (tally.get(state) ?? 0) + 1);
  const states = [...tally].map(([state, count]) => `${count} ${state === 'unrun' ? 'not run here' : state}`);
  const covered = lines.filter(({ state }) => state === 'covered').length;
  return [
    ...(specs.length > 0 ? [`Specs in ${brief(specsFolder)}, as they last ran: ${states.join(', ')}.`] : []),
    ...(lines.length > 0 ? [`Business map: ${covered} of ${counted(lines.length, 'line')} covered.`] : []),
  ];
}

function pendingGuards({ lines }: Overview): string[] {
  const pending = lines.filter(({ state }) => state === 'pending');
  if (pending.length === 0) return [];
  return ['Pending guards:', ...bullets(pending, MOST_LISTED, ({ name }) => buildCommand(brief(name, 100)), THE_REST)];
}

function notGreen({ specs }: Overview, state: SpecOverview['state'], heading: string): string[] {
  const listed = specs.filter((spec) => spec.state === state);
  if (listed.length === 0) return [];
  const describe = ({ slug, reason }: SpecOverview) =>
    `${healCommand(brief(slug))}${reason ? ` (${brief(reason, 100)})` : ''}`;
  return [`${heading}:`, ...bullets(listed, MOST_LISTED, describe, THE_REST)];
}

function faults({ findings, unreadable }: Overview): string[] {
  const errors = findings.filter(({ severity }) => severity === 'error').length;
  return [
    ...(errors > 0 ? [`The map has ${counted(errors, 'error')}, which lint_map lists.`] : []),
    ...(unreadable.length > 0 ? ['Not understood:'] : []),
    ...bullets(unreadable, 2, (each) => brief(describeUnreadable(each))),
  ];
}

async function teamServer(_: Overview, root: string): Promise<string[]> {
  return mayBeConnected() ? (await import('../cloud/context.ts')).describeCloud(root, CLOUD_BUDGET) : [];
}
