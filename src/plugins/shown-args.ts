import { isDeepStrictEqual } from 'node:util';
import type { Session } from '../browser/session.ts';
import { findOne, matchesOf, type Naming, theOnly } from '../browser/steps/find.ts';
import { labelOf } from '../browser/tree/node-text.ts';
import type { PageNode } from '../flow/page-node.ts';
import { parseTarget } from '../flow/target.ts';
import { isRecord } from '../project/files.ts';
import type { Passage } from '../tools/extensions.ts';
import { maskDeep } from '../tools/result.ts';
import type { Args } from '../tools/served.ts';

/** Stands for a typed value. In a batch it holds the step's number, so that it survives a change of order. */
const STAND_IN = /••\d*••/g;
const ONLY_PLACEHOLDERS = /^(\{\{[\w:]+\}\})*$/;

/** Weavetab's names for arguments, and how a change to one is written in ours. */
const FROM_WEAVETAB: Record<string, (value: unknown, step: Args) => Args> = {
  url: (value) => ({ value }),
  text: (value) => ({ value }),
  target: (on) => ({ on }),
  ref: (on) => ({ on }),
  selector: (value) => ({ on: `css ${JSON.stringify(value)}` }),
  label: (value, step) => ({
    on: `${isTyping(step) || step.do === 'select' ? 'label' : 'text'} ${JSON.stringify(value)}`,
  }),
  expression: (value) => ({ function: value }),
};

export interface ShownArgs {
  /** The arguments as plugins see them: without secrets, and with Weavetab's names beside ours. */
  shown: Args;
  /** The arguments to run with. */
  real: Args;
  /** Takes in what a plugin made of those shown, so that the next one finds both kinds of name in agreement. */
  changedTo(changed: Args): Promise<ShownArgs>;
}

interface Disguise {
  plain: Args;
  /** Every Weavetab name that applies, also those without a value. */
  aliases: Args;
  /** The typed values, by what stands in for each. */
  hidden: Map<string, string>;
}

export async function showArgs(passage: Passage): Promise<ShownArgs> {
  return viewOf(passage, await disguise(passage), {});
}

/** `notes` are what hooks leave for each other in the arguments, which a strict handler would refuse. */
function viewOf(passage: Passage, disguised: Disguise, notes: Args): ShownArgs {
  const { args, argumentNames, stepOf, scope } = passage;
  const { plain, aliases, hidden } = disguised;
  const own = maskDeep({ ...plain, ...picked(aliases, (_, value) => value !== undefined) }, scope.mask);
  const isKnown = (key: string) => argumentNames?.includes(key) ?? true;
  const reveal = (step: unknown) =>
    isTyping(step) && typeof step.value === 'string'
      ? { ...step, value: step.value.replace(STAND_IN, (standIn) => hidden.get(standIn) ?? standIn) }
      : step;
  const view: ShownArgs = {
    shown: { ...maskDeep(notes, scope.mask), ...own },
    real: args,
    async changedTo(changed) {
      if (isDeepStrictEqual(changed, view.shown)) return view;
      const ours = stepOf ? { do: args.do, ...changed } : { ...changed };
      for (const alias of Object.keys(aliases))
        if (changed[alias] !== undefined && changed[alias] !== own[alias])
          Object.assign(ours, FROM_WEAVETAB[alias]?.(changed[alias], args));
      let real = restored(picked(ours, isKnown), own, plain) as Args;
      if (stepOf) real = reveal(real) as Args;
      else if (hidden.size > 0 && Array.isArray(real.steps)) real = { ...real, steps: real.steps.map(reveal) };

      const left = picked(changed, (key) => !isKnown(key) && !Object.hasOwn(aliases, key));
      if (isDeepStrictEqual(real, args)) return viewOf(passage, disguised, left);
      const next = { ...passage, args: real };
      return viewOf(next, await disguise(next), left);
    },
  };
  return view;
}

/** A password that an agent spells out is a known secret only once typed, so a value shows only if it cannot be one. */
async function disguise({ name, args, stepOf, scope }: Passage): Promise<Disguise> {
  const { session } = scope;
  const hidden = new Map<string, string>();
  function guarded(step: Args, field: PageNode | undefined, standIn: string): Args {
    const value = String(step.value ?? '');
    if (!isTyping(step) || ONLY_PLACEHOLDERS.test(value) || (field && !field.password)) return step;
    hidden.set(standIn, value);
    return { ...step, value: standIn };
  }

  if (stepOf) {
    const node = await elementOf(args, session, { waits: args.do !== 'expect' && args.do !== 'upload' });
    const plain = guarded(args, node, '••••');
    return { plain, aliases: stepAliases(plain, node), hidden };
  }
  if (name !== 'browser_act' || !Array.isArray(args.steps))
    return { plain: args, aliases: name === 'browser_evaluate' ? { expression: args.function } : {}, hidden };

  const steps: unknown[] = [];
  let isSamePage = true;
  for (const [index, step] of args.steps.entries()) {
    isSamePage &&= isTyping(step);
    // After another kind of step, the same words may name another field. A ref never does.
    const isCertain = isTyping(step) && (isSamePage || targetOf(step)?.by === 'ref');
    const field = isCertain ? await elementOf(step, session) : undefined;
    steps.push(isRecord(step) ? guarded(step, field, `••${index + 1}••`) : step);
  }
  return { plain: { ...args, steps }, aliases: {}, hidden };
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

/** The element that a step names. With `waits`, one that comes late is waited for as the step itself would. */
async function elementOf(step: Args, session: Session, { waits = false } = {}): Promise<PageNode | undefined> {
  if (typeof step.on !== 'string' || !session.hasPage || session.driver.tabs.withDialog) return undefined;
  const naming = step as unknown as Naming;
  try {
    return waits ? await findOne(session, naming) : theOnly(session, naming, await matchesOf(session, naming));
  } catch {
    // The step says why, unless a plugin mends it first.
    return undefined;
  }
}

/** `label` is what the element is called, so that a filter is not dodged by naming it with a ref. */
function stepAliases(step: Args, node: PageNode | undefined): Args {
  const target = targetOf(step);
  const written = target && target.by !== 'ref' && target.by !== 'css' ? target.name : undefined;
  return {
    ...(step.do === 'goto' && { url: step.value }),
    ...(isTyping(step) && { text: step.value }),
    ...(step.on !== undefined && {
      target: step.on,
      ref: target?.by === 'ref' ? target.ref : undefined,
      selector: target?.by === 'css' ? target.name : undefined,
      label: node ? labelOf(node) : written,
    }),
  };
}

function isTyping(step: unknown): step is Args & { do: 'fill' | 'type' } {
  return isRecord(step) && (step.do === 'fill' || step.do === 'type');
}

function targetOf({ on }: Args) {
  return typeof on === 'string' ? parseTarget(on) : undefined;
}

function picked(args: Args, keeps: (key: string, value: unknown) => boolean): Args {
  return Object.fromEntries(Object.entries(args).filter(([key, value]) => keeps(key, value)));
}
