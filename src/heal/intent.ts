import { basename } from 'node:path';
import { SUPPORT_FILE } from '../spec/support-file.ts';
import { textsOf } from './match/reading.ts';
import { type MethodCall, type Sources, statementsAt, subjectOf, textOf, topFunctionOf } from './patch/sources.ts';
import { ACTIONS, type Use } from './runner/protocol.ts';

/** Some waits and reads assert nothing: they are part of an action, and are healed as that action is. */
export function asAction(use: Use, sources: Sources): Use | undefined {
  const call = use.purpose.asserts && sources.callAt(use.call);
  if (!call) return undefined;
  if (basename(call.source.file) === SUPPORT_FILE && /^(drag|scrollUntil)$/.test(topFunctionOf(call) ?? ''))
    return { ...use, purpose: { does: 'scrollIntoViewIfNeeded' }, forced: true };
  const does = actionAfter(use, call);
  return does ? { ...use, purpose: { does } } : undefined;
}

/**
 * The action of the next statement, where a use only waits for that action's element. A matcher counts only if its
 * locator holds no text, since that text would be asserted.
 */
function actionAfter({ chain, purpose, shorthand }: Use, wait: MethodCall): string | undefined {
  if (purpose.asserts !== 'presence') return undefined;
  const isWait = /^waitFor(Selector)?$/.test(wait.name) || (wait.name === 'toBeVisible' && textsOf(chain).length === 0);
  const [own, next] = statementsAt(wait);
  const isAllOf = (statement: typeof own, { node }: MethodCall) =>
    statement?.type === 'ExpressionStatement' &&
    statement.expression.type === 'AwaitExpression' &&
    statement.expression.argument === node;
  const action = wait.source.calls.find((call) => ACTIONS.test(call.name) && isAllOf(next, call));
  if (!isWait || !action || !isAllOf(own, wait)) return undefined;
  const written = (call: MethodCall) =>
    [subjectOf(call), shorthand && call.node.arguments[0]].map((node) => node && textOf(call, node)).join();
  return written(wait) === written(action) ? action.name : undefined;
}
