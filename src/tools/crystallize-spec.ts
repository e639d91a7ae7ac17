import { z } from 'zod';
import { DialogOpen } from '../browser/errors.ts';
import { describeDialog } from '../browser/tabs.ts';
import { HoverError } from '../project/errors.ts';
import { describeAssertions } from '../spec/script.ts';
import { defineTool, sessionInput, sessionManual } from './tool.ts';

export const crystallizeSpec = defineTool({
  name: 'crystallize_spec',
  description:
    'Save the recording as a Playwright spec: infers assertions, replays it, saves only if it passes. drop: step numbers to omit. signsIn: account name, if this flow is its sign-in.',
  manual: {
    summary:
      'Infers assertions, proves the spec under Playwright, and then saves `__vibe_tests__/<slug>.spec.ts`. The recording is kept either way.',
    arguments: {
      name: "The test's title, from which the file name is made.",
      description: 'A comment above the test.',
      line: 'Its [line on the business map](wiki.md#saving-a-spec), as a name or as `Area > Name`. A new one is added.',
      drop: 'The numbers of steps to leave out.',
      signsIn: 'The account whose sign-in this flow is. Later flows can start `as` it.',
      replace: 'Overwrites a spec, or a sign-in, of that name.',
      accept: '`errors` saves a flow that caused a 5xx or an uncaught error. `unproven` saves one whose proof failed.',
      ...sessionManual,
    },
  },
  input: {
    name: z.string().trim().min(1).max(300),
    description: z.string().max(5000).optional(),
    line: z.string().trim().max(300).optional(),
    drop: z.array(z.number().int()).optional(),
    signsIn: z.string().trim().min(1).max(100).optional(),
    replace: z.boolean().optional(),
    accept: z.array(z.enum(['errors', 'unproven'])).optional(),
    ...sessionInput,
  },
  async run(request, { project, host, session, reply, signal }) {
    const recording = session.flow;
    if (!recording?.steps.length)
      throw new HoverError('Nothing has been recorded. Call browser_navigate, then browser_act.');
    const { tabs } = session.driver;
    if (tabs.withDialog?.dialog) throw new DialogOpen(describeDialog(tabs.withDialog.dialog));

    const { crystallize } = await import('../spec/crystallize.ts');
    const { file, script, unproven, positional, secrets, placement, baselines, advice } = await crystallize(
      { project, host, signal },
      recording,
      tabs.passwords,
      request,
    );
    reply.say(
      unproven
        ? `Saved ${file} as UNPROVEN, which never counts as green. ${unproven}\nIt asserts:`
        : `Saved ${file}. It passed under Playwright, and asserts:`,
    );
    reply.quote(
      script.flatMap((step) => describeAssertions(step).map((assertion) => `step ${step.number}: ${assertion}`)),
    );
    reply.say((await import('../wiki/describe.ts')).describePlacement(placement));
    if (baselines.length > 0)
      reply.say(
        `Look at its baselines, and commit them: ${baselines.join(', ')}. Another platform makes its own with \`hover verify --new-baselines\`.`,
      );
    for (const line of advice) reply.say(line);
    if (positional.length > 0)
      reply.say(
        `Step ${positional.join(', ')} finds its element by position. A label or test id in the app would make that hold.`,
      );
    if (secrets.length > 0)
      reply.say(`It reads ${secrets.join(', ')} from .hover/.env or the environment; CI needs the same.`);
    if (request.signsIn)
      reply.say(`Flows can now start with browser_navigate and as: ${JSON.stringify(request.signsIn)}.`);
  },
});
