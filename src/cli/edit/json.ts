import {
  findNodeAtLocation,
  getNodeValue,
  type Node,
  type ParseError,
  parseTree,
  printParseErrorCode,
} from 'jsonc-parser';
import { HoverError } from '../../project/errors.ts';
import { appendItem, replaceSpan, type Span } from './list.ts';
import { appendLines, lineAt, parsable, shown, syntaxError } from './text.ts';

const spanOf = (node: Node): Span => ({ start: node.offset, end: node.offset + node.length });

function parseObject(file: string, text: string): Node | undefined {
  const errors: ParseError[] = [];
  const tree = parseTree(parsable(text), errors, { allowTrailingComma: true, allowEmptyContent: true });
  const [first] = errors;
  if (first) {
    const reason = printParseErrorCode(first.error).replace(/\B[A-Z]/g, ' $&');
    throw syntaxError(file, lineAt(text, first.offset), reason.toLowerCase());
  }
  if (tree && tree.type !== 'object')
    throw new HoverError(`${shown(file)} must hold a JSON object. Fix that and try again.`);
  return tree;
}

/** Reads a JSON object that may have comments and trailing commas. */
export function parseJson(file: string, text: string): Record<string, unknown> {
  const tree = parseObject(file, text);
  return tree ? getNodeValue(tree) : {};
}

/** Objects take a line for each key and arrays stay on one line, as most people and formatters write them. */
function print(value: unknown): string {
  if (Array.isArray(value)) return `[${value.map((item) => JSON.stringify(item)).join(', ')}]`;
  if (typeof value !== 'object' || value === null) return JSON.stringify(value);
  const lines = Object.entries(value).map(([key, inner]) => `\n${printProperty(key, inner)}`);
  return `{${lines.join(',').replaceAll('\n', '\n\t')}\n}`;
}

const printProperty = (key: string, value: unknown) => `${JSON.stringify(key)}: ${print(value)}`;

function appendTo(text: string, list: Node, item: string): string {
  const last = list.children?.at(-1);
  return appendItem(text, spanOf(list), last && spanOf(last), item);
}

/** Sets one value and leaves every other character alone. jsonc-parser's `modify` reformats the neighbouring lines. */
export function setInJson(file: string, text: string, path: string[], value: unknown): string {
  let node = parseObject(file, text);
  if (!node) return setInJson(file, appendLines(text, ['{}']), path, value);
  for (const [depth, key] of path.entries()) {
    const matches: Node[] = node.children?.filter((property) => property.children?.[0]?.value === key) ?? [];
    if (node.type !== 'object' || matches.length > 1) {
      const fault = matches.length > 1 ? `has "${key}" twice` : `needs an object as "${path[depth - 1]}"`;
      throw new HoverError(`${shown(file)} ${fault}. Fix that and try again.`);
    }
    const inner: Node | undefined = matches[0]?.children?.[1];
    if (!inner) {
      const nested = path.slice(depth + 1).reduceRight((within, name) => ({ [name]: within }), value);
      return appendTo(text, node, printProperty(key, nested));
    }
    node = inner;
  }
  return replaceSpan(text, spanOf(node), print(value));
}

/** Adds a value to the array at `path`. Where there is none, the new array starts with `defaults`. */
export function pushInJson(file: string, text: string, path: string[], value: string, defaults: string[]): string {
  const tree = parseObject(file, text);
  const array = tree && findNodeAtLocation(tree, path);
  return array?.type === 'array'
    ? appendTo(text, array, print(value))
    : setInJson(file, text, path, [...defaults, value]);
}
