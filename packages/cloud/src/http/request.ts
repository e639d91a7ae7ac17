import { promisify } from 'node:util';
import { gunzip } from 'node:zlib';
import type { Context } from 'hono';
import { HTTPException } from 'hono/http-exception';
import type { ContentfulStatusCode } from 'hono/utils/http-status';
import { LIMITS } from 'hoverweave/cloud';
import type { Database } from '../store/database.ts';
import type { Filter } from '../store/runs.ts';
import { type Access, accessByToken } from '../store/tokens.ts';

export interface Signed {
  Variables: Access;
}

export function refuse(status: ContentfulStatusCode, message: string): never {
  throw new HTTPException(status, { message });
}

export async function accessByHeader(db: Database, c: Context): Promise<Access | undefined> {
  const token = /^Bearer +(\S+)$/i.exec(c.req.header('authorization') ?? '')?.[1];
  return token ? accessByToken(db, token) : undefined;
}

export function mustRead({ token }: Access): void {
  if (token.scope === 'push')
    refuse(403, 'This token can only push. Reading needs one that was made without --push-only.');
}

/** A name from a query, a form or a JSON body. Empty means none. */
export function nameIn(values: Record<string, unknown>, key: string): string | undefined {
  const value = values[key] ?? '';
  if (
    typeof value !== 'string' ||
    value.length > 2 * LIMITS.nameCharacters ||
    /\p{Cc}/u.test(value) ||
    !value.isWellFormed()
  )
    refuse(400, `"${key}" must be one short line of text.`);
  return value || undefined;
}

export function filterIn(values: Record<string, unknown>): Filter {
  return { branch: nameIn(values, 'branch'), environment: nameIn(values, 'environment') };
}

export function numberIn(c: Context, key: string, usual: number, most = 1e9): number {
  const typed = c.req.param(key) ?? c.req.query(key);
  if (!typed) return usual;
  if (!/^\d+$/.test(typed) || Number(typed) > most) refuse(400, `"${key}" must be a whole number up to ${most}.`);
  return Number(typed);
}

/** A body's text. The limit holds before and after unzipping. */
export async function readBody(c: Context, mostBytes: number): Promise<string> {
  const limit = mostBytes < 2 ** 20 ? `${mostBytes / 1024} kB` : `${mostBytes / 2 ** 20} MB`;
  const tooLarge = () => refuse(413, `The request is larger than the limit of ${limit}. Nothing was stored.`);
  if (Number(c.req.header('content-length')) > mostBytes) tooLarge();
  const encoding = c.req.header('content-encoding')?.toLowerCase() ?? 'identity';
  if (encoding !== 'gzip' && encoding !== 'identity') refuse(415, 'The body must be plain or gzipped.');

  const chunks: Uint8Array[] = [];
  let size = 0;
  for await (const chunk of (c.req.raw.body ?? []) as AsyncIterable<Uint8Array>) {
    size += chunk.length;
    if (size > mostBytes) tooLarge();
    chunks.push(chunk);
  }
  try {
    const bytes = Buffer.concat(chunks);
    const plain = encoding === 'gzip' ? await promisify(gunzip)(bytes, { maxOutputLength: mostBytes }) : bytes;
    return new TextDecoder('utf-8', { fatal: true }).decode(plain);
  } catch (error) {
    if (error instanceof RangeError) tooLarge();
    refuse(400, error instanceof TypeError ? 'The body is not UTF-8 text.' : 'The body is not valid gzip.');
  }
}

export async function readJsonObject(c: Context, mostBytes: number): Promise<Record<string, unknown>> {
  const text = await readBody(c, mostBytes);
  try {
    const value = JSON.parse(text);
    if (typeof value === 'object' && value !== null && !Array.isArray(value)) return value;
  } catch {}
  refuse(400, 'The body is not a JSON object: it may be cut off, or hold other text. Nothing was stored.');
}
