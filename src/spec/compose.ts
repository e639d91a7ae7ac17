import { isDeepStrictEqual } from 'node:util';
import type { Driver } from '../browser/driver.ts';
import { PageError } from '../browser/errors.ts';
import { holdsLive } from '../browser/live.ts';
import { replayProbe } from '../browser/probes/index.ts';
import {
  isAction,
  type RecordedAction,
  type RecordedCheck,
  type RecordedStep,
  type Recording,
} from '../browser/recording.ts';
import { holdsIn, type Run } from '../browser/tree/query.ts';
import { type Check, isProbe } from '../flow/check.ts';
import { describeLocator } from '../flow/wording.ts';
import { HoverError } from '../project/errors.ts';
import { divergence, inferAssertions, type Place } from './infer/assertions.ts';
import { Comparison, Evidence, type History } from './infer/evidence.ts';
import { inferMasks } from './infer/masks.ts';
import { inCleanContext, replayAction, replayCheck, type Stage } from './replay.ts';
import type { ScriptStep } from './script.ts';
import { slugOf } from './slug.ts';

/** The steps of a recording that are to be saved, each with its number there. */
export interface Flow extends Omit<Recording, 'steps'> {
  steps: { number: number; step: RecordedStep }[];
  /** Every value that a password field has held. */
  passwords: ReadonlySet<string>;
}

export interface Composition {
  script: ScriptStep[];
  /** Whether it comes near enough to Playwright's 30 s for a test to run out of them on a busy machine. */
  slow?: boolean;
  /** Where the replay stopped. From there on, the script rests on the recording alone. */
  stop?: { number: number; error: HoverError };
}

// With its cores shared, a machine takes several times as long.
const SLOW_REPLAY = 6000;

/** Works out a script from the recording alone, for a target on which nothing may be repeated. */
export async function composeUnreplayed(flow: Flow, done: ScriptStep[] = []): Promise<ScriptStep[]> {
  const script = [...done];
  for (const [index, { number, step }] of flow.steps.entries()) {
    if (index < done.length) continue;
    const evidence = isAction(step) && new Evidence(historyUpTo(flow, index));
    script.push(
      evidence
        ? {
            number,
            ...(await inferAssertions(new Comparison(evidence, evidence, flow.passwords), placeOf(flow, index))),
          }
        : stated(number, step),
    );
  }
  return withProbesReady(withPresenceFirst(flow, script));
}

/** Replays the flow in a clean context, and asserts what both runs show. */
export async function compose(stage: Stage, recorded: Flow, { dropped }: { dropped: boolean }): Promise<Composition> {
  let flow = recorded;
  const script: ScriptStep[] = [];
  let number = flow.steps[0]?.number ?? 1;
  let started = false;
  let waited = 0;

  async function replay(driver: Driver, onAction?: (history: History, index: number) => Promise<void>): Promise<Flow> {
    started = true;
    waited = 0;
    const steps: Flow['steps'] = [];
    for (const [index, entry] of flow.steps.entries()) {
      ({ number } = entry);
      const startedAt = performance.now();
      const step = await (isAction(entry.step)
        ? replayAction(driver, entry.step, flow)
        : isProbe(entry.step.check)
          ? replayProbe(driver, entry.step)
          : entry.step);
      waited += performance.now() - startedAt;
      steps.push({ number, step });
      if (isAction(step)) await onAction?.(historyUpTo({ steps, run: driver.run }, index), index);
      else if (!isProbe(step.check)) await replayCheck(driver, step.check);
      if (onAction && !isAction(step)) script.push(stated(number, await withMasks(step, entry.step)));
    }
    return { ...flow, steps, run: driver.run };
  }

  async function infer(driver: Driver, history: History, index: number): Promise<void> {
    const comparison = new Comparison(new Evidence(history), new Evidence(historyUpTo(flow, index)), flow.passwords);
    const place = { ...placeOf(flow, index), confirm: (check: Check) => holdsLive(driver, check) };
    // Where the agent has said what should follow, that decides.
    const difference = place.stated.length === 0 && divergence(comparison);
    if (difference) throw new PageError('It went another way than in the recording.', [difference]);
    script.push({ number, ...(await inferAssertions(comparison, place)) });
  }

  const start = { baseURL: flow.run.baseURL, as: flow.as };
  try {
    // Without the dropped steps, the recording no longer shows what the others do.
    if (dropped) flow = await inCleanContext(stage, start, (driver) => replay(driver));
    await inCleanContext(stage, start, (driver) => replay(driver, (history, index) => infer(driver, history, index)));
    return { script: withProbesReady(withPresenceFirst(flow, script)), slow: waited > SLOW_REPLAY };
  } catch (error) {
    if (!(error instanceof HoverError) || !started || stage.signal?.aborted) throw error;
    return { script: await composeUnreplayed(flow, script), stop: { number, error } };
  }
}

