import type { Comment, Expression, ImportDeclaration, Program } from 'oxc-parser';
import { HoverError } from '../project/errors.ts';

type Statement = Program['body'][number];

/** A top-level statement other than an import. */
export interface Declaration {
  names: string[];
  /** Every identifier that it mentions, property names aside. */
  uses: Set<string>;
  exported: boolean;
  /** The value of a lone `const`. */
  initializer?: Expression;
  start: number;
  end: number;
  /** The comments directly above it. */
  comment: string;
  text: string;
}

export interface Import {
  node: ImportDeclaration;
  /** Where the comments directly above it begin. */
  commentStart: number;
  holdsComment: boolean;
}

export interface Outline {
  text: string;
  imports: Import[];
  declarations: Declaration[];
}

/** The top level of a TypeScript module. `file` names it in errors. */
export async function outlineOf(file: string, text: string): Promise<Outline> {
  const { parseSync } = await import('oxc-parser');
  const { program, comments, errors } = parseSync(file, text, { lang: 'ts', sourceType: 'module' });
  const [error] = errors;
  if (error) {
    const line = text.slice(0, error.labels[0]?.start).split('\n').length;
    throw new HoverError(`${file} has a syntax error on line ${line}: ${error.message}. Fix it and try again.`);
  }
  const outline: Outline = { text, imports: [], declarations: [] };
  let previousEnd = 0;
  for (const node of program.body) {
    const { start, end } = node;
    const commentStart = attachedCommentStart(text, comments, previousEnd, start);
    previousEnd = end;
    if (node.type === 'ImportDeclaration') {
      const holdsComment = comments.some((comment) => comment.start > start && comment.end < end);
      outline.imports.push({ node, commentStart, holdsComment });
      continue;
    }
    const exported = node.type === 'ExportNamedDeclaration';
    const declared = (exported && node.declaration) || node;
    const lone = declared.type === 'VariableDeclaration' && declared.declarations.length === 1;
    outline.declarations.push({
      names: namesOf(declared),
      uses: identifiersIn(declared),
      exported,
      initializer: (lone && declared.declarations[0]?.init) || undefined,
      start,
      end,
      comment: text.slice(commentStart, start),
      text: text.slice(start, end),
    });
  }
  return outline;
}

function attachedCommentStart(text: string, comments: Comment[], from: number, to: number): number {
  let start = to;
  for (const comment of comments.filter((each) => each.start >= from && each.end <= to).reverse()) {
    const trailsCode = from > 0 && !text.slice(from, comment.start).includes('\n');
    if (trailsCode || /\n\s*\n/.test(text.slice(comment.end, start))) break;
    start = comment.start;
  }
  return start;
}

function namesOf(node: Statement): string[] {
  if (node.type === 'VariableDeclaration') {
    return node.declarations.flatMap(({ id }) => [...identifiersIn({ ...id, typeAnnotation: null })]);
  }
  return 'id' in node && node.id?.type === 'Identifier' ? [node.id.name] : [];
}

function identifiersIn(node: unknown, found = new Set<string>()): Set<string> {
  if (typeof node !== 'object' || node === null) return found;
  const fields = node as Record<string, unknown>;
  if (fields.type === 'Identifier') found.add(String(fields.name));
  for (const [field, child] of Object.entries(fields)) {
    if (fields.computed || (field !== 'key' && field !== 'property')) identifiersIn(child, found);
  }
  return found;
}
