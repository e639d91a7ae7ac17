import { type Bindings, matcherOf, type Phrase } from './phrase.ts';

/** The functions of the support file that a step may call. */
export type HelperName = 'drag' | 'scrollUntil' | 'scrollDown' | 'projectFile';

/**
 * A Playwright expression as data. The live browser evaluates it and the spec prints it,
 * so what was driven is what is saved.
 */
export type Code =
  | { kind: 'tab'; tab: number }
  | { kind: 'helper'; name: HelperName; args: Code[] }
  | { kind: 'member'; of: Code; name: string }
  | { kind: 'call'; of: Code; name: string; args: Code[] }
  | { kind: 'phrase'; phrase: Phrase }
  | { kind: 'value'; value: unknown }
  | { kind: 'list'; items: Code[] }
  | { kind: 'object'; fields: Record<string, Code> };

export const code = {
  tab: (tab: number): Code => ({ kind: 'tab', tab }),
  helper: (name: HelperName, ...args: Code[]): Code => ({ kind: 'helper', name, args }),
  member: (of: Code, name: string): Code => ({ kind: 'member', of, name }),
  call: (of: Code, name: string, ...args: Code[]): Code => ({ kind: 'call', of, name, args }),
  phrase: (phrase: Phrase): Code => ({ kind: 'phrase', phrase }),
  value: (value: unknown): Code => ({ kind: 'value', value }),
  list: (items: Code[]): Code => ({ kind: 'list', items }),
  /** An options argument, or no argument when it would be empty. */
  options: (fields: Record<string, Code>): Code[] => (Object.keys(fields).length ? [{ kind: 'object', fields }] : []),
};

export interface Scope {
  bindings: Bindings;
  tab(tab: number): unknown;
  helpers: Record<HelperName, (...args: never[]) => unknown>;
}

export function evaluate(expression: Code, scope: Scope): unknown {
  const inner = (part: Code) => evaluate(part, scope);
  switch (expression.kind) {
    case 'tab':
      return scope.tab(expression.tab);
    case 'helper':
      return Reflect.apply(scope.helpers[expression.name], undefined, expression.args.map(inner));
    case 'member':
      return Reflect.get(inner(expression.of) as object, expression.name);
    case 'call': {
      const receiver = inner(expression.of) as object;
      return Reflect.apply(Reflect.get(receiver, expression.name), receiver, expression.args.map(inner));
    }
    case 'phrase':
      return matcherOf(expression.phrase, scope.bindings);
    case 'value':
      return expression.value;
    case 'list':
      return expression.items.map(inner);
    case 'object':
      return Object.fromEntries(Object.entries(expression.fields).map(([key, field]) => [key, inner(field)]));
  }
}
