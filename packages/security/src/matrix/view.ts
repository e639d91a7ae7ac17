import { asksForPassword, isRefusal, textsOfPage } from 'hoverweave/plugin-kit';
import { type Answer, decoded, lastKey, leavesOf, parseJson } from '../flows/flow.ts';
import { ENVELOPE_FIELD } from './words.ts';

const MOST_TEXTS = 2000;

/** One value in an answer. */
export interface Fact {
  /** As a spec writes it: `lines.*.name`, `$` for a whole body, and empty for a text of a page. */
  path: string;
  key: string;
  value: string;
}

/** What someone got from a call, reduced to what can be compared. */
export interface View {
  status?: number;
  /** `failed` says nothing about access: no answer, a crash, a rate limit, or a credential that we lack. */
  state: 'given' | 'refused' | 'moved' | 'failed';
  problem?: string;
  isPage: boolean;
  facts: Fact[];
  /** The paths that a page links to. */
  links: Set<string>;
}

export const failedView = (problem: string): View => ({
  state: 'failed',
  problem,
  isPage: false,
  facts: [],
  links: new Set(),
});

export const factKey = ({ path, value }: Fact): string => `${path}\0${value}`;

export function viewOf({ status, headers, body }: Answer): View {
  const json = parseJson(body.text);
  const isPage = !json && /html|xml/.test(headers['content-type'] ?? '');
  const whole = body.digest ?? body.text.trim();
  let facts: Fact[] = whole ? [{ path: '$', key: '', value: whole.slice(0, 4000) }] : [];
  if (isPage)
    facts = [...new Set(textsOfPage(body.text))].slice(0, MOST_TEXTS).map((value) => ({ path: '', key: '', value }));
  if (json)
    facts = leavesOf(json)
      .filter(({ keys, value }) => value && value !== true && !ENVELOPE_FIELD.test(lastKey(keys)))
      .map(({ keys, value }) => ({
        path: keys.map((key) => (typeof key === 'number' ? '*' : key)).join('.'),
        key: lastKey(keys),
        value: `${value}`.slice(0, 500),
      }));
  const links = isPage ? [...body.text.matchAll(/\b(?:href|action|src)=["']?([^"'\s>#]+)/g)] : [];
  // A page with a password field is a sign-in, or else a settings form, which has more to it than a sign-in has.
  const isRefused =
    isRefusal({ status, location: headers.location, body: json ?? body.text }) ||
    (asksForPassword(body.text) && facts.length < 4);
  const isFailed = status >= 500 || status === 429;
  return {
    status,
    state: isFailed ? 'failed' : isRefused ? 'refused' : status >= 300 ? 'moved' : 'given',
    ...(isFailed && { problem: `the app answered ${status}` }),
    isPage,
    facts,
    links: new Set(
      links.map(([, link = '']) => decoded(link.replace(/^https?:\/\/[^/]+/, '').replaceAll('&amp;', '&'))),
    ),
  };
}
