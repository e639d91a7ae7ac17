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
}

function parse(file: string): Source | undefined {
  const bytes = readFileSync(file);
  const text = bytes.toString();
  const { program, errors } = parseSync(file, text, { preserveParens: false });
  if (!isUtf8(bytes) || errors.length > 0) return undefined;
  const lineStarts = [0, ...[...text.matchAll(/\r\n?|[\n\u2028\u2029]/g)].map((end) => end.index + end[0].length)];
  const source: Source = { file, text, lineStarts, calls: [] };
  const visit = (value: unknown, ancestors: Node[]) => {
    if (typeof value !== 'object' || value === null) return;
    const node = 'type' in value ? (value as Node) : undefined;
    if (
      node?.type === 'CallExpression' &&
      node.callee.type === 'MemberExpression' &&
      node.callee.property.type === 'Identifier'
    )
      source.calls.push({ source, node, callee: node.callee, name: node.callee.property.name, ancestors });
    for (const child of Object.values(value)) visit(child, node ? [node, ...ancestors] : ancestors);
  };
  visit(program, []);
  return source;
}

export function textOf({ source }: MethodCall, { start, end }: { start: number; end: number }): string {
  return source.text.slice(start, end);
}

/** Whether the spec carries on when this call fails, so that its element may be absent by design. */
export function mayFail({ ancestors, node }: MethodCall): boolean {
  return ancestors.some((above) => {
    if (above.type === 'TryStatement') return !!above.handler && node.end <= above.block.end;
    return (
      above.type === 'MemberExpression' &&
      above.property.type === 'Identifier' &&
      /^(catch|toPass)$/.test(above.property.name)
    );
  });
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
