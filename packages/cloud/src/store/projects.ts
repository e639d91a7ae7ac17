import { randomInt } from 'node:crypto';
import { HoverError } from 'hoverweave/cloud';
import { type Database, withProject } from './database.ts';

export interface Project {
  id: number;
  name: string;
}

/** Lower case, as code hosts take `Acme/Shop` and `acme/shop` for the same. */
export function checkedName(typed: string): string {
  const name = typed.trim().normalize().toLowerCase();
  if (/^[\p{L}\p{N}_.-]+(\/[\p{L}\p{N}_.-]+)+$/u.test(name) && name.length <= 200) return name;
  throw new HoverError(`${JSON.stringify(typed)} is not a project name. Write it as owner/name, such as acme/shop.`);
}

export async function ensureProject(db: Database, name: string): Promise<Project> {
  await db
    .insertInto('projects')
    .values({ id: randomInt(1, 2 ** 31), name, last_run: 0 })
    .onConflict((conflict) => conflict.column('name').doNothing())
    .execute();
  return projectNamed(db, name);
}

export async function projectNamed(db: Database, typed: string): Promise<Project> {
  const name = checkedName(typed);
  const project = await db.selectFrom('projects').select(['id', 'name']).where('name', '=', name).executeTakeFirst();
  if (!project)
    throw new HoverError(`There is no project ${name}. \`project list\` shows them, and \`project add\` adds one.`);
  return project;
}

export function allProjects(db: Database) {
  return db
    .selectFrom('projects')
    .leftJoin('runs', 'runs.project', 'projects.id')
    .select((eb) => ['name', eb.fn.count<number>('runs.number').as('runs')])
    .groupBy('name')
    .orderBy('name')
    .execute();
}

export function deleteProject(db: Database, { id }: Project): Promise<void> {
  return withProject(db, id, async (trx) => {
    const tokens = trx.selectFrom('tokens').select('id').where('project', '=', id);
    await trx.deleteFrom('sessions').where('token', 'in', tokens).execute();
    for (const table of ['tokens', 'specs', 'runs', 'reports', 'results', 'causes', 'drift', 'maps'] as const)
      await trx.deleteFrom(table).where('project', '=', id).execute();
    await trx.deleteFrom('projects').where('id', '=', id).execute();
  });
}

export async function deleteRunsBefore(db: Database, time: number): Promise<number> {
  let deleted = 0;
  for (const { id } of await db.selectFrom('projects').select('id').execute()) {
    deleted += await withProject(db, id, async (trx) => {
      const shown = trx.selectFrom('drift').select('run').where('project', '=', id).where('status', '=', 'open');
      const old = trx
        .selectFrom('runs')
        .select('number')
        .where('project', '=', id)
        .where('started_at', '<', time)
        .where('number', 'not in', shown);
      for (const table of ['results', 'causes', 'reports', 'drift'] as const)
        await trx.deleteFrom(table).where('project', '=', id).where('run', 'in', old).execute();
      const gone = await trx
        .deleteFrom('runs')
        .where('project', '=', id)
        .where('number', 'in', old)
        .returning('number')
        .execute();
      return gone.length;
    });
  }
  return deleted;
}
