import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { isAction, type RecordedStep, type Recording } from '../browser/recording.ts';
import type { Session } from '../browser/session.ts';
import { findOne } from '../browser/steps/find.ts';
import { loadsPage } from '../flow/action.ts';
import { type Chain, chainOf } from '../flow/chain.ts';
import { isProbe } from '../flow/check.ts';
import { parseTarget } from '../flow/target.ts';
import { HoverError } from '../project/errors.ts';
import { withProjectLock, writeFileSafely } from '../project/files.ts';
import { readPlaywrightSettings } from '../project/playwright-config.ts';
import type { Project } from '../project/project.ts';
import { Printer } from '../spec/print/printer.ts';
import { printStep } from '../spec/print/steps.ts';
import type { ScriptStep } from '../spec/script.ts';
import { buildSupport, SUPPORT_FILE } from '../spec/support-file.ts';
import type { Stop } from './guide.ts';
import type { HealRun } from './heal.ts';
import { read } from './match/reading.ts';
import { relocate } from './relocate.ts';
import type { Direction } from './visit.ts';

type Directions = ReadonlyMap<string, Direction>;

/** A run that stopped, whose page an agent now has. */
interface Handover extends Stop {
  slug: string;
  recording?: Recording;
  directions: Directions;
  /** The file of the call that it stopped at, as it was. */
  source?: { file: string; text: string };
}

const handovers = new WeakMap<Session, Handover>();

export function handOver(session: Session, { healing, sources }: HealRun, stop: Stop, directions: Directions): void {
  session.takeOver(stop.scene.driver);
  session.driver.tabs.current = stop.scene.tab;
  const source = stop.visit.call && sources.get(stop.visit.call.file);
  handovers.set(session, { ...stop, slug: healing.slug, recording: session.recording, directions, source });
}

/** The earlier directions, and what the agent has now said and done at the place where the last run stopped. */
export async function directionsFrom(
  project: Project,
  session: Session,
  { slug, use, insert }: { slug: string; use?: string; insert?: boolean },
): Promise<Directions> {
  const handover = handovers.get(session);
  if (handover?.slug !== slug || !handover.recording || handover.recording !== session.recording)
    throw new HoverError(
      `use and insert go on from where heal_spec stopped, and the browser is not there. Call it with just the slug first.`,
    );
  const { visit, source, directions } = handover;
  if (source && readFileSync(source.file, 'utf8') !== source.text)
    throw new HoverError('The spec was edited since healing stopped. Call heal_spec with just the slug.');

  const steps = [...handover.recording.steps];
  const chain =
    use === undefined ? undefined : (actedOn(session, steps, use) ?? (await chainFor(session, handover, use)));
  if (insert && steps.length === 0 && !chain)
    throw new HoverError('There are no steps to insert. Do them with browser_act, then call heal_spec again.');
  const added = insert ? steps.map((step) => insertable(step, handover)) : [];
  await addHelpers(project, added);
  const earlier = directions.get(visit.place);
  const direction: Direction = {
    inserted: [...(earlier?.inserted ?? []), ...added],
    use: chain && { chain, unique: session.driver.run.bindings.unique },
  };
  return new Map(directions).set(visit.place, direction);
}

/** An agent that has already done the lost step names an element that may be gone by now. That step is not inserted. */
function actedOn(session: Session, steps: RecordedStep[], use: string): Chain | undefined {
  const target = parseTarget(use);
  const id = target?.by === 'ref' ? session.refs.lastSeen(target.ref)?.id : undefined;
  const index = steps.findLastIndex((step) => isAction(step) && id !== undefined && step.targets.on === id);
  const [step] = index < 0 ? [] : steps.splice(index);
  return step && isAction(step) && step.action.on ? chainOf(step.action.on, session.driver.run.bindings) : undefined;
}

async function chainFor(session: Session, { visit, scene }: Handover, use: string): Promise<Chain> {
  if (visit.chain.length === 0)
    throw new HoverError('That assertion is on the page itself, so there is no element to name.');
  await scene.look();
  const node = await findOne(session, { on: use }, 0);
  const chain = await relocate(scene, visit, node, { keys: read(visit.chain).keys, data: new Set(), suggestions: [] });
  if (chain) return chain;
  throw new HoverError(
    `${use} cannot take the old element's place: its locator would change asserted text or the text that picks a row, or go by position. If the app is meant to differ, edit the spec or record the flow again.`,
  );
}

function insertable(step: RecordedStep, { scene }: Handover): ScriptStep {
  const refuse = (what: string) =>
    new HoverError(`A step that ${what} cannot be inserted. Record the flow again, and save it with replace: true.`);
  if ((isAction(step) ? step.action : step.check).tab !== scene.tab.index) throw refuse('is in another tab');
  if (!isAction(step) && isProbe(step.check)) throw refuse('makes a request, a screenshot or a scan');
  if (!isAction(step)) return { number: 0, before: [], checks: [{ ...step.check, tab: 0 }] };
  // That would go around a link that is gone, or a page that does not update.
  if (loadsPage(step.action)) throw refuse('loads a page');
  if (step.action.answers || step.outcome.openedTabs.length > 0) throw refuse('opens a dialog or a tab');
  return { number: 0, action: { ...step.action, tab: 0 }, before: [], checks: [] };
}

async function addHelpers(project: Project, steps: ScriptStep[]): Promise<void> {
  const printer = new Printer();
  for (const step of steps) printStep(step, printer, false);
  if (printer.helpers.size === 0) return;
  await withProjectLock(project, async () => {
    const text = await buildSupport(project, { helpers: [...printer.helpers] });
    if (text) await writeFileSafely(join((await readPlaywrightSettings(project)).specsDir, SUPPORT_FILE), text);
  });
}
