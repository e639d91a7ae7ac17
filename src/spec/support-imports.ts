import type { ImportDeclaration } from 'oxc-parser';
import type { Import, Outline } from './outline.ts';

/** One name of an `import { … } from`. */
export interface Binding {
  module: string;
  imported: string;
  local: string;
  isType: boolean;
}

/** Statements that take the place of a range of the file, with the line breaks that go around them. */
export interface Edit {
  start: number;
  end: number;
  code: string;
  before?: string;
  after?: string;
}

export function bindingsOf(node: ImportDeclaration): Binding[] {
  return node.specifiers.flatMap((specifier) =>
    specifier.type === 'ImportSpecifier' && specifier.imported.type === 'Identifier'
      ? {
          module: node.source.value,
          imported: specifier.imported.name,
          local: specifier.local.name,
          isType: node.importKind === 'type' || specifier.importKind === 'type',
        }
      : [],
  );
}

/** Biome's order: Node's modules first, then packages, then files; letter by letter, a capital before its small one. */
function sortKey(name: string): string {
  const group = name.startsWith('node:') ? 0 : name.startsWith('.') ? 2 : 1;
  return group + name.replace(/[a-z]/gi, (letter) => letter.toLowerCase() + (letter < 'a' ? 0 : 1));
}

const inOrder = (a: string, b: string) => (sortKey(a) < sortKey(b) ? -1 : 1);

function printImport(module: string, bindings: Binding[]): string {
  if (bindings.length === 0) return '';
  const onlyTypes = bindings.every(({ isType }) => isType);
  const names = bindings
    .toSorted((a, b) => inOrder(a.imported, b.imported))
    .map(({ imported, local, isType }) => {
      return `${isType && !onlyTypes ? 'type ' : ''}${imported}${local === imported ? '' : ` as ${local}`}`;
    });
  return `import ${onlyTypes ? 'type ' : ''}{ ${names.join(', ')} } from '${module}';`;
}

function canRewrite({ node, holdsComment }: Import): boolean {
  return !holdsComment && node.specifiers.length > 0 && bindingsOf(node).length === node.specifiers.length;
}

/** The edits that add some bindings to a file's imports, and take out the `unused` names. */
export function importEdits(file: Outline, added: Binding[], unused: Set<string>): Edit[] {
  const edits: Edit[] = [];
  let rest = added;
  for (const { node } of file.imports.filter(canRewrite)) {
    const module = node.source.value;
    const joining = rest.filter((binding) => binding.module === module);
    rest = rest.filter((binding) => binding.module !== module);
    const kept = bindingsOf(node).filter(({ local }) => !unused.has(local));
    if (joining.length > 0 || kept.length < node.specifiers.length) {
      edits.push({ start: node.start, end: node.end, code: printImport(module, [...kept, ...joining]) });
    }
  }
  const [first] = file.declarations;
  const top = first ? first.start - first.comment.length : file.text.length;
  const modules = [...new Set(rest.map(({ module }) => module))].sort(inOrder);
  for (const module of modules) {
    const code = printImport(
      module,
      rest.filter((binding) => binding.module === module),
    );
    const next = file.imports.find(({ node }) => inOrder(module, node.source.value) < 0)?.commentStart;
    const last = file.imports.at(-1)?.node.end;
    if (next !== undefined) edits.push({ start: next, end: next, code, after: '\n' });
    else if (last !== undefined) edits.push({ start: last, end: last, code, before: '\n' });
    else edits.push({ start: top, end: top, code, after: module === modules.at(-1) && first ? '\n\n' : '\n' });
  }
  return edits;
}
