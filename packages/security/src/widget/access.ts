import { type Finding, OUTCOME_WORDS, type RowSummary } from '../protocol.ts';
import { box, button, type Child, element, label } from './dom.ts';
import { host, model, openFlow } from './model.ts';

const TITLES: Record<Finding, string> = {
  leak: 'Leak',
  review: 'Review',
  unclear: 'Unclear',
  protected: 'Protected',
  own: 'Own data',
  shared: 'Shared',
  public: 'Public',
};

const run = (ids?: string[]) => host.send({ type: 'security:run-matrix', payload: { ids } });

function card({ id, call, finding, reason, cells }: RowSummary): HTMLElement {
  const chips = cells.map(({ viewer, status, outcome }) =>
    element(
      'span',
      { className: `sec-cell is-${outcome}` },
      element('b', {}, viewer),
      `${status ?? '–'} ${OUTCOME_WORDS[outcome].toLowerCase()}`,
    ),
  );
  return button(
    `sec-row is-${finding}`,
    `flow ${id}`,
    () => openFlow(id),
    element(
      'span',
      { className: 'sec-row-head' },
      label('sec-path', call),
      label(`sec-tag is-${finding}`, TITLES[finding]),
    ),
    /leak|review|unclear/.test(finding) && label('sec-reason', reason),
    finding !== 'public' && element('span', { className: 'sec-cells' }, ...chips),
  );
}

export function accessView(): Child[] {
  const { isRunning = false, problem, matrix, setup = [] } = model.access;
  const start = button(
    'btn primary',
    'run',
    () => run(),
    isRunning ? 'Checking…' : matrix ? 'Check again' : 'Check access',
  );
  start.disabled = isRunning || model.count === 0;
  const alert = problem && element('p', { className: 'sec-alert', role: 'alert' }, problem);
  if (!matrix) {
    const about =
      'Sends the captured reads again as each saved account and signed out, and shows who gets what. Calls that change data are left alone.';
    return [box('sec-empty', element('b', {}, 'Who can see what?'), about, start), alert];
  }
  const leaks = matrix.rows.filter(({ finding }) => finding === 'leak').length;
  const verdict = `${leaks === 0 ? 'No leak' : leaks === 1 ? '1 leak' : `${leaks} leaks`} in ${matrix.rows.length} ${matrix.rows.length === 1 ? 'call' : 'calls'}`;
  const skipped = matrix.skipped.map(({ id, call }) => {
    const attempt = button('btn outlined', `try ${id}`, () => run([id]), 'Try as others');
    attempt.disabled = isRunning;
    return box('sec-skipped', label('sec-id', id), label('sec-path', call), attempt);
  });
  return [
    box('sec-summary', element('b', { className: leaks > 0 ? 'is-bad' : '', role: 'status' }, verdict), start),
    alert,
    ...matrix.notes.map((note) => box('sec-note', note)),
    ...matrix.rows.map(card),
    setup.length > 0 &&
      box('sec-note', `For a saved spec to make its own data, give it the setup calls ${setup.join(', ')}.`),
    skipped.length > 0 && element('h3', {}, 'Not tried, as they may change data'),
    ...skipped,
  ];
}
