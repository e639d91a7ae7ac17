import { html } from 'hono/html';
import type { Run } from 'hoverweave/cloud';
import { WORST_FIRST } from '../judge.ts';
import type { Filter } from '../store/runs.ts';
import type { LineState } from './board.ts';

/** Whatever is put into an `html` template is escaped, unless it is such a template itself. */
export type Markup = ReturnType<typeof html>;

export interface View extends Filter {
  page?: number;
  wall?: boolean;
}

/** Each state has a sign too, for those who cannot tell the colours apart. */
export const STATES: Record<LineState, { sign: string; label: string }> = {
  passed: { sign: '✓', label: 'Passed' },
  bug: { sign: '✕', label: 'Bug' },
  drift: { sign: '↝', label: 'Drift' },
  flaky: { sign: '~', label: 'Flaky' },
  unclear: { sign: '?', label: 'Unclear' },
  blocked: { sign: '!', label: 'Blocked' },
  skipped: { sign: '–', label: 'Skipped' },
  unrun: { sign: '·', label: 'Not run' },
  pending: { sign: '◇', label: 'Pending guard' },
  open: { sign: '○', label: 'No spec' },
};

export const RUN_LABELS: Record<Run['status'], string> = {
  passed: 'Passed',
  failed: 'Failed',
  flaky: 'Flaky',
  pending: 'Waiting for shards',
  partial: 'Shards missing',
  empty: 'No tests ran',
};

export function addressOf({ branch, environment, page = 1, wall }: View): string {
  const pairs = Object.entries({ branch, environment, page: page > 1 && `${page}`, wall: wall && '1' });
  const query = new URLSearchParams(pairs.filter((pair): pair is [string, string] => Boolean(pair[1]))).toString();
  return query ? `/?${query}` : '/';
}

export const resultAddress = (run: number, slug: string) => `/runs/${run}#${encodeURIComponent(`spec-${slug}`)}`;

export const stateBadge = (state: LineState) =>
  html`<span class="badge ${state}">${STATES[state].sign} ${STATES[state].label}</span>`;

export const runBadge = ({ status }: Run) => html`<span class="badge ${status}">${RUN_LABELS[status]}</span>`;

export const commitOf = ({ commit, dirty }: Run) =>
  commit && html`<code title="${commit}">${commit.slice(0, 7)}${dirty && '+edits'}</code>`;

export const ciLink = (url?: string) => url && html`<a href="${url}" rel="noreferrer">CI job ↗</a>`;

export const empty = (text: Markup | string) => html`<p class="empty">${text}</p>`;

export function legend(states: LineState[]): Markup {
  const shown = (Object.keys(STATES) as LineState[]).filter((state) => states.includes(state));
  return html`<ul class="legend">${shown.map((state) => html`<li class="${state}"><i>${STATES[state].sign}</i>${STATES[state].label}</li>`)}</ul>`;
}

export function tally({ counts }: Run): string {
  return WORST_FIRST.flatMap((state) => (counts[state] ? `${counts[state]} ${state}` : [])).join(', ');
}

/** A bar of shares. Sizes are SVG attributes, because the content security policy allows no style attribute. */
export function bar(parts: [LineState, number][], total = parts.reduce((sum, [, count]) => sum + count, 0)): Markup {
  let x = 0;
  const rects = parts.map(([state, count]) => {
    const width = (100 * count) / Math.max(total, 1);
    x += width;
    return html`<rect class="${state}" x="${(x - width).toFixed(2)}%" width="${width.toFixed(2)}%" height="100%"/>`;
  });
  return html`<svg class="bar" aria-hidden="true">${rects}</svg>`;
}

export const runBar = ({ counts }: Run) =>
  bar(WORST_FIRST.toReversed().flatMap((state) => (counts[state] ? [[state, counts[state]]] : [])));

export function duration(ms: number): string {
  if (ms < 60_000) return ms < 1000 ? `${ms} ms` : `${(ms / 1000).toFixed(1)} s`;
  const seconds = Math.round(ms / 1000);
  return `${Math.floor(seconds / 60)} min ${seconds % 60} s`;
}

export function ago(time: string): Markup {
  const minutes = Math.floor((Date.now() - Date.parse(time)) / 60_000);
  const span =
    minutes < 60
      ? `${minutes} min`
      : minutes < 2880
        ? `${Math.floor(minutes / 60)} h`
        : `${Math.floor(minutes / 1440)} days`;
  return html`<time datetime="${time}" title="${time.slice(0, 16).replace('T', ' ')} UTC">${minutes < 1 ? 'just now' : `${span} ago`}</time>`;
}
