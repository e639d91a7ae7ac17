import { HoverError } from './errors.ts';
import { hoverPath, isRecord, readJson } from './files.ts';
import type { Project } from './project.ts';

export interface Environment {
  id?: string;
  name?: string;
  url: string;
  /** Whether an agent or a hook may replay flows here although it is not this machine. */
  allowReplay: boolean;
  accounts: { label: string; email?: string }[];
}

/** The entries of `.hover/environments.json`. */
export async function readEnvironments(project: Project): Promise<Environment[]> {
  const file = await readJson(project, hoverPath(project, 'environments.json'));
  if (file === undefined) return [];
  if (!isRecord(file) || !Array.isArray(file.environments)) {
    throw new HoverError('.hover/environments.json must look like { "environments": [{ "name": "…", "url": "…" }] }.');
  }
  return file.environments.map((entry, index) => toEnvironment(entry, `.hover/environments.json, entry ${index + 1}`));
}

/** The environment in `.hover/active.json`. Only `environments.json` can allow replay, so that is left out. */
export async function readActiveEnvironment(project: Project): Promise<Omit<Environment, 'allowReplay'> | undefined> {
  const file = await readJson(project, hoverPath(project, 'active.json'));
  return file === undefined ? undefined : toEnvironment(file, '.hover/active.json');
}

/** Checks an app's address. `localhost:3000`, as people type it, gets its `http://`. */
export function checkedUrl(value: unknown, where: string): string {
  const typed = typeof value === 'string' ? value.trim() : '';
  const url = /^(localhost|127(\.\d+){3}|\[::1\])(:\d+)?(\/|$)/i.test(typed) ? `http://${typed}` : typed;
  if (/^https?:\/\//i.test(url) && URL.canParse(url)) return url;
  const found = value === undefined ? 'is missing' : `is ${JSON.stringify(value)}`;
  throw new HoverError(`${where} ${found}. It must be an http or https URL, such as "http://localhost:3000".`);
}

export function toEnvironment(entry: unknown, where: string): Environment {
  if (!isRecord(entry)) throw new HoverError(`${where} must be an object with a "url".`);
  const { allowReplay = false, accounts } = entry;
  if (typeof allowReplay !== 'boolean') {
    throw new HoverError(`${where}: "allowReplay" must be true or false, without quotes.`);
  }
  return {
    id: textOf(entry.id),
    name: textOf(entry.name),
    url: checkedUrl(entry.url, `${where}: "url"`),
    allowReplay,
    accounts: (Array.isArray(accounts) ? accounts : []).filter(isRecord).flatMap((account) => {
      const label = textOf(account.label);
      return label ? { label, email: textOf(account.email ?? account.username) } : [];
    }),
  };
}

function textOf(value: unknown): string | undefined {
  return (typeof value === 'string' && value.trim()) || undefined;
}