function stated(number: number, step: RecordedStep): ScriptStep {
  return { number, before: [], checks: isAction(step) ? [] : [step.check] };
}

async function withMasks(replayed: RecordedCheck, recorded: RecordedStep): Promise<RecordedCheck> {
  const { check, shot } = replayed;
  if (!check.masks || !shot || isAction(recorded) || !recorded.shot) return replayed;
  return { ...replayed, check: { ...check, masks: await inferMasks(check.masks, shot, recorded.shot) } };
}

/** A request, a screenshot or a scan waits for nothing, so the action before it does. Each baseline gets its name. */
function withProbesReady(script: ScriptStep[]): ScriptStep[] {
  const names = new Set<string>();
  for (const [index, step] of script.entries()) {
    const [check] = step.checks;
    if (!check || !isProbe(check)) continue;
    const leading = script.slice(0, index).findLast(({ action }) => action);
    if (leading) leading.settles = true;
    if (check.is !== 'screenshot') continue;
    const words = check.name ?? describeLocator(check.on ?? []).replace(/^the /, '');
    const base = slugOf(
      words
        .replace(/[^\p{L}\p{N}]+/gu, ' ')
        .trim()
        .slice(0, 40) || 'page',
    );
    let name = base;
    for (let count = 2; names.has(name); count++) name = `${base}-${count}`;
    names.add(name);
    step.checks = [{ ...check, name }];
  }
  return script;
}

function historyUpTo({ steps, run }: { steps: Flow['steps']; run: Run }, index: number): History {
  return {
    run,
    actions: steps
      .slice(0, index + 1)
      .map(({ step }) => step)
      .filter(isAction),
  };
}

function placeOf({ steps }: Flow, index: number): Place {
  const rest = steps.slice(index + 1).map(({ step }) => step);
  const next = rest.find(isAction);
  const following = next ? rest.slice(0, rest.indexOf(next)) : rest;
  return {
    isFirst: index === 0,
    next: next?.action,
    later: rest.filter(isAction).map(({ action }) => action),
    stated: following.flatMap((step) => (isAction(step) || isProbe(step.check) ? [] : [step.check])),
  };
}

/** Each assertion that something is gone gets one, and no more, that it was there before the step that removed it. */
function withPresenceFirst(flow: Flow, script: ScriptStep[]): ScriptStep[] {
  const has = (checks: Check[], wanted: Check) =>
    checks.some(({ is, tab, on }) => is === wanted.is && tab === wanted.tab && isDeepStrictEqual(on, wanted.on));
  for (const [index, { before, checks }] of script.entries())
    for (const check of checks.filter(({ is }) => is === 'hidden')) {
      const present: Check = { ...check, is: 'visible' };
      if (has(before, present)) continue;
      const removes = (step: RecordedStep): step is RecordedAction =>
        isAction(step) && step.action.tab === check.tab && holdsIn(step.outcome.before, present, flow.run);
      const remover = script[flow.steps.slice(0, index).findLastIndex(({ step }) => removes(step))];
      if (remover && !has(remover.before, present)) remover.before.push(present);
    }
  for (const [index, step] of script.entries())
    step.before = step.before.filter((present) => !has(script[index - 1]?.checks ?? [], present));
  return script;
}
