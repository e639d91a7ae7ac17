import type { Node } from 'oxc-parser';
import { type Chain, chainCode, type Link, linksOf, mapLeaves } from '../../flow/chain.ts';
import { type Code, code } from '../../flow/code.ts';
import { type Bindings, phraseOf } from '../../flow/phrase.ts';
import { HoverError } from '../../project/errors.ts';
import { maskSecrets } from '../../project/secrets.ts';
import { locatorText } from '../../spec/controls.ts';
import { Printer } from '../../spec/print/printer.ts';
import { read } from '../match/reading.ts';
import type { Visit } from '../visit.ts';
import { type MethodCall, type Source, type Sources, sharesScope, subjectOf, textOf } from './sources.ts';

/** New text for a range of a file. */
export interface Edit {
  source: Source;
  start: number;
  end: number;
  text: string;
}

/** A repair that is sound, and that the spec is written in a way that no edit can make. */
export class Unpatchable extends HoverError {
  readonly visit: Visit;

  constructor(visit: Visit, reason: string) {
    super(reason);
    this.visit = visit;
  }
}

type Repaired = Visit & { repaired: Chain };

const siteKey = ({ site }: Pick<Link, 'site'>) => `${site?.file}:${site?.line}:${site?.column}`;
const editKey = ({ source, start, end, text }: Edit) => `${source.file}:${start}:${end}:${text}`;

/**
 * The edits that give each use its repaired locator. A locator is changed where it is defined, in a variable or a page
 * object too, unless another use of that definition needs it as it is. Then it is changed where it is used.
 */
export function editsFor(visits: Visit[], sources: Sources): Edit[] {
  const repaired = visits.filter((visit): visit is Repaired => !!visit.repaired);
  const wishes = new Map<Visit, Map<string, Edit> | undefined>(
    repaired.map((visit) => [visit, new Rewriter(visit, sources).atDefinition()]),
  );
  // An assertion that something is absent holds either way, so it goes along with the others.
  const hasSay = ({ purpose }: Visit) => purpose.asserts !== 'absence';
  const agrees = (other: Visit, site: string, edit: Edit) => {
    if (!hasSay(other) || !other.chain.some((link) => siteKey(link) === site)) return true;
    const wish = wishes.get(other)?.get(site);
    return !!wish && editKey(wish) === editKey(edit);
  };
  const isOverruled = (visit: Visit) =>
    [...(wishes.get(visit) ?? [])].some(([site, edit]) => !visits.every((other) => agrees(other, site, edit)));
  for (let loser = repaired.find(isOverruled); loser; loser = repaired.find(isOverruled)) wishes.set(loser, undefined);

  const edits = repaired.flatMap((visit) => {
    const wish = wishes.get(visit);
    if (wish) return [...wish.values()];
    if (!hasSay(visit)) return [];
    const edit = new Rewriter(visit, sources).atUse();
    const others = visits.filter((other) => siteKey({ site: other.call }) === siteKey({ site: visit.call }));
    const isSame = (other: Visit) =>
      other.repaired && new Rewriter(other as Repaired, sources).atUse()?.text === edit?.text;
    if (edit && others.every(isSame)) return [edit];
    throw new Unpatchable(visit, 'The code that builds this locator also serves uses that still need the old one.');
  });
  const distinct = [...new Map(edits.map((edit) => [editKey(edit), edit])).values()];
  const holds = (outer: Edit, inner: Edit) =>
    outer !== inner && outer.source === inner.source && outer.start <= inner.start && inner.end <= outer.end;
  return distinct.filter(
    (edit, index) => !distinct.some((other, at) => holds(other, edit) && (at < index || !holds(edit, other))),
  );
}

