import { execFile, spawn } from 'node:child_process';
import { once } from 'node:events';
import fs from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { promisify } from 'node:util';
import { findPostgres } from '../../../../scripts/postgres.mjs';

const NOBODY = 65_534;
const programs = findPostgres();

/** In CI a missing PostgreSQL is a failure. Elsewhere its tests are skipped. */
export const skipsPostgres = !programs && process.env.CI !== 'true';

/** A private server in a temporary folder, which listens on a socket there and on no port. */
export async function startPostgres() {
  if (!programs) throw new Error('PostgreSQL is not installed. `npm run setup` installs it where it can.');
  const folder = fs.mkdtempSync(join(tmpdir(), 'hover-pg-'));
  // It refuses to run as root.
  const user = process.getuid?.() === 0 ? { uid: NOBODY, gid: NOBODY } : undefined;
  if (user) fs.chownSync(folder, user.uid, user.gid);
  const options = { ...user, cwd: folder, env: { PATH: process.env.PATH, LC_ALL: 'C' } };
  const tool = (name: string, ...args: string[]) => promisify(execFile)(join(programs, name), args, options);

  await tool('initdb', '-D', 'data', '-U', 'postgres', '--auth=trust', '--encoding=UTF8', '--no-sync');
  const server = spawn(join(programs, 'postgres'), ['-D', 'data', '-k', folder, '-h', ''], options);
  const ended = once(server, 'close');
  await new Promise<void>((resolve, reject) => {
    let log = '';
    server.stderr.on('data', (text) => {
      log = `${log}${text}`.slice(-4000);
      if (log.includes('ready to accept connections')) resolve();
    });
    ended.then(() => reject(new Error(`PostgreSQL did not start:\n${log}`)), reject);
  });

  const psql = (database: string, sql: string) =>
    tool('psql', '-h', folder, '-U', 'postgres', '-d', database, '-c', sql);
  let count = 0;
  return {
    psql,
    /** Gives a new database's name and URL. */
    async createDatabase() {
      const name = `hover_${++count}`;
      await psql('postgres', `create database ${name}`);
      return { name, url: `postgres://postgres@localhost/${name}?host=${encodeURIComponent(folder)}` };
    },
    async stop() {
      server.kill('SIGQUIT');
      await ended;
      fs.rmSync(folder, { recursive: true, force: true });
    },
  };
}
