import { type Migration, sql } from 'kysely';

/** SQL that SQLite and PostgreSQL both take. A released migration is never edited: add another. */
const STATEMENTS: Record<string, string[]> = {
  '001-first': [
    'create table projects (id integer primary key, name text not null unique, last_run integer not null)',
    `create table tokens (
      id text primary key, project integer not null, hash text not null unique, scope text not null,
      name text not null, created_at bigint not null, revoked_at bigint)`,
    'create table sessions (hash text primary key, token text not null, expires_at bigint not null)',
    `create table specs (
      project integer not null, id integer not null, file text not null, slug text not null,
      primary key (project, id))`,
    `create table runs (
      project integer not null, number integer not null, sha text not null, dirty integer not null,
      branch text not null, environment text not null, job text not null, ci_url text,
      started_at bigint not null, ended_at bigint not null, received_at bigint not null,
      shard_total integer not null, shards text not null, counts text not null, errors text not null,
      primary key (project, number))`,
    'create index runs_by_time on runs (project, started_at)',
    'create index runs_by_branch on runs (project, branch, started_at)',
    'create index runs_by_commit on runs (project, sha, branch, started_at)',
    `create table reports (
      project integer not null, digest text not null, run integer not null, primary key (project, digest))`,
    `create table results (
      project integer not null, run integer not null, states text not null, durations text not null,
      primary key (project, run))`,
    `create table causes (
      project integer not null, run integer not null, spec integer not null, cause text not null,
      primary key (project, run, spec))`,
    `create table drift (
      project integer not null, branch text not null, environment text not null, spec integer not null,
      status text not null, since bigint not null, run integer not null, cause text not null, closed_by integer,
      primary key (project, branch, environment, spec))`,
    'create index drift_by_status on drift (project, status)',
    `create table maps (
      project integer not null, branch text not null, started_at bigint not null, content text not null,
      primary key (project, branch))`,
  ],
};

export const migrations: Record<string, Migration> = Object.fromEntries(
  Object.entries(STATEMENTS).map(([name, statements]): [string, Migration] => [
    name,
    {
      async up(db) {
        for (const statement of statements) await sql.raw(statement).execute(db);
      },
    },
  ]),
);
