import type { Action } from '../flow/action.ts';
import type { Check } from '../flow/check.ts';
import { usesPosition } from '../flow/locator.ts';
import { showPhrase } from '../flow/phrase.ts';
import { describeAction, describeCheck } from '../flow/wording.ts';
import type { Outcome } from './driver.ts';
import type { Shot } from './probes/shot.ts';
import type { Run } from './tree/query.ts';

export interface RecordedAction {
  action: Action;
  outcome: Outcome;
  /** The ids, in `outcome.before`, of what `on` and `to` found. */
  targets: { on?: number; to?: number };
}

export interface RecordedCheck {
  check: Check;
  /** The number of the guard's criterion that it proves. */
  criterion?: number;
  shot?: Shot;
}

export type RecordedStep = RecordedAction | RecordedCheck;

/** A flow as it was driven. */
export interface Recording {
  steps: RecordedStep[];
  run: Run;
  /** The account that it began signed in as. */
  as?: string;
  /** A person has deleted steps, so what the others did may have depended on those. */
  hasGaps?: boolean;
}

export const MAX_STEPS = 1000;

export function isAction(step: RecordedStep): step is RecordedAction {
  return 'action' in step;
}

export function describeStep(step: RecordedStep): string {
  if (!isAction(step))
    return `Expect that ${describeCheck(step.check)}${step.criterion ? ` (criterion ${step.criterion})` : ''}`;
  const { action } = step;
  const typed =
    (action.do === 'fill' || action.do === 'type') &&
    `with ${JSON.stringify(showPhrase(action.value ?? []).slice(0, 80))}`;
  const answers = action.answers?.length && 'and answer its dialog';
  const position = [action.on, action.to].some((locator) => locator && usesPosition(locator)) && '(by position)';
  return [describeAction(action), typed, answers, position].filter(Boolean).join(' ');
}
