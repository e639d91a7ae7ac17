import type { FlowSummary, MessageText } from '../protocol.ts';
import { box, button, type Child, element, label } from './dom.ts';
import { model, openFlow } from './model.ts';

function pathOf({ url, operation }: FlowSummary['request']): string {
  return `${url.startsWith(`${location.origin}/`) ? url.slice(location.origin.length) : url} ${operation}`.trim();
}

const statusOf = ({ response, error }: FlowSummary) => `${response?.statusCode ?? (error ? 'failed' : '…')}`;

function statusLabel(flow: FlowSummary): HTMLElement {
  const status = flow.response?.statusCode ?? (flow.error ? 500 : 0);
  return label(
    `sec-status ${status >= 400 ? 'is-bad' : status >= 200 && status < 300 ? 'is-good' : ''}`,
    statusOf(flow),
  );
}

const isLeak = (id: string) => model.access.matrix?.rows.some((row) => row.id === id && row.finding === 'leak');

export function callList(): Child[] {
  const words = model.filter.toLowerCase().split(/\s+/).filter(Boolean);
  const matching = model.flows.filter((flow) => {
    const text = `${flow.request.method} ${pathOf(flow.request)} ${statusOf(flow)}`.toLowerCase();
    return words.every((word) => text.includes(word));
  });
  if (model.flows.length === 0)
    return [
      box(
        'sec-empty',
        element('b', {}, 'No calls yet'),
        "Use the app in Hoverweave's browser, or send a prompt. Calls from any other browser do not pass the proxy.",
      ),
    ];
  if (matching.length === 0) return [box('sec-empty', 'No call matches the filter.')];
  const rows = matching
    .toReversed()
    .map((flow) =>
      button(
        'sec-flow',
        `flow ${flow.id}`,
        () => openFlow(flow.id),
        label('sec-id', flow.id),
        label('sec-method', flow.request.method),
        element('span', { className: 'sec-path', title: flow.request.url }, pathOf(flow.request)),
        flow.mutated && label('sec-tag', flow.as ?? 'replay'),
        isLeak(flow.id) && label('sec-tag is-leak', 'Leak'),
        statusLabel(flow),
      ),
    );
  const hidden = model.count - model.flows.length;
  return [box('sec-flows', ...rows), hidden > 0 && box('sec-note', `${hidden} earlier calls are not listed.`)];
}

function message(title: string, text: MessageText | undefined): Child[] {
  if (!text) return [];
  const headers = text.headers.flatMap(([name, value]) => [element('dt', {}, name), element('dd', {}, value)]);
  return [
    element('h3', {}, title),
    element('details', {}, element('summary', {}, `${text.headers.length} headers`), element('dl', {}, ...headers)),
    text.body !== '' && element('pre', { tabIndex: 0 }, text.body),
  ];
}

let drawn: { detail: unknown; parts: Child[] } | undefined;

export function callDetail(id: string): Child[] {
  const flow = model.flows.find((each) => each.id === id);
  const row = model.access.matrix?.rows.find((each) => each.id === id);
  const { detail } = model;
  // The same nodes while it is the same detail, so that new calls do not fold its headers.
  if (!drawn || drawn.detail !== detail)
    drawn = { detail, parts: [...message('Request', detail?.request), ...message('Response', detail?.response)] };
  const took =
    flow?.response?.completedAt &&
    `${flow.response.completedAt - flow.request.startedAt} ms · ${flow.response.bodyLen} bytes`;
  return [
    box(
      'sec-detail',
      button('sec-back', 'back', () => openFlow(undefined), model.tab === 'calls' ? '‹ All calls' : '‹ Access'),
      element('p', { className: 'sec-call' }, flow ? `${flow.request.method} ${pathOf(flow.request)}` : row?.call),
      flow &&
        box(
          'sec-facts',
          statusLabel(flow),
          flow.error ?? (took || undefined),
          flow.mutated && ` · replayed${flow.as ? ` as ${flow.as}` : ''}`,
        ),
      row?.finding === 'leak' && box('sec-alert', row.reason),
      ...drawn.parts,
    ),
  ];
}
