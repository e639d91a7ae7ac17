import { createHash, randomBytes } from 'node:crypto';
import { HoverError, type Me, type Scope, withIssuer } from 'hoverweave/cloud';
import { oneLine } from 'hoverweave/map';
import type { Database } from './database.ts';
import type { Project } from './projects.ts';

export const SESSION_SECONDS = 90 * 86_400;

export interface Access {
  project: Project;
  token: Me['token'];
}

/** Secrets are 256 random bits, so a slow or salted hash would add nothing. */
const newSecret = () => randomBytes(32).toString('hex');
export const sha256 = (text: string) => createHash('sha256').update(text).digest('hex');

interface Wanted {
  scope: Scope;
  label: string;
  /** The only address to which clients will send it. */
  url?: string;
}

export async function issueToken(db: Database, project: Project, { scope, label, url }: Wanted) {
  const id = randomBytes(6).toString('hex');
  const plain = `hwc_${id}_${newSecret()}`;
  const token = url ? withIssuer(plain, url) : plain;
  const name = oneLine(label).slice(0, 100).toWellFormed();
  await db
    .insertInto('tokens')
    .values({ id, project: project.id, hash: sha256(token), scope, name, created_at: Date.now() })
    .execute();
  return { token, id, scope, name };
}

export async function allTokens(db: Database, only?: Project) {
  const rows = await db
    .selectFrom('tokens')
    .innerJoin('projects', 'projects.id', 'tokens.project')
    .select(['tokens.id', 'projects.name as project', 'scope', 'tokens.name', 'created_at', 'revoked_at'])
    .$if(only !== undefined, (query) => query.where('tokens.project', '=', only?.id ?? 0))
    .orderBy('created_at')
    .execute();
  return rows.map(({ created_at, revoked_at, ...token }) => ({
    ...token,
    createdAt: new Date(created_at).toISOString(),
    revokedAt: revoked_at ? new Date(revoked_at).toISOString() : undefined,
  }));
}

export async function revoke(db: Database, idOrToken: string): Promise<string> {
  const revoked = await db
    .updateTable('tokens')
    .set((eb) => ({ revoked_at: eb.fn.coalesce('revoked_at', eb.val(Date.now())) }))
    .where((eb) => eb.or([eb('id', '=', idOrToken.trim()), eb('hash', '=', sha256(idOrToken.trim()))]))
    .returning('id')
    .executeTakeFirst();
  if (!revoked) throw new HoverError('There is no such token. `token list` shows their ids.');
  return revoked.id;
}

function liveTokens(db: Database) {
  return db
    .selectFrom('tokens')
    .innerJoin('projects', 'projects.id', 'tokens.project')
    .select(['tokens.id', 'tokens.name', 'scope', 'project', 'projects.name as projectName'])
    .where('revoked_at', 'is', null);
}

async function accessFrom(query: ReturnType<typeof liveTokens>): Promise<Access | undefined> {
  const row = await query.executeTakeFirst();
  return (
    row && {
      project: { id: row.project, name: row.projectName },
      token: { id: row.id, name: row.name, scope: row.scope },
    }
  );
}

export function accessByToken(db: Database, token: string): Promise<Access | undefined> {
  return accessFrom(liveTokens(db).where('hash', '=', sha256(token)));
}

export function accessBySession(db: Database, session: string): Promise<Access | undefined> {
  const token = db
    .selectFrom('sessions')
    .select('token')
    .where('sessions.hash', '=', sha256(session))
    .where('expires_at', '>', Date.now());
  return accessFrom(liveTokens(db).where('tokens.id', 'in', token));
}

/** A browser keeps this instead of the token. It opens the dashboard and not the API. */
export async function startSession(db: Database, { token }: Access): Promise<string> {
  const session = newSecret();
  await db.deleteFrom('sessions').where('expires_at', '<', Date.now()).execute();
  await db
    .insertInto('sessions')
    .values({ hash: sha256(session), token: token.id, expires_at: Date.now() + SESSION_SECONDS * 1000 })
    .execute();
  return session;
}

export async function endSession(db: Database, session: string): Promise<void> {
  await db.deleteFrom('sessions').where('hash', '=', sha256(session)).execute();
}
