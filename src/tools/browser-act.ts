import { z } from 'zod';
import { DialogOpen } from '../browser/errors.ts';
import { CONDITIONS, missingFields, REQUEST_FIELDS, REQUEST_LINE, type Step, VERBS } from '../flow/step.ts';
import { parseTarget, TARGET_FORMS } from '../flow/target.ts';
import { HoverError } from '../project/errors.ts';
import { reportPage } from './report.ts';
import { defineTool, sessionInput, sessionManual } from './tool.ts';

const MAX_STEPS_PER_CALL = 200;

const target = z.string().max(2000).optional();
// Listed as text, since some models' APIs refuse a schema without a type, or an object without properties.
const json = z
  .preprocess((value) => (typeof value === 'string' ? value : JSON.stringify(value)), z.string())
  .optional();
const step = z.strictObject({
  do: z.enum(VERBS),
  on: target,
  in: target,
  // Models write a count or a tab's number as a number.
  value: z
    .preprocess(
      (value) => (typeof value === 'number' || typeof value === 'boolean' ? `${value}` : value),
      z.string().max(1_000_000),
    )
    .optional(),
  to: target,
  is: z.enum(CONDITIONS).optional(),
  criterion: z.number().int().min(1, 'criteria are numbered from 1').optional(),
  body: json,
  status: z.coerce.number().int().min(100).max(599).optional(),
  fields: json,
  signedOut: z.boolean().optional(),
});

export const browserAct = defineTool({
  name: 'browser_act',
  description:
    'Run and record steps in order; waits for the page and returns what changed (+ new, - gone). Batch them. on/in/to: e12, button "Save", dialog, or text|label|placeholder|testid|css "…". in: a container, as row "Ada". value: text, key, option, file, URL, tab number; for dialog accept, dismiss or text. Values take {{unique}} (new each run) and {{env:NAME}} (secret). drag and scroll use to; expect uses is. screenshot and accessible check on or the page. request calls the API as the current user: value "POST /api/x", JSON body ({{answer:id}}: from an earlier answer); expects status and JSON fields {"items.0.id":1,"items.*.name":"A","id":"{{any}}","x":"{{absent}}"}.',
  manual: {
    summary: 'Runs steps in order and records them. Stops at the first failure, and replies with what changed.',
    arguments: { steps: `Up to ${MAX_STEPS_PER_CALL} [steps](recording.md#steps).`, ...sessionManual },
  },
  input: { steps: z.array(step).min(1).max(MAX_STEPS_PER_CALL), ...sessionInput },
  async run({ steps }, { session, reply, perform }) {
    steps.forEach(assertComplete);
    const { driver } = session;
    // A dialog's answer completes the action that opened it.
    const first = session.actions.length - (driver.tabs.withDialog ? 1 : 0);
    const numberBefore = session.recording?.steps.length ?? 0;
    if (!driver.tabs.withDialog) await driver.look();

    for (const [index, next] of steps.entries()) {
      try {
        await perform(next);
      } catch (error) {
        const done =
          index === 0 ? 'nothing was done before it' : `the ${index} before it ${index === 1 ? 'was' : 'were'} done`;
        reply.fail(
          error,
          `Step ${index + 1} of ${steps.length} (${`${next.do} ${next.on ?? ''}`.trim().slice(0, 200)}) failed; ${done}. `,
        );
        if (error instanceof DialogOpen || !session.hasPage) return;
        return reportPage(session, reply, session.actions.slice(Math.max(first, 0)));
      }
    }
    const last = session.recording?.steps.length ?? 0;
    const recordedNothing = last === numberBefore && steps.every((given) => given.do !== 'dialog');
    if (!recordedNothing)
      reply.say(last > numberBefore + 1 ? `Recorded steps ${numberBefore + 1}-${last}.` : `Recorded step ${last}.`);
    reportPage(session, reply, session.actions.slice(Math.max(first, 0)));
  },
});

export const STEP_FIELDS = Object.keys(step.shape);

/** A step that a plugin has changed, held to the same rules as an agent's. */
export function checkedStep(changed: unknown): Step {
  const parsed = step.safeParse(changed);
  if (!parsed.success) throw new HoverError(`A plugin made the step invalid. ${z.prettifyError(parsed.error)}`);
  assertComplete(parsed.data, 0);
  return parsed.data;
}

/** A batch with a slip in it is refused whole, before anything has been done. */
function assertComplete(step: Step, index: number): void {
  const refuse = (problem: string) => new HoverError(`Nothing was done: step ${index + 1} (${step.do}) ${problem}`);
  const missing = missingFields(step);
  if (missing.length > 0) throw refuse(`needs ${missing.map((field) => `"${field}"`).join(' and ')}.`);
  if (step.in !== undefined && step.on === undefined) throw refuse('has "in" without "on".');
  if (step.criterion !== undefined && step.do !== 'expect' && step.do !== 'request')
    throw refuse('has "criterion", which only an expect step can prove, or a request. Add one after it.');
  const stray = step.do === 'request' ? undefined : REQUEST_FIELDS.find((field) => step[field] !== undefined);
  if (stray) throw refuse(`has "${stray}", which only a request takes.`);
  if (step.do === 'request' && !REQUEST_LINE.test(step.value ?? ''))
    throw refuse('needs a method and a path in "value", such as "GET /api/cart".');
  for (const field of ['on', 'in', 'to'] as const) {
    const written = step[field];
    if (written !== undefined && !parseTarget(written))
      throw refuse(
        `has ${field}: ${JSON.stringify(written.slice(0, 200))}, which is not a target. Write ${TARGET_FORMS}.`,
      );
  }
}