/** A printer of code that fits into a file: its quotes, and the variables that its locators' texts come from. */
export function printerFor(source: Source, printed: Code[]): Printer {
  const printer = new Printer();
  const [, quote] = /(?:from |require\()(['"])/.exec(source.text) ?? [];
  const requote = (leaf: Code) => {
    const value =
      leaf.kind === 'phrase' && leaf.phrase.length === 1 ? leaf.phrase[0] : leaf.kind === 'value' && leaf.value;
    if (typeof value === 'string' && !/[^ -~\p{L}]/u.test(value))
      printer.aliases.set(new Printer().code(leaf), JSON.stringify(value));
    return leaf;
  };
  if (quote === '"') for (const expression of printed) mapLeaves(expression, requote);
  return printer;
}

class Rewriter {
  readonly #visit: Repaired;
  readonly #calls: (MethodCall | undefined)[];
  readonly #use: MethodCall | undefined;

  constructor(visit: Repaired, sources: Sources) {
    this.#visit = visit;
    this.#use = sources.callAt(visit.call);
    this.#calls = visit.shorthand ? [this.#use] : visit.chain.map(({ site, name }) => sources.callAt(site, name));
  }

  /** By the site of each link that changes. */
  atDefinition(): Map<string, Edit> | undefined {
    const { chain, repaired, shorthand } = this.#visit;
    if (this.#calls.includes(undefined))
      throw new Unpatchable(this.#visit, 'The locator is not built in a file of this project that can be edited.');
    if (shorthand) return undefined;
    const [was, now] = [read(chain), read(repaired)];
    const parts: [start: number, was: Chain, now: Chain][] =
      was.scope.length > 0 && now.scope.length > 0
        ? [
            [0, was.scope, now.scope],
            [was.scope.length, was.own, now.own],
          ]
        : [[0, chain, repaired]];
    const edits = new Map<string, Edit>();
    for (const [start, old, links] of parts) {
      const [from, to, middle] = this.#difference(old, links);
      for (let index = start + from; index < start + to; index++) {
        const call = this.#calls[index] as MethodCall;
        const text = index === start + from ? this.#print(middle, call) : '';
        const isChained =
          this.#calls[index + 1]?.callee.object === call.node || call.callee.object === this.#calls[index - 1]?.node;
        // A variable would be left with nothing of its locator.
        if (!text && !isChained) return undefined;
        const dot = call.source.text.lastIndexOf('.', call.callee.property.start);
        const isBlank = !textOf(call, { start: call.callee.object.end, end: dot }).trim();
        const begin = !text && isBlank ? call.callee.object.end : dot;
        edits.set(siteKey(chain[index] as Link), { source: call.source, start: begin, end: call.node.end, text });
      }
    }
    return edits;
  }

  /** Spells the whole locator out in the action or assertion. */
  atUse(): Edit | undefined {
    const [root] = this.#calls;
    const use = this.#use;
    if (!root || !use || !sharesScope(root, use)) return undefined;
    const { source, node } = use;
    const page = textOf(root, root.callee.object);
    const text = page + this.#print(this.#visit.repaired, root);
    if (this.#visit.shorthand) {
      const end = node.arguments[1]?.start ?? node.end - 1;
      return { source, start: node.start, end, text: `${text}.${use.name.replace('waitForSelector', 'waitFor')}(` };
    }
    const subject = subjectOf(use);
    return subject && { source, start: subject.start, end: subject.end, text };
  }

  /** The range of old links that changes, never an empty one, and what takes its place. */
  #difference(old: Chain, links: Chain): [from: number, to: number, middle: Chain] {
    const same = (a?: Link, b?: Link) =>
      !!a && !!b && locatorText([a], this.#visit.bindings) === locatorText([b], this.#visit.bindings);
    let [head, tail] = [0, 0];
    while (same(old[head], links[head])) head++;
    if (head === old.length && head === links.length) return [0, 0, []];
    while (head + tail < Math.min(old.length, links.length) && same(old.at(-1 - tail), links.at(-1 - tail))) tail++;
    if (head + tail === old.length) [head, tail] = tail > 0 ? [head, tail - 1] : [head - 1, tail];
    return [head, old.length - tail, links.slice(head, links.length - tail)];
  }

  #print(links: Chain, into: MethodCall): string {
    const { bindings, chain, repaired } = this.#visit;
    const steady = (expression: Code) => withHoles(expression, bindings);
    const printer = printerFor(into.source, [steady(chainCode(links))]);
    const root = this.#calls[0] as MethodCall;
    printer.aliases.set('page', textOf(root, root.callee.object));
    const kept = locatorText(repaired, bindings);
    for (const [index, link] of chain.entries()) {
      const call = this.#calls[index] as MethodCall;
      for (const [value, written] of computedValues(link.args, call.node.arguments)) {
        const literal = new Printer().code(steady(value));
        if (!kept.includes(locatorText([{ name: '', args: [value] }], bindings).slice(1, -1)))
          throw new Unpatchable(
            this.#visit,
            `Its old value comes from \`${textOf(call, written)}\`, which other code may rely on.`,
          );
        printer.aliases.set(literal, textOf(call, written));
      }
    }
    const text = links
      .map(({ name, args }) => `.${name}(${args.map((argument) => printer.code(steady(argument))).join(', ')})`)
      .join('');
    if (/\{\{env:/.test(maskSecrets(text.replaceAll('{{env:', ''), bindings.secrets)))
      throw new Unpatchable(this.#visit, 'The new locator would hold a secret.');
    return text;
  }
}

function withHoles(expression: Code, bindings: Bindings): Code {
  return mapLeaves(expression, (leaf) =>
    leaf.kind === 'value' && typeof leaf.value === 'string' ? code.phrase(phraseOf(leaf.value, bindings)) : leaf,
  );
}

/** Each value that was not written out in the call, with the expression that gave it. */
function* computedValues(values: (Code | undefined)[], written: (Node | undefined)[]): Generator<[Code, Node]> {
  for (const [index, node] of written.entries()) {
    const value = values[index];
    if (!value || !node || node.type === 'Literal') continue;
    if (node.type === 'TemplateLiteral' && node.expressions.length === 0) continue;
    if (value.kind === 'object' && node.type === 'ObjectExpression') {
      for (const property of node.properties)
        if (property.type === 'Property' && property.key.type === 'Identifier')
          yield* computedValues([value.fields[property.key.name]], [property.value]);
    } else if (value.kind === 'call' && node.type === 'CallExpression' && node.callee.type === 'MemberExpression') {
      yield* computedValues(
        [value.of, ...(linksOf(value).at(-1)?.args ?? [])],
        [node.callee.object, ...node.arguments],
      );
    } else if (value.kind !== 'tab') yield [value, node];
  }
}
