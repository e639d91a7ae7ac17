// Divides a source file into the parts that can run apart: its top level, and each function less those inside it.
import { createHash } from 'node:crypto';
import {
  type ArrowFunctionExpression,
  type Function as FunctionNode,
  type Node,
  parseSync,
  visitorKeys,
} from 'oxc-parser';

export const SOURCE_FILE = /\.([cm]?[jt]sx?|vue|svelte)$/;

/** The unit of a component that holds all that runs when it is shown. */
export const SHOWN = 1;

/** Units are numbered in the order of the text. The top level is 0. */
export interface Unit {
  at: number;
  hash: string;
  inner: Unit[];
}

export interface Source {
  top: Unit;
  /** For each character, the innermost unit whose body holds it. */
  owners: Uint32Array;
  /** A Vue or Svelte component. */
  isComponent: boolean;
  /** Where it names other modules. A dev server rewrites these. */
  imports: [start: number, end: number][];
}

const hashOf = (parts: string[]) => createHash('sha1').update(JSON.stringify(parts)).digest('base64url').slice(0, 16);

/** Undefined when the file does not parse. */
export function readUnits(path: string, text: string): Source | undefined {
  return /\.(vue|svelte)$/.test(path) ? readComponent(path, text) : readModule(path, text, 1);
}

/** The units of `before` whose own text differs in `now`. What is inside one cannot run without it. */
export function changedUnits(before: Unit, now: Unit): number[] {
  if (before.hash !== now.hash) return [before.at];
  return before.inner.flatMap((unit, at) => changedUnits(unit, now.inner[at] as Unit));
}

type AnyFunction = FunctionNode | ArrowFunctionExpression;

/** A parameter's decorator runs when the class is defined. */
const isUnit = (node: Node): node is AnyFunction =>
  /^(Function(Declaration|Expression)|ArrowFunctionExpression)$/.test(node.type) &&
  !(node as AnyFunction).params.some((param) => param.decorators?.length);

function readModule(path: string, text: string, firstUnit: number): Source | undefined {
  const lang = /\.[cm]?js$/.test(path) ? 'jsx' : undefined;
  const { program, module, errors } = parseSync(path, text, { lang, showSemanticErrors: true });
  if (errors.length > 0) return undefined;
  const owners = new Uint32Array(text.length);
  const imports = module.staticImports.map(({ start, end }): [number, number] => [start, end]);
  const imported = new Set(module.staticImports.flatMap(({ entries }) => entries.map((each) => each.localName.value)));
  // A bundler acts on these wherever they stand, and drops an import that nothing uses.
  const linked = new Set<string>();
  let count = firstUnit;

  function functionsIn(node: Node, found: AnyFunction[] = []): AnyFunction[] {
    for (const child of childrenOf(node)) {
      if (child.type === 'ImportDeclaration') continue;
      if (/^(JSX)?Identifier$/.test(child.type) && imported.has(Reflect.get(child, 'name')))
        linked.add(Reflect.get(child, 'name'));
      if (linksModules(child, text)) {
        linked.add(text.slice(child.start, child.end));
        imports.push([child.start, child.end]);
      }
      if (isUnit(child)) found.push(child);
      else functionsIn(child, found);
    }
    return found;
  }

  function unitOf(node: Node, start: number, end: number): Unit {
    const at = isUnit(node) ? count++ : 0;
    const body = isUnit(node) ? node.body : undefined;
    const brace = body?.type === 'BlockStatement' ? 1 : 0;
    if (body) owners.fill(at, body.start + brace, body.end - brace);
    const parts: string[] = [];
    let from = start;
    const inner = functionsIn(node)
      .sort((a, b) => a.start - b.start)
      .map((each) => {
        parts.push(text.slice(from, each.start), outsideOf(each));
        from = each.end;
        return unitOf(each, each.start, each.end);
      });
    return { at, hash: hashOf([...parts, text.slice(from, end), ...(at === 0 ? [...linked].sort() : [])]), inner };
  }

  return { top: unitOf(program, 0, text.length), owners, isComponent: false, imports };
}

