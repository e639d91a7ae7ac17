import { type FlowDetail, type FlowSummary, MODE, MOST_SHOWN, NAME, SAVE } from '../protocol.ts';
import { accessView } from './access.ts';
import { callDetail, callList } from './calls.ts';
import { box, button, type Child, element, label } from './dom.ts';
import { change, focus, host, type Model, model, reset } from './model.ts';
import { STYLES } from './styles.ts';

const OVERLAY = `${NAME}:network`;

const icon = (path: string) =>
  `<svg viewBox="0 0 16 16" fill="none" stroke="currentColor" stroke-width="1.5" stroke-linecap="round" stroke-linejoin="round"><path d="${path}"/></svg>`;
const ARROWS = icon('M5 13V3M2.5 5.5 5 3l2.5 2.5M11 3v10M8.5 10.5 11 13l2.5-2.5');
const SHIELD = icon('M8 1.8 13 3.6v4.1c0 3-2 5.3-5 6.5-3-1.2-5-3.5-5-6.5V3.6zM5.9 8l1.5 1.5 2.7-3');
const BIN = icon('M2.5 4.5h11M6 4.5v-2h4v2M4 4.5l.6 9h6.8l.6-9');

function tab(name: Model['tab'], ...children: Child[]): HTMLElement {
  const made = button('sec-tab', name, () => change({ tab: name }), ...children);
  made.ariaPressed = `${model.tab === name}`;
  return made;
}

function render(container: HTMLElement): void {
  const content = () => (model.openId ? callDetail(model.openId) : model.tab === 'calls' ? callList() : accessView());
  let body = box('sec-body', ...content());
  const filter = element('input', { className: 'sec-filter', key: 'filter', type: 'search', value: model.filter });
  Object.assign(filter, {
    placeholder: 'Filter by method, path or status',
    ariaLabel: 'Filter calls',
    spellcheck: false,
  });
  // Only the list is drawn anew, so that typing is not disturbed.
  filter.addEventListener('input', () => {
    model.filter = filter.value;
    const next = box('sec-body', ...content());
    body.replaceWith(next);
    body = next;
  });
  const leaks = model.access.matrix?.rows.filter(({ finding }) => finding === 'leak').length ?? 0;
  const tabs = box(
    'sec-tabs',
    tab('calls', 'Calls'),
    tab('access', 'Access', leaks > 0 && label('sec-tag is-leak', `${leaks}`)),
  );
  container.append(box('sec', !model.openId && box('sec-head', tabs, model.tab === 'calls' && filter), body));

  const focused = [...container.querySelectorAll<HTMLElement>('[data-key]')].find(
    ({ dataset }) => dataset.key === focus.key,
  );
  focused?.focus({ preventScroll: true });
  if (focused === filter && focus.caret) filter.setSelectionRange(...focus.caret);
  Object.assign(focus, { container, key: undefined });
}

function onFlow(flow: FlowSummary, isNew: boolean): void {
  const isListed = model.flows.some(({ id }) => id === flow.id);
  if (isListed) change({ flows: model.flows.map((each) => (each.id === flow.id ? flow : each)) });
  else if (isNew) change({ flows: [...model.flows, flow].slice(-MOST_SHOWN), count: model.count + 1 });
  if (model.openId === flow.id) host.send({ type: 'security:detail', payload: { id: flow.id } });
}

host.registerPlugin({
  apiVersion: 1,
  name: NAME,
  modeId: MODE,
  css: STYLES,
  toolbarButtons: [
    {
      id: 'network',
      tooltip: 'Network',
      icon: ARROWS,
      onClick: () => host.openOverlay(OVERLAY),
      badge: () => model.count || null,
    },
  ],
  overlays: [
    {
      id: OVERLAY,
      title: 'Network',
      actions: [{ icon: BIN, tooltip: 'Clear calls', onClick: () => host.send({ type: 'security:clear' }) }],
      render,
    },
  ],
  saveEntries: [
    {
      type: SAVE,
      label: 'Security spec',
      sub: 'Red until each hole is fixed',
      icon: SHIELD,
      title: 'Save a security spec',
      fields: [
        { id: 'name', label: 'Name', placeholder: 'Orders are private', required: true },
        { id: 'description', label: 'Description' },
        { id: 'setup', label: 'Setup calls', placeholder: 'Calls that make the data, such as 4, 7' },
      ],
      successMsgTemplate:
        'Saved {path}. It asserts the secure behaviour, so it is red until each hole is fixed. Access names any call that was left out.',
    },
  ],
  onMessage: {
    'security:flows': (all: Pick<Model, 'flows' | 'count'>) => change(all),
    'security:flow:added': (flow: FlowSummary) => onFlow(flow, true),
    'security:flow:updated': (flow: FlowSummary) => onFlow(flow, false),
    'security:flow:detail': (detail: FlowDetail) => detail.id === model.openId && change({ detail }),
    'security:flows:cleared': () => change({ flows: [], count: 0, openId: undefined, access: {} }),
    'security:matrix': (access: Model['access']) => change({ access }),
  },
  onActivate: () => host.send({ type: 'security:sync' }),
  onDeactivate: reset,
});
