import { getNodeValue, type Node, type ParseError, parseTree, printParseErrorCode } from 'jsonc-parser';
import { HoverError } from '../../project/errors.ts';
import { appendItem, replaceSpan, type Span } from './list.ts';
import { appendLines, lineAt, parsable, shown, syntaxError } from './text.ts';

const spanOf = (node: Node): Span => ({ start: node.offset, end: node.offset + node.length });

export type JsonPath = (string | number)[];

function parseObject(file: string, text: string, strict = false): Node | undefined {
  const errors: ParseError[] = [];
  const options = { allowTrailingComma: !strict, disallowComments: strict, allowEmptyContent: true };
  const tree = parseTree(parsable(text), errors, options);
  const [first] = errors;
  if (first) {
    const reason = printParseErrorCode(first.error).replace(/\B[A-Z]/g, ' $&');
    throw syntaxError(file, lineAt(text, first.offset), reason.toLowerCase());
  }
  if (tree && tree.type !== 'object')
    throw new HoverError(`${shown(file)} must hold a JSON object. Fix that and try again.`);
  return tree;
}

/** Reads a JSON object that, unless `strict`, may have comments and trailing commas. */
export function parseJson(file: string, text: string, { strict = false } = {}): Record<string, unknown> {
  const tree = parseObject(file, text, strict);
  return tree ? getNodeValue(tree) : {};
}

const isObject = (value: unknown): value is object => typeof value === 'object' && value !== null;
const onLines = (items: string[]) => `${`\n${items.join(',\n')}`.replaceAll('\n', '\n\t')}\n`;

/** Objects take a line for each key and arrays of plain values stay on one, as most people and formatters write them. */
function print(value: unknown): string {
  if (!isObject(value)) return JSON.stringify(value);
  if (!Array.isArray(value))
    return `{${onLines(Object.entries(value).map(([key, inner]) => printProperty(key, inner)))}}`;
  return `[${value.some(isObject) ? onLines(value.map(print)) : value.map(print).join(', ')}]`;
}

const printProperty = (key: string | number, value: unknown) => `${JSON.stringify(key)}: ${print(value)}`;

function appendTo(text: string, list: Node, item: string): string {
  const last = list.children?.at(-1);
  return appendItem(text, spanOf(list), last && spanOf(last), item);
}

/** The deepest node on a path, and the part of the path that does not exist yet. */
function descend(file: string, tree: Node, path: JsonPath): { node: Node; missing: JsonPath } {
  let node = tree;
  for (const [depth, key] of path.entries()) {
    const isIndex = typeof key === 'number';
    const matches: Node[] = node.children?.filter((property) => property.children?.[0]?.value === key) ?? [];
    if (!isIndex && (node.type !== 'object' || matches.length > 1)) {
      const fault = matches.length > 1 ? `has "${key}" twice` : `needs an object as "${path[depth - 1]}"`;
      throw new HoverError(`${shown(file)} ${fault}. Fix that and try again.`);
    }
    const inner: Node | undefined = isIndex ? node.children?.[key] : matches[0]?.children?.[1];
    if (!inner) return { node, missing: path.slice(depth) };
    node = inner;
  }
  return { node, missing: [] };
}

/** Sets one value and leaves every other character alone. jsonc-parser's `modify` reformats the neighbouring lines. */
export function setInJson(file: string, text: string, path: JsonPath, value: unknown): string {
  const tree = parseObject(file, text);
  if (!tree) return setInJson(file, appendLines(text, ['{}']), path, value);
  const { node, missing } = descend(file, tree, path);
  const [key, ...below] = missing;
  if (key === undefined) return replaceSpan(text, spanOf(node), print(value));
  const nested = below.reduceRight((within, name) => ({ [name]: within }), value);
  return appendTo(text, node, printProperty(key, nested));
}

/** Adds a value to the array at `path`. Where there is none, the new array starts with `defaults`. */
export function pushInJson(file: string, text: string, path: JsonPath, value: unknown, defaults: unknown[]): string {
  const tree = parseObject(file, text);
  const found = tree && descend(file, tree, path);
  return found?.missing.length === 0 && found.node.type === 'array'
    ? appendTo(text, found.node, print(value))
    : setInJson(file, text, path, [...defaults, value]);
}

/** Takes a property or an array's item out of JSON that has no comments, with the comma and space that came with it. */
export function removeFromJson(file: string, text: string, path: JsonPath): string {
  const tree = parseObject(file, text, true);
  const found = tree && descend(file, tree, path);
  if (!found || found.missing.length > 0) return text;
  const item = found.node.parent?.type === 'property' ? found.node.parent : found.node;
  const list = item.parent as Node;
  const at = list.children?.indexOf(item) ?? 0;
  const [before, after] = [list.children?.[at - 1], list.children?.[at + 1]];
  if (before) return replaceSpan(text, { start: spanOf(before).end, end: spanOf(item).end }, '');
  if (after) return replaceSpan(text, { start: item.offset, end: after.offset }, '');
  return replaceSpan(text, { start: list.offset + 1, end: spanOf(list).end - 1 }, '');
}
