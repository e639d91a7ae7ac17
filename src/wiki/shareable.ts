import type { Project } from '../project/project.ts';
import { isOrdinaryWord, maskSecrets, readSecrets } from '../project/secrets.ts';
import { oneLine } from './names.ts';

/** Masks secrets in text for a committed file. A secret such as "admin" is left, or no rule could speak of admins. */
export function maskerFor(project: Project): (text: string) => string {
  const secrets = new Map([...readSecrets(project)].filter(([, value]) => !isOrdinaryWord(value)));
  return (text) => maskSecrets(text.toWellFormed(), secrets);
}

/** The same, for text that has to fit in one row. */
export function shareable(project: Project): (text: string) => string {
  const mask = maskerFor(project);
  return (text) => oneLine(mask(text));
}
