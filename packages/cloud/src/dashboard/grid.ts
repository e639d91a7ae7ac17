import { html } from 'hono/html';
import type { Run, State } from 'hoverweave/cloud';
import { byWorst } from '../judge.ts';
import type { SpecHistory } from '../store/results.ts';
import type { Board } from './board.ts';
import { addressOf, empty, legend, type Markup, RUN_LABELS, resultAddress, STATES, type View } from './format.ts';
import { panel } from './layout.ts';

const COLUMNS = 36;
const ROWS = 40;
const ROWS_ON_WALL = 12;

/** Specs down and runs across. What fails now comes first, then what has failed most. */
export function gridPanel({ runs, history }: Board, view: View): Markup {
  const columns = runs.slice(0, COLUMNS);
  const specs = history
    .map((spec) => ({ spec, seen: columns.map(spec.stateIn).filter((state) => state !== undefined) }))
    .filter(({ seen }) => seen.length > 0)
    .map(({ spec, seen }) => ({
      spec,
      seen,
      latest: seen[0] as State,
      faults: seen.filter((state) => state !== 'passed').length,
    }))
    .sort((a, b) => byWorst(a.latest, b.latest) || b.faults - a.faults || (a.spec.slug < b.spec.slug ? -1 : 1));
  if (specs.length === 0) return panel('grid', 'Specs by run', '', empty('No spec has run here.'));

  const size = view.wall ? ROWS_ON_WALL : ROWS;
  const last = Math.ceil(specs.length / size);
  const page = Math.min(Math.max(view.page ?? 1, 1), last);
  const shown = specs.slice((page - 1) * size, page * size);
  const turn = (to: number, label: string) =>
    to >= 1 && to <= last && html`<a href="${addressOf({ ...view, page: to })}#grid">${label}</a>`;
  const filler = columns.length < COLUMNS && html`<td colspan="${COLUMNS - columns.length}"></td>`;
  return panel(
    'grid',
    'Specs by run',
    legend([...new Set(shown.flatMap(({ seen }) => seen))]),
    html`<div class="scroll"><table class="grid">
<thead><tr><th scope="col" class="muted">Newest run first</th>${columns.map(head)}${filler}</tr></thead>
<tbody>${shown.map(({ spec }) => html`<tr><th scope="row" title="${spec.file}">${spec.slug}</th>${columns.map((run) => cell(spec, run))}</tr>`)}</tbody>
</table></div>
${last > 1 && html`<nav class="line pages"><span class="muted grow">${(page - 1) * size + 1} to ${(page - 1) * size + shown.length} of ${specs.length} specs, worst first</span>${turn(page - 1, '← Previous')}${turn(page + 1, 'Next →')}</nav>`}`,
  );
}

function head({ number, status, branch, environment }: Run): Markup {
  return html`<th scope="col"><a href="/runs/${number}" title="Run ${number} on ${branch} in ${environment}: ${RUN_LABELS[status]}">${number}</a></th>`;
}

function cell({ slug, stateIn }: SpecHistory, { number }: Run): Markup {
  const state = stateIn({ number });
  if (!state) return html`<td class="absent" title="Not in this run"></td>`;
  if (state === 'passed') return html`<td class="passed" title="Passed"></td>`;
  const { sign, label } = STATES[state];
  return html`<td class="${state}"><a href="${resultAddress(number, slug)}" title="${label}" aria-label="${label} in run ${number}">${sign}</a></td>`;
}
