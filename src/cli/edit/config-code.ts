import { type Node, type ObjectExpression, type Program, parseSync } from 'oxc-parser';
import { appendItem, replaceSpan } from './list.ts';
import { lineAt, lineEndOf, parsable, syntaxError } from './text.ts';

function parse(file: string, code: string): Program {
  const { program, errors } = parseSync(file, parsable(code), { preserveParens: false });
  const [first] = errors;
  if (first) throw syntaxError(file, lineAt(code, first.labels[0]?.start ?? 0), first.message);
  return program;
}

// Any other function may take options of its own instead of a config.
const WRAPPER = /^(define\w*(Config|Project)|mergeConfig|createJestConfig|getViteConfig)$/;

/** The object literal that an expression plainly stands for, through wrappers such as `defineConfig(() => …)`. */
function objectOf(node: Node | null | undefined, scope: Node[]): ObjectExpression | undefined {
  switch (node?.type) {
    case 'ObjectExpression':
      return node;
    case 'TSAsExpression':
    case 'TSSatisfiesExpression':
      return objectOf(node.expression, scope);
    case 'CallExpression':
      return node.callee.type === 'Identifier' && WRAPPER.test(node.callee.name)
        ? objectOf(node.arguments.at(-1), scope)
        : undefined;
    case 'ArrowFunctionExpression':
    case 'FunctionExpression':
    case 'FunctionDeclaration':
      return objectOf(node.body, scope);
    case 'BlockStatement': {
      const returned = node.body.find((statement) => statement.type === 'ReturnStatement');
      return returned?.type === 'ReturnStatement' ? objectOf(returned.argument, [...node.body, ...scope]) : undefined;
    }
    case 'Identifier': {
      const declared = scope
        .flatMap((statement) => (statement.type === 'VariableDeclaration' ? statement.declarations : []))
        .find(({ id }) => id.type === 'Identifier' && id.name === node.name);
      // Only what comes earlier can be meant, which also ends a cycle.
      return declared && declared.end <= node.start ? objectOf(declared.init, scope) : undefined;
    }
    default:
      return undefined;
  }
}

function exportedObject(code: string, { body }: Program): ObjectExpression | undefined {
  for (const statement of body) {
    if (statement.type === 'ExportDefaultDeclaration') return objectOf(statement.declaration, body);
    if (statement.type !== 'ExpressionStatement' || statement.expression.type !== 'AssignmentExpression') continue;
    const { left, right } = statement.expression;
    if (code.slice(left.start, left.end) === 'module.exports') return objectOf(right, body);
  }
  return undefined;
}

function valueIn(object: ObjectExpression, name: string): Node | undefined {
  for (const property of object.properties) {
    if (property.type !== 'Property' || property.computed) continue;
    const { key } = property;
    if (key.type === 'Identifier' ? key.name === name : key.type === 'Literal' && key.value === name)
      return property.value;
  }
  return undefined;
}

/** A string literal in the quotes that the file uses. `text` holds no quote or backslash. */
export function quoted(code: string, text: string): string {
  const quote = /(?:from|[(:[])\s*(["'])/.exec(code)?.[1] ?? "'";
  return quote + text + quote;
}

/**
 * Adds `item` to the array at `path` in a config file's exported object. Where there is none, the new array starts
 * with `defaults`. Both are code. Gives undefined when the config is computed in a way that an edit could break.
 */
export function pushInConfig(file: string, code: string, path: string[], item: string, defaults: string) {
  const program = parse(file, code);
  let object = exportedObject(code, program);
  for (const [depth, key] of path.entries()) {
    if (!object) return undefined;
    const value = valueIn(object, key);
    // A spread may bring the same key, and then one of the two would be lost.
    if (object.properties.some(({ type, start }) => type === 'SpreadElement' && start > (value?.start ?? 0))) break;
    if (!value) {
      const added = path.slice(depth).reduceRight((inner, name, index, rest) => {
        return `${name}: ${index === rest.length - 1 ? inner : `{ ${inner} }`}`;
      }, `[${defaults}, ${item}]`);
      return appendItem(code, object, object.properties.at(-1), added);
    }
    if (depth < path.length - 1) object = objectOf(value, program.body);
    else if (value.type === 'ArrayExpression') return appendItem(code, value, value.elements.at(-1) ?? undefined, item);
    else if (value.type === 'MemberExpression') {
      return replaceSpan(code, value, `[...${code.slice(value.start, value.end)}, ${item}]`);
    }
  }
  return undefined;
}

/** Makes `name` from `source` available at the top level of an ES module or a CommonJS file. */
export function ensureImport(file: string, code: string, name: string, source: string): string {
  const { body } = parse(file, code);
  const imports = body.filter((statement) => statement.type === 'ImportDeclaration');
  if (imports.some(({ specifiers }) => specifiers.some(({ local }) => local.name === name))) return code;

  const sibling = imports.find((line) => line.source.value === source && line.importKind !== 'type')?.specifiers[0];
  if (sibling?.type === 'ImportSpecifier') return replaceSpan(code, { ...sibling, end: sibling.start }, `${name}, `);

  const isModule = body.some(({ type }) => type === 'ExportDefaultDeclaration');
  const from = quoted(code, source);
  const statement = isModule ? `import { ${name} } from ${from}` : `const { ${name} } = require(${from})`;
  const line = statement + (/;\s*$/m.test(code) ? ';' : '');
  const last = imports.at(-1);
  // Triple-slash directives count only above the first statement.
  if (!last) return code.replace(/^\uFEFF?(\/\/.*\r?\n)*/, (head) => head + line + lineEndOf(code));
  const lineEnd = last.end + code.slice(last.end).search(/\r?\n|$/);
  return replaceSpan(code, { start: lineEnd, end: lineEnd }, lineEndOf(code) + line);
}
