import { type Check, matcherCall } from '../../flow/check.ts';
import { type Code, code } from '../../flow/code.ts';
import { locatorCode } from '../../flow/locator.ts';
import type { Phrase } from '../../flow/phrase.ts';
import { printKey, printPhrase, printString } from './literals.ts';

/** Prints expressions, and keeps track of what they need in scope. */
export class Printer {
  /** Helpers of the support file. */
  readonly helpers = new Set<string>();
  usesUnique = false;
  usesExpect = false;
  /** Variables that stand for expressions, by the expression's text. */
  readonly aliases = new Map<string, string>();
  /** How often each name has been given to a variable in the current step. */
  readonly variables = new Map<string, number>();
  readonly #tabs = new Map([[0, 'page']]);

  tab(index: number): string {
    const name = this.#tabs.get(index) ?? (this.#tabs.size === 1 ? 'popup' : `popup${this.#tabs.size}`);
    this.#tabs.set(index, name);
    return name;
  }

  variable(name: string): string {
    const count = (this.variables.get(name) ?? 0) + 1;
    this.variables.set(name, count);
    return count === 1 ? name : `${name}${count}`;
  }

  helper(name: string): string {
    this.helpers.add(name);
    return name;
  }

  expect(subject: string): string {
    this.usesExpect = true;
    return `expect(${subject})`;
  }

  phrase(phrase: Phrase): string {
    return printPhrase(phrase, (name) => {
      if (name === 'unique') this.usesUnique = true;
      else this.helper(name);
    });
  }

  code(expression: Code): string {
    const text = this.#spell(expression);
    return this.aliases.get(text) ?? text;
  }

  check(check: Check): string {
    const { matcher, args } = matcherCall(check);
    const subject = this.code(check.on ? locatorCode(check.on, check.tab) : code.tab(check.tab));
    return `await ${this.expect(subject)}.${matcher}(${this.#list(args)});`;
  }

  #list(items: Code[]): string {
    return items.map((item) => this.code(item)).join(', ');
  }

  #spell(expression: Code): string {
    switch (expression.kind) {
      case 'tab':
        return this.tab(expression.tab);
      case 'helper':
        return `${this.helper(expression.name)}(${this.#list(expression.args)})`;
      case 'member':
        return `${this.code(expression.of)}.${expression.name}`;
      case 'call':
        return `${this.code(expression.of)}.${expression.name}(${this.#list(expression.args)})`;
      case 'phrase':
        return this.phrase(expression.phrase);
      case 'value':
        if (expression.value instanceof RegExp) return String(expression.value);
        return typeof expression.value === 'string' ? printString(expression.value) : JSON.stringify(expression.value);
      case 'list':
        return `[${this.#list(expression.items)}]`;
      case 'object':
        return `{ ${Object.entries(expression.fields)
          .map(([key, field]) => `${printKey(key)}: ${this.code(field)}`)
          .join(', ')} }`;
    }
  }
}