function childrenOf(node: Node): Node[] {
  return (visitorKeys[node.type] ?? []).flatMap((key) => Reflect.get(node, key) ?? []).filter(Boolean);
}

/** What code can learn of a function without calling it. */
function outsideOf({ type, id, async, generator, params }: AnyFunction): string {
  const optional = params.findIndex((param) => /^(AssignmentPattern|RestElement)$/.test(param.type));
  return [type, id?.name, async, generator, optional < 0 ? params.length : optional].join();
}

function linksModules(node: Node, text: string): boolean {
  if (node.type === 'ImportExpression') return true;
  if (/^Export(All|Named)Declaration$/.test(node.type)) return Boolean(Reflect.get(node, 'source'));
  if (node.type === 'ExpressionStatement') return Boolean(node.directive);
  if (node.type !== 'CallExpression' && node.type !== 'NewExpression') return false;
  const callee = node.callee.end - node.callee.start < 40 ? text.slice(node.callee.start, node.callee.end) : '';
  if (callee === 'URL') return text.slice(node.start, node.end).includes('import.meta');
  return /^(require(\.\w+)?|import\.meta\.(glob|resolve|hot\.accept))$/.test(callee);
}

const BLOCK = /<(script|style)\b((?:"[^"]*"|'[^']*'|[^>"'])*)>([\s\S]*?)<\/\1>/g;
/** What a compiler lifts out of a component's own code. */
const LIFTED =
  /\bimport\b[^'"`]*(['"`]).*?\1|\bdefine(?:Options|Page\w*|Route\w*)\([\s\S]*?(?=\n\n|<\/script)|<svelte:options[^>]*>/g;

/** Styles, custom blocks and imports are its top level. So is a module script, but for its functions. */
function readComponent(path: string, text: string): Source | undefined {
  const isVue = path.endsWith('.vue');
  const owners = new Uint32Array(text.length).fill(isVue ? 0 : SHOWN);
  const template = isVue ? text.search(/^<template\b/m) : -1;
  if (template >= 0) owners.fill(SHOWN, template, text.lastIndexOf('</template>'));
  const parts = [...text.matchAll(LIFTED)].map(([lifted]) => lifted);
  let module: Source | undefined;
  let [moduleStart, moduleEnd] = [0, 0];
  for (const { 0: block, 1: tag, 2: attributes = '', 3: code = '', index } of text.matchAll(BLOCK)) {
    const lang = (/\blang=["']?([jt]sx?)/.exec(attributes)?.[1] ?? 'js') as 'js';
    if (tag === 'script' && parseSync(path, code, { lang, sourceType: 'module' }).errors.length > 0) return undefined;
    const runsWhenShown = tag === 'script' && (isVue ? /\bsetup\b/.test(attributes) : !/\bmodule\b/.test(attributes));
    const end = index + block.length;
    owners.fill(0, index, end);
    const start = end - '</script>'.length - code.length;
    if (runsWhenShown) owners.fill(SHOWN, start, start + code.length);
    else if (tag === 'script' && !module) {
      module = readModule(`script.${lang}`, code, SHOWN + 1);
      if (module) [moduleStart, moduleEnd] = [start, start + code.length];
    }
  }
  const isInModule = (at: number) => at >= moduleStart && at < moduleEnd;
  parts.push(text.replace(/[\s\S]/g, (character, at) => (owners[at] === 0 && !isInModule(at) ? character : '')));
  if (module) owners.set(module.owners, moduleStart);
  const shown = { at: SHOWN, hash: hashOf([text.slice(0, moduleStart), text.slice(moduleEnd)]), inner: [] };
  const top = { at: 0, hash: hashOf([...parts, module?.top.hash ?? '']), inner: [shown, ...(module?.top.inner ?? [])] };
  return { top, owners, isComponent: true, imports: [] };
}
