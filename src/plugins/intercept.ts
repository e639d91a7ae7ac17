import { isCallToolResult } from '@modelcontextprotocol/server';
import { HoverError, messageOf } from '../project/errors.ts';
import type { Passage, Proceed, Scope } from '../tools/extensions.ts';
import type { ToolResult } from '../tools/reply.ts';
import { failure, sealed } from '../tools/result.ts';
import type { Args } from '../tools/served.ts';
import type { HookName } from './offer.ts';
import { touched } from './services.ts';
import { type ShownArgs, showArgs } from './shown-args.ts';
import { ourToolName } from './tool-names.ts';
import type { Question, ToolPlugin } from './tool-plugin.ts';

const HOOK_PATIENCE = 8000;
// MCP clients give up on a call after a minute.
export const TOOL_PATIENCE = 50_000;

/** Takes one call or step through every plugin's before-hooks, overrides and after-hooks. */
export async function intercept(all: ToolPlugin[], passage: Passage, proceed: Proceed): Promise<ToolResult> {
  const { name, stepOf, scope } = passage;
  // A plugin does not meet its own hooks in what it starts, which would never end.
  const plugins = all.filter((plugin) => !scope.startedBy.includes(plugin.name));
  const run: Proceed = stepOf ? (args) => runStep(all, plugins, passage, () => proceed(args)) : proceed;
  // The one step of browser_navigate is the call itself, which has been seen.
  if (stepOf === 'browser_navigate') return run(passage.args);

  const names = name === 'browser_goto' ? [name, 'browser_navigate'] : [name];
  const remover = stepOf && plugins.find(({ offer }) => offer.removes.some((removed) => names.includes(removed)));
  if (remover) return failure(new HoverError(`The plugin ${remover.name} has removed ${name}.`), scope.mask);

  const filters = having('onBeforeAction', plugins);
  const watchers = having('onAfterAction', plugins);
  const overrides = plugins.flatMap((plugin) =>
    plugin.offer.overrides.flatMap((override) =>
      ourToolName(override.name) === name ? [{ plugin, ...override }] : [],
    ),
  );
  if (filters.length + watchers.length + overrides.length === 0) return run(passage.args);

  let latest = await showArgs(passage);
  try {
    for (const plugin of filters) {
      const changed = await filtered(plugin, name, latest.shown, scope);
      if (changed) latest = await latest.changedTo(changed);
    }
    // Filters on addresses know browser_navigate, and a batch must not get around them.
    if (name === 'browser_goto')
      for (const plugin of filters) await filtered(plugin, 'browser_navigate', { url: latest.shown.url }, scope);
  } catch (error) {
    return failure(error, scope.mask);
  }

  function through([override, ...inner]: typeof overrides, args: ShownArgs): Promise<ToolResult> {
    latest = args;
    if (!override) return run(args.real);
    const question: Question = {
      scope,
      what: `its override of ${name}`,
      milliseconds: TOOL_PATIENCE,
      withSession: scope.hasTurn,
      original: async (changed) => through(inner, await args.changedTo(changed)),
    };
    return askForResult(override.plugin, question, (guest, about) =>
      guest.override({ ...about, name: override.name, args: args.shown }),
    ).catch((error) => failure(error, scope.mask));
  }
  let result = await through(overrides, latest);
  for (const plugin of watchers) result = await watched(plugin, name, latest.shown, result, scope);
  return result;
}

function having(hook: HookName, plugins: ToolPlugin[]): ToolPlugin[] {
  return plugins.filter(({ offer }) => offer.hooks.includes(hook));
}

/** A hook gets the session only when the page can answer it. */
function onPage(scope: Scope): Omit<Question, 'what'> {
  const { session, hasTurn } = scope;
  return {
    scope,
    milliseconds: HOOK_PATIENCE,
    withSession: hasTurn && session.hasPage && !session.driver.tabs.withDialog,
  };
}

/** Throws if the plugin blocks. It gives the arguments only if they were changed. */
async function filtered(plugin: ToolPlugin, name: string, args: Args, scope: Scope): Promise<Args | undefined> {
  const verdict = await plugin
    .ask({ ...onPage(scope), what: 'its before-hook' }, (guest, { session }) => guest.before({ name, args, session }))
    .catch((error) => {
      if (scope.signal?.aborted) throw error;
      throw new HoverError(
        `${name} was blocked, because a filter could not check it. ${messageOf(error)}\nIf this goes on, ask the user to mend or remove that plugin.`,
      );
    });
  if (verdict.blocked === undefined) return verdict.args;
  throw new HoverError(`${name} was blocked by the plugin ${plugin.name}: ${verdict.blocked}`);
}

/** What has been done stays done, so an after-hook that fails adds a note and leaves the result. */
async function watched(plugin: ToolPlugin, name: string, args: Args, result: ToolResult, scope: Scope) {
  try {
    return await askForResult(
      plugin,
      { ...onPage(scope), what: 'its after-hook' },
      async (guest, { session }) => {
        return (await guest.after({ name, args, result, session })).result;
      },
      result,
    );
  } catch (error) {
    return { ...result, content: [...result.content, { type: 'text' as const, text: scope.mask(messageOf(error)) }] };
  }
}

/** Asks for a result, and checks and masks it before another plugin or the agent sees it. */
export function askForResult(
  plugin: ToolPlugin,
  question: Question,
  ask: Parameters<ToolPlugin['ask']>[1],
  unchanged?: ToolResult,
): Promise<ToolResult> {
  return plugin.ask(question, async (guest, about) => {
    const result = await ask(guest, about);
    if (result === undefined && unchanged) return unchanged;
    if (!isCallToolResult(result)) throw new Error('What it returned has content that is not valid in an MCP result.');
    return sealed(result as ToolResult, question.scope?.mask ?? String);
  });
}

async function runStep(
  all: ToolPlugin[],
  plugins: ToolPlugin[],
  { args, scope }: Passage,
  step: () => Promise<ToolResult>,
): Promise<ToolResult> {
  const { session } = scope;
  const follow = () => Promise.all(all.map((plugin) => plugin.follow(session)));
  await follow();
  if (touched.delete(session) && session.hasPage) await session.driver.look().catch(() => {});
  const before = session.hasPage ? session.driver.tree : undefined;
  const result = await step();
  await follow();

  const after = session.hasPage ? session.driver.tree : before;
  if (!after || after === before) return result;
  const change = { step: String(args.do), url: scope.mask(after.url), navigated: after.url !== before?.url };
  const listeners = new Set([
    ...having('onDOMMutation', plugins),
    ...(change.navigated ? having('onPageNavigate', plugins) : []),
  ]);
  for (const plugin of listeners)
    await plugin
      .ask({ ...onPage(scope), what: 'a page hook' }, (guest, about) => guest.stepped({ ...change, ...about }))
      .catch((error) => session.notes.push(messageOf(error)));
  return result;
}
