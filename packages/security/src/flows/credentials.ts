import { credentialCookie, credentialHeader, credentialKey } from 'hoverweave/plugin-kit';
import { type Call, decoded, type Flow, fieldsOf, type HeaderMap, lastKey, leavesOf, parseJson } from './flow.ts';

export const FORGERY_GUARD = /csrf|xsrf|^_token$|authenticity_token|verificationtoken/i;
/** Narrower than other names of secrets, so that a `pageToken` stays in a replay. */
export const TOKEN_PARAMETER = /^((access|auth|id|session)[_-]?)?token$|^(auth|jwt|sid|api[_-]?key|session[_-]?id)$/i;

export const isSecretKey = (key: string): boolean =>
  credentialKey.test(key.replace(/\]$/, '')) || FORGERY_GUARD.test(key);

export const isProofHeader = (name: string): boolean => name === 'cookie' || credentialHeader.test(name);

export const bareToken = (header: string): string => header.replace(/^\w+ +/, '');

/** The headers with which a call proves who sends it. */
export const proofOf = (headers: HeaderMap): HeaderMap =>
  Object.fromEntries(Object.entries(headers).filter(([name]) => isProofHeader(name)));

/** The headers that carry a token which stands for the account. */
export const tokenHeadersOf = (headers: HeaderMap): string[] =>
  Object.keys(headers).filter((name) => credentialHeader.test(name) && !FORGERY_GUARD.test(name));

export interface Cookie {
  name: string;
  value: string;
  isHttpOnly?: boolean;
}

function cookieOf(pair: string): Cookie {
  const at = pair.indexOf('=');
  return { name: pair.slice(0, Math.max(at, 0)).trim(), value: pair.slice(at + 1).trim() };
}

export const cookiesSent = ({ cookie = '' }: HeaderMap): Cookie[] =>
  cookie
    .split(';')
    .map(cookieOf)
    .filter(({ value }) => value);

export const cookiesSet = (headers: HeaderMap = {}): Cookie[] =>
  (headers['set-cookie'] ?? '')
    .split('\n')
    .map((line) => ({ ...cookieOf(line.split(';')[0] ?? ''), isHttpOnly: /;\s*httponly/i.test(line) }))
    .filter(({ value }) => value);

export const isSessionCookie = ({ name, isHttpOnly }: Cookie): boolean =>
  !FORGERY_GUARD.test(name) && (isHttpOnly === true || credentialCookie.test(name));

export function tokensSent({ url, headers }: Call): string[] {
  const inQuery = [...new URL(url).searchParams].filter(([name]) => TOKEN_PARAMETER.test(name));
  return [
    ...tokenHeadersOf(headers).map((name) => bareToken(headers[name] ?? '')),
    ...inQuery.map(([, value]) => value),
  ];
}

export function tokensIssued({ response }: Flow): string[] {
  return leavesOf(parseJson(response?.body.text ?? ''))
    .filter(({ keys, value }) => typeof value === 'string' && isSecretKey(lastKey(keys)))
    .map(({ value }) => String(value));
}

/** What a flow has that must not show anywhere else either, as when a page prints its token. */
export function secretsOf({ request, response }: Pick<Flow, 'request' | 'response'>): string[] {
  const cookies = [...cookiesSent(request.headers), ...cookiesSet(response?.headers)]
    // A short cookie that is not named as a credential is a preference, whose value is an ordinary word elsewhere.
    .filter((cookie) => isSessionCookie(cookie) || FORGERY_GUARD.test(cookie.name) || cookie.value.length >= 16)
    .map(({ value }) => value)
    .filter((value) => !/@|%40/.test(value));
  const headers = Object.entries({ ...request.headers, ...response?.headers })
    .filter(([name]) => credentialHeader.test(name))
    .map(([, value]) => bareToken(value));
  const typed = fieldsOf(request).filter(({ keys }) => isSecretKey(lastKey(keys)));
  return [
    ...cookies,
    ...cookies.map(decoded),
    ...headers,
    ...tokensSent(request),
    ...typed.map(({ value }) => `${value}`),
  ];
}
