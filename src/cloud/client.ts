import type { IncomingMessage } from 'node:http';
import { HoverError, messageOf } from '../project/errors.ts';
import { oneLine } from '../wiki/names.ts';
import type { Connection } from './connection.ts';
import { lookupUntil } from './lookup.ts';
import { issuerIn } from './token.ts';
import { API } from './wire.ts';

const LONGEST_ANSWER = 16 * 2 ** 20;
const LONGEST_TEXT = 300;

export class CloudError extends HoverError {
  /** Whether the same request may succeed later. */
  readonly passing: boolean;
  readonly retryAfterMs?: number;

  constructor(message: string, passing = false, retryAfterMs?: number) {
    super(message);
    this.passing = passing;
    this.retryAfterMs = retryAfterMs;
  }
}

interface RequestOptions {
  timeoutMs: number;
  /** For a wait of `timeoutMs` that began before the request. */
  signal?: AbortSignal;
  query?: Record<string, string | undefined>;
  /** JSON to post. A buffer is JSON that has been gzipped. */
  body?: string | Buffer;
}

/** One request. Redirects are not followed, and each text in the answer is cut to one short line. */
export async function ask<Answer>(connection: Connection, path: string, options: RequestOptions): Promise<Answer> {
  const { url } = connection;
  const issuer = issuerIn(connection.token) ?? url;
  if (issuer !== url) throw new HoverError(`The token was issued by ${issuer}, so it is not sent to ${url}.`);
  const signal = options.signal ?? AbortSignal.timeout(options.timeoutMs);
  const { response, text } = await exchange(connection, path, options, signal).catch((error) => {
    const cause = signal.aborted
      ? `did not answer within ${options.timeoutMs / 1000} s`
      : `could not be reached (${oneLine(messageOf(error)) || error.code})`;
    throw new CloudError(`The team server at ${url} ${cause}.`, !/CERT|SSL|SIGNATURE|EPROTO/.test(error.code));
  });
  const { statusCode: status = 0, headers } = response;
  const answer = parsed(text);
  if (status < 300 && answer) return answer as Answer;
  if (status === 401) {
    const fix = connection.variable ? `Check ${connection.variable}.` : 'Run `hover cloud login` with a current one.';
    throw new CloudError(`The team server at ${url} does not accept the token: it is wrong or revoked. ${fix}`);
  }
  if (status >= 300 && status < 400) {
    const elsewhere = shortLine(headers.location ?? '');
    throw new CloudError(
      `${url} redirects to ${elsewhere}, where the token is not sent. Use the server's final address.`,
    );
  }
  const passing = status >= 500 || status === 429 || status === 408;
  const unexplained = `${url} answered ${status}${passing || status === 413 ? '.' : ', and does not seem to be a Hoverweave team server.'}`;
  const message = typeof answer?.error === 'string' ? answer.error : unexplained;
  throw new CloudError(message, passing, Number(headers['retry-after']) * 1000 || undefined);
}

async function exchange(
  { url, token }: Connection,
  path: string,
  { query, body }: RequestOptions,
  signal: AbortSignal,
) {
  const address = new URL(url + API + path);
  for (const [name, value] of Object.entries(query ?? {})) if (value) address.searchParams.set(name, value);
  const headers = {
    authorization: `Bearer ${token}`,
    ...(body && { 'content-type': 'application/json' }),
    ...(Buffer.isBuffer(body) && { 'content-encoding': 'gzip' }),
  };
  const lookup = address.hostname === 'localhost' ? undefined : lookupUntil(signal);
  // Loading fetch would take a hook longer than the request does.
  const { request } =
    address.protocol === 'https:' ? process.getBuiltinModule('node:https') : process.getBuiltinModule('node:http');
  const response = await new Promise<IncomingMessage>((resolve, reject) => {
    request(address, { method: body ? 'POST' : 'GET', headers, signal, lookup }, resolve)
      .on('error', reject)
      .end(body);
  });
  let text = '';
  for await (const chunk of response.setEncoding('utf8')) {
    text += chunk;
    if (text.length > LONGEST_ANSWER) throw new Error('its answer is too long');
  }
  return { response, text };
}

function shortLine(text: string): string {
  const line = oneLine(text);
  return (line.length > LONGEST_TEXT ? `${line.slice(0, LONGEST_TEXT)}…` : line).toWellFormed();
}

function parsed(text: string): Record<string, unknown> | undefined {
  try {
    const value = JSON.parse(text, (_, each) => (typeof each === 'string' ? shortLine(each) : each));
    return value?.constructor === Object ? value : undefined;
  } catch {
    return undefined;
  }
}
