import type { Project } from '../project/project.ts';
import { maskerFor } from '../project/secrets.ts';
import { oneLine } from './names.ts';

/** Makes text fit for one row of a committed file, with secrets masked. */
export function shareable(project: Project): (text: string) => string {
  const mask = maskerFor(project);
  return (text) => oneLine(mask(text));
}
