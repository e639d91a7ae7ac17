import { type Fingerprint, fingerprintOf } from '../browser/locate/fingerprint.ts';
import { ownRowMark, rowPlaceOf } from '../browser/locate/row-marks.ts';
import { controlOf, isControl } from '../browser/locate/sketch.ts';
import { isAction } from '../browser/recording.ts';
import type { PageTree } from '../browser/tree/page-tree.ts';
import { query, type Run } from '../browser/tree/query.ts';
import { type Chain, chainCode, chainOf, isPositional, mapLeaves } from '../flow/chain.ts';
import type { Check } from '../flow/check.ts';
import { type Code, code } from '../flow/code.ts';
import type { Locator } from '../flow/locator.ts';
import { type Bindings, phraseOf } from '../flow/phrase.ts';
import { maskSecrets } from '../project/secrets.ts';
import type { Flow } from './compose.ts';
import { Printer } from './print/printer.ts';
import type { ScriptStep } from './script.ts';

/** A fingerprint, filed under the locator that a spec finds its element with. */
export interface Control extends Fingerprint {
  locator: string;
  /** The spec asserts on it, where otherwise it acts on it. */
  asserted?: true;
}

/** A chain as source, the same in every run and free of secrets. */
export function locatorText(chain: Chain, bindings: Bindings): string {
  const steady = (leaf: Code): Code => {
    if (leaf.kind !== 'value') return code.tab(0);
    if (typeof leaf.value === 'string') return code.phrase(phraseOf(leaf.value, bindings));
    if (!(leaf.value instanceof RegExp)) return leaf;
    return code.value(new RegExp(leaf.value.source.replaceAll(bindings.unique, '{{unique}}'), leaf.value.flags));
  };
  const text = new Printer().code(mapLeaves(chainCode(chain), steady));
  return maskSecrets(text.replace(/^page\./, ''), bindings.secrets);
}

export function controlAt(chain: Chain, id: number | undefined, tree: PageTree, run: Run, asserted = false): Control[] {
  const node = tree.get(id);
  if (!node) return [];
  // What an assertion says of a text, it does not say of the card around it.
  const subject = asserted && !isControl(node) ? node : controlOf(tree, node);
  const locator = locatorText(chain, run.bindings);
  const row = !asserted && isPositional(chain) ? ownRowMark(subject, tree, run) : undefined;
  const rowIndex = row === undefined ? undefined : rowPlaceOf(subject, tree).index;
  return [{ locator, asserted: asserted || undefined, row, rowIndex, ...fingerprintOf(subject, tree, run) }];
}

/** Drops the later uses of a locator where all its uses found the same thing. */
export function withoutRepeats(controls: Control[]): Control[] {
  const textOf = ({ before, after, rivals, ...rest }: Control) => JSON.stringify(rest);
  const usesOf = (control: Control) =>
    controls.filter(({ locator, asserted }) => locator === control.locator && asserted === control.asserted);
  return controls.filter((control) => {
    const uses = usesOf(control);
    return control === uses[0] || uses.some((other) => textOf(other) !== textOf(control));
  });
}

/** The fingerprints of what a script acts and asserts on, in the order in which its spec comes to them. */
export function controlsOf(script: ScriptStep[], { steps, run }: Flow): Control[] {
  let tree: PageTree | undefined;
  const at = (locator: Locator | undefined, id?: number, asserted = false): Control[] => {
    if (!locator || !tree) return [];
    const found = query(tree, locator, run);
    const only = found.length === 1 ? found[0]?.id : undefined;
    return controlAt(chainOf(locator, run.bindings), id ?? only, tree, run, asserted);
  };
  // A locator that is nothing but the asserted text has nothing that a repair could change.
  const isJustText = ({ on, is }: Check) => is === 'visible' && on?.length === 1 && on[0]?.by === 'text';
  const asserted = (checks: Check[]) =>
    checks.flatMap((check) => (isJustText(check) ? [] : at(check.on, undefined, true)));

  return withoutRepeats(
    script.flatMap(({ number, action, before, checks }) => {
      const step = steps.find((entry) => entry.number === number)?.step;
      if (!action || !step || !isAction(step)) return asserted(checks);
      tree = step.outcome.before;
      const used = [
        ...asserted(before),
        ...at(action.reveal),
        ...at(action.on, step.targets.on),
        ...at(action.to, step.targets.to),
      ];
      tree = step.outcome.after;
      return [...used, ...asserted(checks)];
    }),
  );
}
