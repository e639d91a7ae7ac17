import { type Code, code } from './code.ts';
import { type Locator, locatorCode } from './locator.ts';
import { type Bindings, matcherOf } from './phrase.ts';

/** A place in a source file. Lines and columns count from 1. */
export interface Site {
  file: string;
  line: number;
  column: number;
}

/** One call of a locator, with the values that it got. */
export interface Link {
  name: string;
  args: Code[];
  /** Where a spec made the call. */
  site?: Site;
}

/** Any locator that a spec can write, from the page inwards. A `Locator` is one of the kinds that we write. */
export type Chain = Link[];

export function chainCode(chain: Chain, tab = 0): Code {
  return chain.reduce((of, { name, args }) => code.call(of, name, ...args), code.tab(tab));
}

export function linksOf(expression: Code): Chain {
  return expression.kind === 'call'
    ? [...linksOf(expression.of), { name: expression.name, args: expression.args }]
    : [];
}

export function chainOf(locator: Locator, bindings: Bindings, tab = 0): Chain {
  const withValues = (leaf: Code) => (leaf.kind === 'phrase' ? code.value(matcherOf(leaf.phrase, bindings)) : leaf);
  return linksOf(mapLeaves(locatorCode(locator, tab), withValues));
}

/** The same expression with each tab, phrase and value passed through `change`. */
export function mapLeaves(expression: Code, change: (leaf: Code) => Code): Code {
  const inner = (part: Code) => mapLeaves(part, change);
  switch (expression.kind) {
    case 'helper':
      return { ...expression, args: expression.args.map(inner) };
    case 'member':
      return { ...expression, of: inner(expression.of) };
    case 'call':
      return { ...expression, of: inner(expression.of), args: expression.args.map(inner) };
    case 'list':
      return { ...expression, items: expression.items.map(inner) };
    case 'object':
      return {
        ...expression,
        fields: Object.fromEntries(Object.entries(expression.fields).map(([key, field]) => [key, inner(field)])),
      };
    default:
      return change(expression);
  }
}

export function plainValue(argument: Code | undefined): unknown {
  return argument?.kind === 'value' ? argument.value : undefined;
}

export function optionsOf({ args }: Link): Record<string, Code> {
  const last = args.at(-1);
  return last?.kind === 'object' ? last.fields : {};
}

export function isPositional(chain: Chain): boolean {
  return chain.some(({ name }) => /^(first|last|nth)$/.test(name));
}
