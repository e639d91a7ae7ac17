import { isUtf8 } from 'node:buffer';
import { readFileSync } from 'node:fs';
import { type CallExpression, type MemberExpression, type Node, parseSync } from 'oxc-parser';
import type { Site } from '../../flow/chain.ts';
import { escapeRegExp } from '../../flow/text.ts';
import { isInside } from '../../project/paths.ts';

/** A call of a method, as it stands in a file. */
export interface MethodCall {
  source: Source;
  node: CallExpression;
  callee: MemberExpression;
  name: string;
  /** Innermost first. */
  ancestors: Node[];
}

export interface Source {
  file: string;
  /** As it is on disk, with its byte order mark and line endings. */
  text: string;
  lineStarts: number[];
  calls: MethodCall[];
  /** The code that the spec carries on after when it fails. */
  lenient: Node[];
}

const FUNCTION = /Function(Expression|Declaration)$/;

/** The project's source files, each read once. */
export class Sources {
  readonly #root: string;
  readonly #known = new Map<string, Source | undefined>();

  constructor(root: string) {
    this.#root = root;
  }

  /** Nothing for a file that is not the project's to change, or that could not be written back as it is. */
  get(file: string): Source | undefined {
    if (!this.#known.has(file)) this.#known.set(file, isInside(this.#root, file) ? parse(file) : undefined);
    return this.#known.get(file);
  }

  callAt(site: Site | undefined, name?: string): MethodCall | undefined {
    const source = site && this.get(site.file);
    if (!site || !source) return undefined;
    const [start = 0, end = source.text.length] = source.lineStarts.slice(site.line - 1);
    const distance = ({ callee }: MethodCall) => Math.abs(callee.property.start - (start + site.column - 1));
    return source.calls
      .filter((call) => call.callee.property.start >= start && call.callee.property.start < end)
      .filter((call) => name === undefined || call.name === name)
      .sort((a, b) => distance(a) - distance(b))[0];
  }

  /** Whether the spec carries on when the call here fails, so that its element may be absent by design. */
  mayFail({ file, line, column }: Site): boolean {
    const source = this.get(file);
    const at = (source?.lineStarts[line - 1] ?? 0) + column - 1;
    return !!source?.lenient.some(({ start, end }) => start <= at && at < end);
  }
}

function parse(file: string): Source | undefined {
  const bytes = readFileSync(file);
  const text = bytes.toString();
  const { program, errors } = parseSync(file, text, { preserveParens: false });
  if (!isUtf8(bytes) || errors.length > 0) return undefined;
  const lineStarts = [0, ...[...text.matchAll(/\r\n?|[\n\u2028\u2029]/g)].map((end) => end.index + end[0].length)];
  const source: Source = { file, text, lineStarts, calls: [], lenient: [] };
  const visit = (value: unknown, ancestors: Node[]) => {
    if (typeof value !== 'object' || value === null) return;
    const node = 'type' in value ? (value as Node) : undefined;
    if (
      node?.type === 'CallExpression' &&
      node.callee.type === 'MemberExpression' &&
      node.callee.property.type === 'Identifier'
    )
      source.calls.push({ source, node, callee: node.callee, name: node.callee.property.name, ancestors });
    if (node) source.lenient.push(...lenientPartsOf(node));
    for (const child of Object.values(value)) visit(child, node ? [node, ...ancestors] : ancestors);
  };
  visit(program, []);
  return source;
}

export function textOf({ source }: MethodCall, { start, end }: { start: number; end: number }): string {
  return source.text.slice(start, end);
}

function lenientPartsOf(node: Node): Node[] {
  const nameOf = (member: Node) =>
    member.type === 'MemberExpression' && member.property.type === 'Identifier' ? member.property.name : '';
  if (node.type === 'TryStatement')
    return node.handler && node.handler.body.body.at(-1)?.type !== 'ThrowStatement' ? [node.block] : [];
  if (node.type === 'CallExpression') return /^(allSettled|any|race)$/.test(nameOf(node.callee)) ? node.arguments : [];
  return node.type === 'MemberExpression' && /^(catch|toPass|rejects)$/.test(nameOf(node)) ? [node.object] : [];
}

/** The statement that a call stands in, and the one after it. */
export function statementsAt({ ancestors }: MethodCall): Node[] {
  const depth = ancestors.findIndex(({ type }) => type === 'BlockStatement');
  const block = ancestors[depth];
  if (block?.type !== 'BlockStatement') return [];
  const index = (block.body as Node[]).indexOf(ancestors[depth - 1] as Node);
  return block.body.slice(index, index + 2);
}

/** What an action or a matcher is called on: the locator, or the page that takes a selector. */
export function subjectOf({ name, callee }: MethodCall): Node | undefined {
  let subject: Node = callee.object;
  if (!/^to[A-Z]/.test(name)) return subject;
  while (subject.type === 'MemberExpression') subject = subject.object;
  return subject.type === 'CallExpression' ? subject.arguments[0] : undefined;
}

/** Whether the variables that `definition` can see can be seen from `call`. */
export function sharesScope(definition: MethodCall, call: MethodCall): boolean {
  const home = definition.ancestors.find(({ type }) => FUNCTION.test(type));
  return definition.source === call.source && (!home || call.ancestors.includes(home));
}

/** The name of the top-level function that a call stands in. */
export function topFunctionOf({ ancestors }: MethodCall): string | undefined {
  return ancestors.flatMap((above) => (above.type === 'FunctionDeclaration' && above.id?.name) || []).at(-1);
}

/** What a variable must have held, from the texts that a call got where its arguments use it. */
export function variablesIn(call: MethodCall | undefined, values: unknown[], name: string): string[] {
  const isIt = (node?: Node) => node?.type === 'Identifier' && node.name === name;
  const written = (call?.node.arguments ?? []).flatMap((node): Node[] =>
    node.type === 'ObjectExpression'
      ? node.properties.map((field) => ('value' in field ? field.value : field))
      : [node],
  );
  return written.flatMap((node) => {
    const template = node.type === 'TemplateLiteral' && node.expressions.every(isIt) && node.expressions.length > 0;
    if (!template && !isIt(node)) return [];
    const around = template ? node.quasis.map(({ value }) => escapeRegExp(value.cooked ?? '')) : ['', ''];
    const search = new RegExp(`^${around.join('([a-z\\d]{6,})')}$`);
    return values.flatMap((value) => (typeof value === 'string' && search.exec(value)?.[1]) || []);
  });
}
