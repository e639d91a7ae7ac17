import { HoverError } from 'hoverweave/cloud';
import { counted } from 'hoverweave/map';
import { type Database, openDatabase } from '../store/database.ts';
import * as projects from '../store/projects.ts';
import * as tokens from '../store/tokens.ts';

interface Flags {
  data: string;
  json?: boolean;
}

interface TokenFlags extends Flags {
  pushOnly?: boolean;
  name?: string;
  url?: string;
}

type Output = [json: object, text: string];

async function report(flags: Flags, work: (db: Database) => Promise<Output>, create = false): Promise<void> {
  const db = await openDatabase(flags.data, { create });
  try {
    const [json, text] = await work(db);
    console.log(flags.json ? JSON.stringify(json, null, 2) : text);
  } finally {
    await db.destroy();
  }
}

async function issue(
  db: Database,
  project: projects.Project,
  { pushOnly, name = '', url }: TokenFlags,
): Promise<Output> {
  const issued = await tokens.issueToken(db, project, { scope: pushOnly ? 'push' : 'full', label: name, url });
  const use = pushOnly
    ? 'Set it as HOVER_INGEST_TOKEN in CI.'
    : 'Give it to `hover cloud login`, or sign in to the dashboard with it.';
  return [
    { ...issued, project: project.name },
    `A ${pushOnly ? 'push-only ' : ''}token for ${project.name}, shown only this once:\n\n  ${issued.token}\n\n${use}`,
  ];
}

export function addProject(name: string, flags: TokenFlags): Promise<void> {
  const checked = projects.checkedName(name);
  return report(flags, async (db) => issue(db, await projects.ensureProject(db, checked), flags), true);
}

export function addToken(name: string, flags: TokenFlags): Promise<void> {
  return report(flags, async (db) => issue(db, await projects.projectNamed(db, name), flags));
}

export function listProjects(flags: Flags): Promise<void> {
  return report(flags, async (db) => {
    const all = await projects.allProjects(db);
    return [
      { projects: all },
      table(
        ['Project', 'Runs'],
        all.map(({ name, runs }) => [name, `${runs}`]),
      ),
    ];
  });
}

export function removeProject(name: string, flags: Flags & { yes?: boolean }): Promise<void> {
  return report(flags, async (db) => {
    const project = await projects.projectNamed(db, name);
    if (!flags.yes) throw new HoverError(`This deletes every run and token of ${project.name}. Add --yes to do it.`);
    await projects.deleteProject(db, project);
    return [{ removed: project.name }, `Removed ${project.name}.`];
  });
}

export function listTokens(name: string | undefined, flags: Flags): Promise<void> {
  return report(flags, async (db) => {
    const all = await tokens.allTokens(db, name === undefined ? undefined : await projects.projectNamed(db, name));
    const day = (time?: string) => time?.slice(0, 10) ?? '';
    const rows = all.map((each) => [
      each.id,
      each.project,
      each.scope,
      each.name,
      day(each.createdAt),
      day(each.revokedAt),
    ]);
    return [{ tokens: all }, table(['Id', 'Project', 'Scope', 'Name', 'Created', 'Revoked'], rows)];
  });
}

export function revokeToken(idOrToken: string, flags: Flags): Promise<void> {
  return report(flags, async (db) => {
    const id = await tokens.revoke(db, idOrToken);
    return [{ revoked: id }, `Revoked ${id}.`];
  });
}

export function prune(flags: Flags & { days: number }): Promise<void> {
  return report(flags, async (db) => {
    const deleted = await projects.deleteRunsBefore(db, Date.now() - flags.days * 86_400_000);
    return [{ deleted }, `Deleted ${counted(deleted, 'run')}.`];
  });
}

function table(heads: string[], rows: string[][]): string {
  if (rows.length === 0) return 'There are none.';
  const all = [heads, ...rows];
  const widths = heads.map((_, column) => Math.max(...all.map((row) => row[column]?.length ?? 0)));
  return all
    .map((row) =>
      row
        .map((cell, column) => cell.padEnd(widths[column] ?? 0))
        .join('  ')
        .trimEnd(),
    )
    .join('\n');
}
