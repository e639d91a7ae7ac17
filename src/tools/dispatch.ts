import { isDeepStrictEqual } from 'node:util';
import { showActivity } from '../browser/hud.ts';
import { perform } from '../browser/steps/perform.ts';
import type { Step } from '../flow/step.ts';
import { HoverError } from '../project/errors.ts';
import { checkedStep, STEP_FIELDS } from './browser-act.ts';
import type { Proceed, Scope } from './extensions.ts';
import { Reply, type ToolResult } from './reply.ts';
import { failure, sealed, textOf } from './result.ts';
import type { Args, ServedTool } from './served.ts';
import type { Call } from './tool.ts';

/** Takes valid arguments through hooks and overrides to the handler, and masks and budgets what comes back. */
export async function dispatch(tool: ServedTool, input: Args, scope: Scope): Promise<ToolResult> {
  const { extensions, mask } = scope;
  const proceed: Proceed = async (args) => {
    const reply = new Reply();
    try {
      const result = await tool.run(
        args === input ? input : await tool.validate(args),
        callFor(tool, scope, reply),
        scope,
      );
      if (result) return sealed(result, mask);
    } catch (error) {
      reply.fail(error);
    }
    return reply.finish(mask);
  };
  if (!extensions?.intercepts) return proceed(input);
  const { name, argumentNames } = tool;
  let own: ToolResult | undefined;
  const result = await extensions.intercept({ name, args: input, argumentNames, scope }, async (args) => {
    own = await proceed(args);
    return own;
  });
  return result === own ? result : sealed(result, mask);
}

function callFor({ name }: ServedTool, scope: Scope, reply: Reply): Call {
  const { project, host, signal, progress } = scope;
  return {
    project,
    host,
    session: scope.session,
    reply,
    signal,
    progress,
    perform(step, { session = scope.session, run = (given: Step) => perform(session, given) } = {}) {
      const mask = session === scope.session ? scope.mask : (text: string) => scope.mask(session.mask(text));
      return dispatchStep(step, name, { ...scope, session, mask }, reply, (given) => {
        showActivity(session, given);
        return run(given);
      });
    },
  };
}

async function dispatchStep(
  step: Step,
  stepOf: string,
  scope: Scope,
  reply: Reply,
  run: (step: Step) => Promise<unknown>,
): Promise<void> {
  if (!scope.extensions?.intercepts) return void (await run(step));
  const name = `browser_${step.do}`;
  const args = { ...step };
  let last: { result: ToolResult; thrown?: { error: unknown } } | undefined;
  const result = await scope.extensions.intercept(
    { name, args, argumentNames: STEP_FIELDS, stepOf, scope },
    async (given) => {
      try {
        // Another verb would run without having met the filters on that verb.
        if (given.do !== step.do) throw new HoverError('A plugin may not change what a step does.');
        await run(given === args ? step : checkedStep(given));
        last = { result: { content: [{ type: 'text', text: 'Done.' }] } };
      } catch (error) {
        last = { result: failure(error, scope.mask), thrown: { error } };
      }
      return last.result;
    },
  );

  if (last && isDeepStrictEqual(result, last.result)) {
    if (last.thrown) throw last.thrown.error;
    return;
  }
  const didRun = last && !last.thrown;
  if (result.isError)
    throw new HoverError(`${textOf(result)}${didRun ? ' The step itself ran, and is recorded.' : ''}`);
  reply.say(`${name}: ${textOf(result)}${didRun ? '' : ' (A plugin answered for this step, so it is not recorded.)'}`);
  for (const part of result.content)
    if (part.type === 'image') reply.image(Buffer.from(part.data, 'base64'), part.mimeType);
}
