import { appendFile, readFile } from 'node:fs/promises';
import { HoverError, messageOf } from '../project/errors.ts';
import { hoverPath, withProjectLock } from '../project/files.ts';
import type { Project } from '../project/project.ts';
import { shareable } from './shareable.ts';
import { lineEndOf } from './text-rows.ts';

export type LogKind = 'crystallize' | 'guard' | 'api' | 'visual' | 'a11y' | 'extract' | 'heal' | 'note';

/** Adds an entry to `.hover/log.md`, with secrets masked. Takes the project lock. */
export function logEntry(project: Project, kind: LogKind, summary: string): Promise<void> {
  return withProjectLock(project, () => appendToLog(project, kind, summary));
}

/** The same, for callers that hold the lock. */
export async function appendToLog(project: Project, kind: LogKind, summary: string): Promise<void> {
  const file = hoverPath(project, 'log.md');
  try {
    const text = await readFile(file, { encoding: 'utf8', flag: 'a+' });
    const end = lineEndOf(text);
    const opening = text.trim() === '' ? `# Hover log${end}${end}` : /[\r\n]$/.test(text) ? '' : end;
    await appendFile(file, `${opening}- ${new Date().toISOString()} · ${kind} · ${shareable(project)(summary)}${end}`);
  } catch (error) {
    throw new HoverError(`Could not write .hover/log.md: ${messageOf(error)}`, { cause: error });
  }
}
