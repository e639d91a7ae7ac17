import { clip, hiddenValue, hiderOf } from 'hoverweave/plugin-kit';
import type { FlowDetail, FlowSummary, MessageText } from '../protocol.ts';
import { isProofHeader, isSecretKey, secretsOf, TOKEN_PARAMETER } from './credentials.ts';
import { type Answer, type Call, decoded, type Flow, parseJson } from './flow.ts';
import { operationsOf } from './kinds.ts';
import type { Flows } from './store.ts';

export type Hide = (text: string) => string;

/** More than a body shows, so that a secret which straddles the cut is still whole when it is looked for. */
const MARGIN = 10_000;
/** A name and the start of its value: in GraphQL, a script or JSON within a string; in XML; in a form; in an upload. */
const NAMED_VALUES = [
  /((?<![\w-])([\w-]{1,60})\\{0,3}["']?\s{0,9}[:=]\s{0,9}\\{0,3}["'])[^"'\\\n]+/g,
  /(<([\w:-]{1,60})>)[^<]+/g,
  /((?<![^?&#])([\w%[\]-]{1,60})=)[^&\s"'#<]+/g,
  /(; name="([^"]{1,60})"\r\n\r\n)[^\r]+/g,
];
const SIGNED_PARAMETER = /([?&](?:code|auth|sid|pass|sig|signature|x-amz-(?:signature|credential))=)[^&\s"'#<]{6,}/gi;

/** Hides the latest credentials, those of some flows, and what is named or shaped like one. */
export function hiderFor(flows: Flows, ...own: Pick<Flow, 'request' | 'response'>[]): Hide {
  const known = new Set([...flows.secrets.keys(), ...own.flatMap(secretsOf)]);
  const hide = hiderOf([...new Set([...known].flatMap((value) => [value, encodeURIComponent(value.toWellFormed())]))]);
  return (text) =>
    NAMED_VALUES.reduce((rest, search) => rest.replace(search, hiddenIfSecret), hide(text)).replace(
      SIGNED_PARAMETER,
      `$1${hiddenValue}`,
    );
}

const hiddenIfSecret = (whole: string, start: string, name: string) =>
  isSecretKey(decoded(name)) ? start + hiddenValue : whole;

/** Every text in some data, changed by one call of `change`. */
export async function mapTexts<T>(data: T, change: (text: string) => Promise<string>): Promise<T> {
  const texts: string[] = [];
  const json = JSON.stringify(data, (_, value) => {
    if (typeof value === 'string') texts.push(value.replaceAll('\0', ''));
    return value;
  });
  const changed = (await change(texts.join('\0'))).split('\0').reverse();
  return JSON.parse(json, (_, value) => (typeof value === 'string' ? changed.pop() : value));
}

/** A call as people name it. The origin shows where it is not the app's own. */
export function labelOf(call: Call, home: string): string {
  const { origin } = new URL(home);
  const address = call.url.startsWith(`${origin}/`) ? call.url.slice(origin.length) : call.url;
  return [call.method, address, ...operationsOf(call).map(({ name }) => name)].join(' ');
}

export function summaryOf(
  { id, request, response, replay, error, startedAt, completedAt }: Flow,
  hide: Hide,
): FlowSummary {
  return {
    id,
    mutated: replay !== undefined,
    as: replay?.as,
    error: error && hide(error),
    request: {
      method: request.method,
      url: clip(hide(request.url), 500),
      operation: clip(
        operationsOf(request)
          .map(({ name }) => name)
          .join(' '),
        100,
      ),
      startedAt,
    },
    response: response && { statusCode: response.status, bodyLen: response.body.size, completedAt },
  };
}

function headerText(name: string, value: string, hide: Hide): string {
  if (name === 'cookie') return value.replace(/(^|;\s*)([^=;]*=)?[^;]*/g, `$1$2${hiddenValue}`);
  if (name === 'set-cookie') return value.replace(/^([^=;\n]*=)?[^;\n]*/gm, `$1${hiddenValue}`);
  if (name.endsWith('authorization')) return `${/^[a-z]+ /i.exec(value)?.[0] ?? ''}${hiddenValue}`;
  const isSecret = isProofHeader(name) || isSecretKey(name) || name === 'sec-websocket-protocol';
  return isSecret ? hiddenValue : clip(hide(value), 400);
}

function bodyText({ body, headers }: Call | Answer, hide: Hide, length: number, indent: number): string {
  if (body.digest) return `(${body.size} bytes of ${headers['content-type'] ?? 'binary data'})`;
  let { text } = body;
  try {
    const json = parseJson(text);
    // By key first, which also covers a secret that is a number or a list.
    const byKey = (key: string, value: unknown) =>
      (isSecretKey(key) || TOKEN_PARAMETER.test(key)) && value && value !== true ? hiddenValue : value;
    if (json) text = JSON.stringify(json, byKey, indent);
  } catch {
    // Nested too deeply to print again, so it shows as it came.
  }
  const shown = hide(text.slice(0, length + MARGIN)).replace(/<(?:input|meta)\b[^<>]*>/gi, (tag) =>
    /password|csrf|xsrf|token/i.test(tag)
      ? tag.replace(/\b(value|content)=("[^"]*"|'[^']*'|[^\s>]+)/gi, `$1="${hiddenValue}"`)
      : tag,
  );
  const isWhole = shown.length <= length && text.length <= length + MARGIN && !body.isCut;
  return isWhole ? shown : `${clip(shown, length)}\n(cut short: ${body.size} bytes in all)`;
}

export function detailOf({ id, request, response }: Flow, hide: Hide, length: number, indent = 0): FlowDetail {
  const textOf = (message: Call | Answer): MessageText => ({
    headers: Object.entries(message.headers).map(([name, value]) => [name, headerText(name, value, hide)]),
    body: bodyText(message, hide, length, indent),
  });
  return { id, request: textOf(request), response: response && textOf(response) };
}
