import type { Step } from './types.ts';

type Fill = Step & { do: 'fill' };

/** The steps of a turn, with neighbouring fields together, for peers that fill a form in one call. */
export function withForms(steps: Step[]): (Fill[] | Step)[] {
  const batches: (Fill[] | Step)[] = [];
  for (const step of steps) {
    const last = batches.at(-1);
    if (step.do === 'click') batches.push(step);
    else if (Array.isArray(last)) last.push(step);
    else batches.push([step]);
  }
  return batches;
}

export const CONTAINER_TAGS = { row: 'tr', listitem: 'li' };
