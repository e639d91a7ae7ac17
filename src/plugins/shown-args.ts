import { isDeepStrictEqual } from 'node:util';
import type { Session } from '../browser/session.ts';
import { matchesOf } from '../browser/steps/find.ts';
import { labelOf } from '../browser/tree/node-text.ts';
import type { PageNode } from '../flow/page-node.ts';
import { parseTarget } from '../flow/target.ts';
import { isRecord } from '../project/files.ts';
import type { Passage } from '../tools/extensions.ts';
import { maskDeep } from '../tools/result.ts';
import type { Args } from '../tools/served.ts';

const HIDDEN = '••••';
const NAMES_A_PASSWORD = /pass(word|code|phrase)/i;
const ONLY_PLACEHOLDERS = /^(\{\{[\w:]+\}\})*$/;

/** Weavetab's names for arguments, and how a change to one is written in ours. */
const FROM_WEAVETAB: Record<string, (value: unknown) => Args> = {
  url: (value) => ({ value }),
  text: (value) => ({ value }),
  target: (on) => ({ on }),
  ref: (on) => ({ on }),
  selector: (value) => ({ on: `css ${JSON.stringify(value)}` }),
  label: (value) => ({ on: `text ${JSON.stringify(value)}` }),
  expression: (value) => ({ function: value }),
};

export interface ShownArgs {
  /** The arguments as plugins see them: without secrets, and with Weavetab's names beside ours. */
  shown: Args;
  /** The arguments to run with, given what plugins made of those shown. */
  real(changed: Args): Args;
}

export async function showArgs({ name, args, argumentNames, stepOf, scope }: Passage): Promise<ShownArgs> {
  const session = scope.hasTurn || stepOf ? scope.session : undefined;
  let plain = args;
  let aliases: Args = {};
  if (stepOf) {
    const node = await elementOf(args, session);
    plain = withoutPassword(args, node);
    aliases = stepAliases(plain, node);
  } else if (name === 'browser_act' && Array.isArray(args.steps)) {
    const steps: Args[] = [];
    for (const step of args.steps)
      steps.push(withoutPassword(step, isTyping(step) && (await elementOf(step, session))));
    plain = { ...args, steps };
  } else if (name === 'browser_evaluate') aliases = { expression: args.function };

  const shown = maskDeep({ ...plain, ...aliases }, scope.mask);
  return {
    shown,
    real(changed) {
      if (isDeepStrictEqual(changed, shown)) return args;
      const ours = { ...changed };
      for (const alias of Object.keys(aliases))
        if (changed[alias] !== undefined && changed[alias] !== shown[alias])
          Object.assign(ours, FROM_WEAVETAB[alias]?.(changed[alias]));
      // Hooks leave notes for each other in the arguments, which a strict handler would refuse.
      const known = Object.entries(ours).filter(([key]) => !argumentNames || argumentNames.includes(key));
      return restored(Object.fromEntries(known), shown, args) as Args;
    },
  };
}

/** Where a plugin left a masked value as it was, the real one comes back. */
function restored(changed: unknown, shown: unknown, real: unknown): unknown {
  if (isDeepStrictEqual(changed, shown)) return real;
  if (Array.isArray(changed) && Array.isArray(shown) && Array.isArray(real))
    return changed.map((item, index) => {
      const moved = shown.findIndex((other) => isDeepStrictEqual(other, item));
      const from = moved < 0 || isDeepStrictEqual(shown[index], item) ? index : moved;
      return restored(item, shown[from], real[from]);
    });
  if (!isRecord(changed) || !isRecord(shown) || !isRecord(real)) return changed;
  return Object.fromEntries(
    Object.entries(changed).map(([key, value]) => [key, restored(value, shown[key], real[key])]),
  );
}

/** The element that a step names, if it is on the page already. */
async function elementOf(step: Args, session: Session | undefined): Promise<PageNode | undefined> {
  if (typeof step.on !== 'string' || !session?.hasPage || session.driver.tabs.withDialog) return undefined;
  const matches = await matchesOf(session, step as { on: string }).catch(() => []);
  return matches.length === 1 ? matches[0] : undefined;
}

const isTyping = (step: Args) => step.do === 'fill' || step.do === 'type';

/** A password that an agent spells out becomes a known secret only once it has been typed. */
function withoutPassword(step: Args, node: PageNode | undefined | false): Args {
  if (!isTyping(step) || ONLY_PLACEHOLDERS.test(String(step.value ?? ''))) return step;
  const isPassword = node ? node.password : NAMES_A_PASSWORD.test(String(step.on));
  return isPassword ? { ...step, value: HIDDEN } : step;
}

/** `label` is what the element is called, so that a filter is not dodged by naming it with a ref. */
function stepAliases(step: Args, node: PageNode | undefined): Args {
  const target = typeof step.on === 'string' ? parseTarget(step.on) : undefined;
  const written = target && target.by !== 'ref' && target.by !== 'css' ? target.name : undefined;
  const aliases = {
    url: step.do === 'goto' ? step.value : undefined,
    text: isTyping(step) ? step.value : undefined,
    target: step.on,
    ref: target?.by === 'ref' ? target.ref : undefined,
    selector: target?.by === 'css' ? target.name : undefined,
    label: node ? labelOf(node) : written,
  };
  return Object.fromEntries(Object.entries(aliases).filter(([, value]) => value !== undefined));
}
