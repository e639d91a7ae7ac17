import { join } from 'node:path';
import { appendLines, readText } from '../edit/text.ts';
import { ignoredByGit } from './git.ts';
import type { Layout, Plan } from './layout.ts';

export const PLAYWRIGHT_OUTPUT = ['test-results', 'playwright-report', 'blob-report'];

export function foldersToIgnore({ root }: Layout): string[] {
  const lines = (readText(join(root, '.gitignore')) ?? '').split('\n');
  const listed = lines.map((line) => line.trim().replace(/^\/|\/$/g, ''));
  const unlisted = ['node_modules', ...PLAYWRIGHT_OUTPUT].filter((folder) => !listed.includes(folder));
  // Git also knows patterns and the rules of the folders above. A file inside stands for a folder that is not there yet.
  return unlisted.filter((folder) => !ignoredByGit(root, [`${folder}/file`])?.length);
}

export function planIgnoreRules(layout: Layout): Plan {
  const folders = foldersToIgnore(layout);
  if (folders.length === 0) return { edits: [], notes: [] };
  const file = join(layout.root, '.gitignore');
  const lines = folders.flatMap((folder) => [
    ...(folder === folders.find((name) => PLAYWRIGHT_OUTPUT.includes(name))
      ? ["# Playwright's output can hold typed passwords"]
      : []),
    `${folder}/`,
  ]);
  return { edits: [{ file, text: appendLines(readText(file) ?? '', lines), purpose: 'ignore rules' }], notes: [] };
}
