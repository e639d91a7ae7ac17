import { randomBytes, timingSafeEqual } from 'node:crypto';
import type { IncomingMessage } from 'node:http';
import { isLocal } from '../project/target.ts';

export function newToken(): string {
  return randomBytes(24).toString('base64url');
}

export function isToken(given: string | null | undefined, token: string): boolean {
  const [ours, theirs] = [Buffer.from(token), Buffer.from(given ?? '')];
  return ours.length === theirs.length && timingSafeEqual(ours, theirs);
}

/** HTTP/2, which Vite uses for HTTPS, has another name for the header. */
export function hostOf({ headers }: IncomingMessage): string {
  return String(headers.host ?? headers[':authority'] ?? '').toLowerCase();
}

/**
 * Whether a request comes from this machine and calls it by a name of its own. Another name is a rebound domain or a
 * tunnel. A proxy on this machine makes any peer look local, so one that says whom it forwards for is refused too.
 */
export function isFromThisMachine(request: IncomingMessage): boolean {
  const { headers, socket } = request;
  const isLoopback = (address: string) => /^((::ffff:)?127(\.\d+){3}|::1)$/.test(address.trim());
  const peers = [socket.remoteAddress ?? '', ...(headers['x-forwarded-for']?.toString().split(',') ?? [])];
  const host = hostOf(request);
  return peers.every(isLoopback) && !headers.forwarded && /^[\w.:[\]-]+$/.test(host) && isLocal(`http://${host}`);
}

/** Whether a browser asks on behalf of a page of this very origin, and not for another site's script tag. */
export function isFromOwnPage(request: IncomingMessage): boolean {
  const { origin, 'sec-fetch-site': site } = request.headers;
  if (site !== undefined && site !== 'same-origin' && site !== 'none') return false;
  return origin === undefined || URL.parse(origin)?.host === hostOf(request);
}
