import { once } from 'node:events';
import { type IncomingMessage, request as plainRequest } from 'node:http';
import { request as secureRequest } from 'node:https';
import type { LookupFunction } from 'node:net';
import { BodyCollector, bodyOf } from './body.ts';
import { bareToken, FORGERY_GUARD, isProofHeader, TOKEN_PARAMETER, tokenHeadersOf } from './credentials.ts';
import { type Answer, type Call, fieldsOf, type HeaderMap, headerMap, lastKey } from './flow.ts';
import { effectOf } from './kinds.ts';
import type { Scope } from './scope.ts';

const PATIENCE = 15_000;
const STREAM_PATIENCE = 1000;
/** Those of one connection, and those that would bring a 304 or a part in place of the data. */
const NOT_REPLAYED =
  /^(host|connection|keep-alive|proxy-.*|te|upgrade|expect|transfer-encoding|content-(length|encoding)|accept-encoding|if-(none-match|modified-since|range)|range)$/;

/** As in a browser, `localhost` and its subdomains are this machine, on whichever protocol the app listens. */
const loopback: LookupFunction = (_name, _options, found) =>
  found(null, [
    { address: '127.0.0.1', family: 4 },
    { address: '::1', family: 6 },
  ]);

export const isStream = (headers: HeaderMap = {}): boolean => /event-stream|ndjson/.test(headers['content-type'] ?? '');

/** Sends a call once, within the scope. A redirect is its answer and is not followed. */
export async function send(call: Call, scope: Scope, signal: AbortSignal): Promise<Answer> {
  const url = new URL(call.url);
  scope.check(url, effectOf(call) === 'write' || (effectOf(call) === 'session' && call.method !== 'GET'));
  if (call.body.isCut || call.body.digest) throw new Error('Its body is binary or over 1 MB, and was not kept.');
  const headers = Object.fromEntries(Object.entries(call.headers).filter(([name]) => !NOT_REPLAYED.test(name)));
  const timeout = AbortSignal.timeout(PATIENCE);
  const options = {
    method: call.method,
    headers: { ...headers, ...(call.body.text && { 'content-length': Buffer.byteLength(call.body.text) }) },
    agent: false,
    rejectUnauthorized: scope.checksCertificateOf(url),
    signal: AbortSignal.any([signal, timeout]),
    ...(/(^|\.)localhost$/.test(url.hostname) && { lookup: loopback, autoSelectFamily: true }),
  };
  const request = (url.protocol === 'https:' ? secureRequest : plainRequest)(url, options).on('error', () => {});
  try {
    const [response] = (await once(request.end(call.body.text), 'response')) as [IncomingMessage];
    return await read(response);
  } catch (error) {
    const { code, message } = error as NodeJS.ErrnoException;
    throw new Error(`It got no answer${timeout.aborted ? ` in ${PATIENCE / 1000} s` : `: ${message || code}`}.`);
  } finally {
    request.destroy();
  }
}

async function read(response: IncomingMessage): Promise<Answer> {
  const headers = headerMap(response.headers);
  const collector = new BodyCollector();
  const timer = isStream(headers) ? setTimeout(() => response.destroy(), STREAM_PATIENCE) : undefined;
  try {
    for await (const chunk of response) {
      collector.add(chunk);
      if (collector.isFull) break;
    }
  } catch (error) {
    if (!timer) throw error;
  } finally {
    clearTimeout(timer);
  }
  return { status: response.statusCode ?? 0, headers, body: await collector.read(headers, !response.complete) };
}

/** The same call with someone else's credentials in each place where it had the sender's. */
export function withProof(call: Call, proof: HeaderMap): Call {
  const url = new URL(call.url);
  const [tokenHeader = ''] = tokenHeadersOf(proof);
  for (const name of [...url.searchParams.keys()].filter((key) => TOKEN_PARAMETER.test(key))) {
    if (proof[tokenHeader]) url.searchParams.set(name, bareToken(proof[tokenHeader]));
    else url.searchParams.delete(name);
  }
  const guard = Object.entries(proof).find(([name]) => FORGERY_GUARD.test(name))?.[1] ?? '';
  let { text } = call.body;
  for (const { keys, value } of fieldsOf(call)) {
    const key = lastKey(keys);
    if (typeof value !== 'string' || value.length < 8 || !(FORGERY_GUARD.test(key) || TOKEN_PARAMETER.test(key)))
      continue;
    const theirs = FORGERY_GUARD.test(key) ? guard : bareToken(proof[tokenHeader] ?? '');
    text = text.replaceAll(value, () => theirs).replaceAll(encodeURIComponent(value), encodeURIComponent(theirs));
  }
  const headers = {
    ...Object.fromEntries(Object.entries(call.headers).filter(([name]) => !isProofHeader(name))),
    ...proof,
  };
  return { ...call, url: url.href, headers, body: text === call.body.text ? call.body : bodyOf(text) };
}

/** The kind of credential that a call needs and a proof lacks. A refusal would then say nothing about access. */
export function missingFrom(proof: HeaderMap, call: Call): string | undefined {
  const token = tokenHeadersOf(call.headers).find((name) => !proof[name]);
  if (token) return `${token} header`;
  const guards = [...Object.keys(call.headers), ...fieldsOf(call).map(({ keys }) => lastKey(keys))];
  const isGuard = (name: string) => FORGERY_GUARD.test(name);
  return call.method !== 'GET' && guards.some(isGuard) && !Object.keys(proof).some(isGuard) ? 'CSRF token' : undefined;
}
