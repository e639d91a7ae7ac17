import { checkedUrl } from '../project/environments.ts';
import { HoverError } from '../project/errors.ts';

/** A server's address in the one spelling that is compared and stored. */
export function serverUrl(value: unknown, where: string): string {
  const url = new URL(checkedUrl(value, where));
  if (url.username || url.password) throw new HoverError(`${where} must not hold a user name or password.`);
  return url.origin + url.pathname.replace(/(\/api\/v1)?\/*$/, '');
}

export function checkedToken(value: unknown, where: string): string {
  const token = typeof value === 'string' ? value.trim() : '';
  if (/^[!-~]{1,500}$/.test(token)) return token;
  throw new HoverError(`${where} ${token ? 'has spaces or other characters that no token has' : 'is missing'}.`);
}

/** A token that names its server. The server hashes all of it, so one with another name is no token. */
export function withIssuer(token: string, url: string): string {
  return `${token}.${Buffer.from(url).toString('base64url')}`;
}

export function issuerIn(token: string): string | undefined {
  const encoded = /^hwc_\w+\.([\w-]+)$/.exec(token)?.[1];
  return encoded && serverUrl(Buffer.from(encoded, 'base64url').toString(), 'The token is damaged: its address');
}
