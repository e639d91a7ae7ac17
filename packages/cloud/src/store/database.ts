import { existsSync, mkdirSync } from 'node:fs';
import { dirname, resolve } from 'node:path';
import { setTimeout as delay } from 'node:timers/promises';
import { HoverError, messageOf } from 'hoverweave/cloud';
import { Kysely, Migrator, PostgresDialect, type SqliteDatabase, SqliteDialect, sql } from 'kysely';
import { migrations } from './migrations.ts';
import type { Tables } from './tables.ts';

export type Database = Kysely<Tables>;

const WAIT_MS = 15_000;
/** Both databases limit the parameters of one statement. */
const ROWS_AT_ONCE = 2000;

const postgresUrl = () => process.env.DATABASE_URL?.trim();
const sqliteFile = (folder: string) => resolve(folder, 'hover-cloud.db');

export function describeDatabase(folder: string): string {
  return postgresUrl() ? 'PostgreSQL' : `SQLite in ${sqliteFile(folder)}`;
}

/** PostgreSQL when DATABASE_URL is set, else SQLite in the folder. Either is brought up to date. */
export async function openDatabase(folder: string, { create }: { create: boolean }): Promise<Database> {
  const url = postgresUrl();
  try {
    return url ? await openPostgres(url) : await openSqlite(sqliteFile(folder), create);
  } catch (error) {
    if (error instanceof HoverError) throw error;
    const cause = messageOf(error) || (error as NodeJS.ErrnoException).code;
    throw new HoverError(
      `Could not open ${describeDatabase(folder)}: ${cause}. Check ${url ? 'DATABASE_URL' : '--data'}.`,
    );
  }
}

async function openPostgres(connectionString: string): Promise<Database> {
  if (!/^postgres(ql)?:\/\//i.test(connectionString))
    throw new HoverError('DATABASE_URL must start with postgres://. Unset it to use SQLite.');
  const { Pool, types } = await import('pg');
  types.setTypeParser(types.builtins.INT8, Number);
  const pool = new Pool({
    connectionString,
    connectionTimeoutMillis: WAIT_MS,
    idle_in_transaction_session_timeout: 60_000,
  });
  // A lost connection fails the request that was using it. Unheard, its error would end the process.
  pool.on('error', () => {}).on('connect', (client) => client.on('error', () => {}));
  const db = new Kysely<Tables>({ dialect: new PostgresDialect({ pool }) });
  await migrate(db).catch(async (error) => {
    await pool.end();
    throw error;
  });
  return db;
}

async function openSqlite(file: string, create: boolean): Promise<Database> {
  if (!create && !existsSync(file))
    throw new HoverError(
      `There is no database in ${dirname(file)}. Name the server's folder with --data, or run \`project add\`.`,
    );
  mkdirSync(dirname(file), { recursive: true, mode: 0o700 });
  const { default: Sqlite } = await import('libsql');
  const database = new Sqlite(file);
  database.exec(`pragma busy_timeout = ${WAIT_MS}`);
  // Unlike other statements, this one does not wait for a process that is doing the same.
  for (const deadline = Date.now() + WAIT_MS; ; await delay(20)) {
    try {
      database.exec('pragma journal_mode = wal; pragma synchronous = full');
      break;
    } catch (error) {
      if (!/locked|busy/i.test(messageOf(error)) || Date.now() > deadline) throw error;
    }
  }
  const db = new Kysely<Tables>({ dialect: new SqliteDialect({ database: database as unknown as SqliteDatabase }) });
  // For PostgreSQL, Kysely takes a lock and opens a transaction by itself.
  await sql`begin immediate`.execute(db);
  await migrate(db);
  await sql`commit`.execute(db);
  return db;
}

async function migrate(db: Database): Promise<void> {
  const { error } = await new Migrator({ db, provider: { getMigrations: async () => migrations } }).migrateToLatest();
  if (/previously executed migration .* is missing/.test(messageOf(error)))
    throw new HoverError(
      'A newer hover-cloud, or another program, has migrated this database. Update this one, or give it a database of its own.',
    );
  if (error) throw error;
}

export async function inBatches<Row>(rows: Row[], write: (batch: Row[]) => Promise<unknown>): Promise<void> {
  for (let from = 0; from < rows.length; from += ROWS_AT_ONCE) await write(rows.slice(from, from + ROWS_AT_ONCE));
}

/** Runs `work` in a transaction that no other write to the project overlaps, in this instance or another. */
export function withProject<T>(
  db: Database,
  project: number,
  work: (trx: Database, lastRun: number) => Promise<T>,
): Promise<T> {
  return db.transaction().execute(async (trx) => {
    // Writing first takes PostgreSQL's row lock and SQLite's write lock.
    const locked = await trx
      .updateTable('projects')
      .set((eb) => ({ last_run: eb.ref('last_run') }))
      .where('id', '=', project)
      .returning('last_run')
      .executeTakeFirst();
    if (!locked) throw new HoverError('The project has been removed.');
    return work(trx, locked.last_run);
  });
}
