import { isAction, type Recording } from '../browser/recording.ts';
import { showPhrase } from '../flow/phrase.ts';
import type { Arrival } from '../wiki/place-spec.ts';
import type { Flow } from './compose.ts';
import type { ScriptStep } from './script.ts';

/** What the wiki has to know of a flow to put its spec on the map. */
export function arrivalOf(flow: Flow, spec: Pick<Arrival, 'name' | 'file' | 'line'>): Arrival {
  const first = flow.steps[0]?.step;
  const address = first && isAction(first) ? showPhrase(first.action.value ?? []) : '';
  return {
    ...spec,
    // A query can hold a token, and the map is committed.
    route: address.replace(/\?.*/s, '').replace(/^\.\//, '/') || undefined,
    criteria: flow.steps.flatMap(({ step }) => (isAction(step) ? [] : (step.criterion ?? []))),
  };
}

/** Gives each step that proves a criterion that criterion's words. */
export function withCriteria(script: ScriptStep[], { steps }: Recording, criteria: string[]): ScriptStep[] {
  return script.map((step) => {
    const recorded = steps[step.number - 1];
    const number = recorded && !isAction(recorded) ? recorded.criterion : undefined;
    return number ? { ...step, criterion: { number, text: criteria[number - 1] ?? '' } } : step;
  });
}
