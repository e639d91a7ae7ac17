import { credentialCookie, credentialHeader, credentialKey } from 'hoverweave/plugin-kit';
import {
  type Call,
  decoded,
  type Flow,
  fieldsOf,
  type HeaderMap,
  type Leaf,
  lastKey,
  leavesOf,
  parseJson,
} from './flow.ts';

export const FORGERY_GUARD = /csrf|xsrf|^_token$|authenticity_token|verificationtoken/i;
/** Narrower than other names of secrets, so that a `pageToken` stays in a replay. */
export const TOKEN_PARAMETER = /^((access|auth|id|session)[_-]?)?token$|^(auth|jwt|sid|api[_-]?key|session[_-]?id)$/i;

const MORE_SECRET_KEYS =
  /pass(word(\d|_?(digest|again|repeat))|phrase|code)$|(user|old|new)_?pass$|(secret|private|access)[_-]?key$|^(pw|t?otp)$/i;
/** Names that a token may have, as in `{ access, refresh }`, but that ordinary values have too. */
const LOOSE_SECRET_KEY = /^(access|refresh|auth|bearer|session|credentials?)$/i;
const SECRET_WORD = /token|secret|key|jwt|access|refresh|auth|bearer|session|credential|sid/i;
/** So that a long list of tokens does not push the session's own out of memory. */
const MOST_GIVEN = 20;

export function isSecretKey(key: string): boolean {
  const name = key.replace(/\]$/, '');
  return credentialKey.test(name) || MORE_SECRET_KEYS.test(name) || FORGERY_GUARD.test(name);
}

const isTokenField = ({ keys, value }: Leaf): boolean =>
  (isSecretKey(lastKey(keys)) || LOOSE_SECRET_KEY.test(lastKey(keys))) && /^(?=.*\d)\S{16,}$/.test(`${value}`);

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
  const typed = fieldsOf(request).filter((field) => isSecretKey(lastKey(field.keys)) || isTokenField(field));
  const answer = response?.body.text ?? '';
  const given = SECRET_WORD.test(answer) ? leavesOf(parseJson(answer)).filter(isTokenField).slice(0, MOST_GIVEN) : [];
  return [
    ...cookies,
    ...cookies.map(decoded),
    ...headers,
    ...tokensSent(request),
    ...[...typed, ...given].map(({ value }) => `${value}`),
  ];
}
