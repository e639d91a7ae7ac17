import { existsSync, readdirSync } from 'node:fs';
import { HoverError } from '../project/errors.ts';
import { hoverPath, writeFileSafely } from '../project/files.ts';
import type { Project } from '../project/project.ts';
import { maskerFor } from '../project/secrets.ts';
import { readFrontMatter, setFields } from './front-matter.ts';
import { ROW_END } from './map/rows.ts';
import { oneLine } from './names.ts';
import { noting, readWikiFile, type Unreadable } from './read.ts';
import { changeRow, insertRows, lineEndOf, rowsOf } from './text-rows.ts';

export interface Rule {
  /** Its file's name in `.hover/memory`, without `.md`. */
  slug: string;
  title: string;
  type: string;
  /** The map's line that it governs. Without one it holds for the whole app. */
  line?: string;
  body: string;
}

export type NewRule = Omit<Rule, 'type'> & { type?: string };

const FOLDER = '.hover/memory';
const INDEX = 'MEMORY.md';
const MAX_MEGABYTES = 1;

/** The files are the truth. `MEMORY.md` is an index for people and other tools. */
export function readRules(root: string): { rules: Rule[]; unreadable: Unreadable[] } {
  const unreadable: Unreadable[] = [];
  const names = existsSync(`${root}/${FOLDER}`) ? readdirSync(`${root}/${FOLDER}`, { recursive: true }) : [];
  const rules = names
    .map((name) => String(name).replaceAll('\\', '/'))
    .filter((name) => /(?:^|\/)[^./][^/]*\.md$/i.test(name))
    .sort()
    .flatMap((name) => {
      const file = `${FOLDER}/${name}`;
      const text = noting(unreadable, file, () => readWikiFile(root, file, MAX_MEGABYTES));
      if (text === undefined) return [];
      const conflict = conflictIn(text);
      if (conflict) unreadable.push({ file, row: conflict, reason: 'A merge conflict starts here. Resolve it.' });
      if (name.toLowerCase() === INDEX.toLowerCase()) return [];
      const { fields, body, problems } = readFrontMatter(text);
      if (!conflict) unreadable.push(...problems.map((problem) => ({ file, ...problem })));
      const slug = name.slice(0, -'.md'.length);
      const title = fields.get('description') || /^#+ (.+)/.exec(body)?.[1] || fields.get('name') || slug;
      if (body === '') unreadable.push({ file, reason: 'It has no text. Write the rule below the second "---".' });
      return { slug, title, type: fields.get('type') || 'business-rule', line: fields.get('line') || undefined, body };
    });
  return { rules, unreadable };
}

function conflictIn(text: string): number {
  return text.split(ROW_END).findIndex((row) => /^\ufeff?<{7}(?: |$)/.test(row)) + 1;
}

/** Writes a rule and its row in the index, and gives the text that it replaced. The caller holds the project lock. */
export async function writeRule(project: Project, rule: NewRule): Promise<{ file: string; replaced?: string }> {
  const mask = maskerFor(project);
  // On macOS and Windows, memory.md is the index.
  const slug = rule.slug === 'memory' ? 'memory-rule' : rule.slug;
  const file = `${FOLDER}/${slug}.md`;
  const title = oneLine(mask(rule.title));
  const index = readWikiFile(project.root, `${FOLDER}/${INDEX}`) ?? '';
  const existing = readWikiFile(project.root, file, MAX_MEGABYTES) ?? '';
  if (conflictIn(existing))
    throw new HoverError(`${file} has a merge conflict on line ${conflictIn(existing)}. Resolve it, then try again.`);

  const old = readFrontMatter(existing);
  const body = mask(rule.body).trim().split(ROW_END);
  const head = setFields(old.head, {
    name: old.fields.get('name') || slug,
    description: title,
    type: rule.type ?? (old.fields.get('type') || 'business-rule'),
    ...(rule.line && { line: oneLine(mask(rule.line)) }),
  });
  const end = lineEndOf(head);
  await writeFileSafely(hoverPath(project, 'memory', `${slug}.md`), head + end + body.join(end) + end);
  await writeFileSafely(hoverPath(project, 'memory', INDEX), indexed(index, slug, title));
  return { file, replaced: old.body !== '' && old.body !== body.join('\n') ? old.body : undefined };
}

function indexed(index: string, slug: string, title: string): string {
  const text = index.trim() === '' ? '# Business memory\n\n' : index;
  const rows = rowsOf(text);
  const entry = `[${slug}](${slug}.md) — ${title}`;
  const own = rows.findIndex((row) => /^\s*[-*+] \[[^\]]*\]\((?:\.\/)?([^)]*)\)/.exec(row)?.[1] === `${slug}.md`);
  if (own >= 0) return changeRow(text, own + 1, (row) => row.slice(0, row.indexOf('[')) + entry);
  const last = rows.findLastIndex((row) => /^(?:[-*+] \[|>{7})/.test(row));
  return insertRows(text, last < 0 ? rows.length : last + 1, [`${/^[*+]/.exec(rows[last] ?? '') ?? '-'} ${entry}`]);
}
