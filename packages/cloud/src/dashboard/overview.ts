import { html } from 'hono/html';
import type { FlakySpec, Run } from 'hoverweave/cloud';
import { counted } from 'hoverweave/map';
import type { Board, LineState } from './board.ts';
import {
  addressOf,
  ago,
  bar,
  commitOf,
  duration,
  empty,
  type Markup,
  RUN_LABELS,
  runBadge,
  runBar,
  STATES,
  tally,
  type View,
} from './format.ts';
import { gridPanel } from './grid.ts';
import { header, page, panel } from './layout.ts';
import { mapPanel } from './map-picture.ts';
import { queuePanel } from './queue.ts';

const MOST_FLAKY = 8;
const MOST_RUNS = 10;
const MOST_CHOICES = 100;

export function overviewPage(project: string, view: View, board: Board, origin: string): Markup {
  const isNew = board.branches.length === 0;
  const main = isNew
    ? welcome(origin)
    : html`<h1 class="hidden">${project}</h1>${tiles(board)}${mapPanel(board)}${queuePanel(board.queue, view)}
${flakyPanel(board.flaky, board.runs.length)}${gridPanel(board, view)}${!view.wall && runsPanel(board.runs)}`;
  const top = header(project, isNew ? undefined : controls(view, board));
  return page(project, html`${top}<main class="${isNew ? 'welcome' : 'board'}">${main}</main>`, view);
}

const welcome = (origin: string) => html`<section class="panel">
  <h1>No runs yet</h1>
  <p class="muted">Send a first report, and this page shows your business map, the drift queue, the flakiest specs and every run.</p>
  <ol class="steps">
    <li><b>Connect your checkout</b><code class="command">npx --no -- hover cloud login ${origin}</code></li>
    <li><b>Run the specs</b><code class="command">npx --no -- hover verify --report report.json</code></li>
    <li><b>Push the report</b><code class="command">npx --no -- hover cloud push report.json</code></li>
  </ol>
  <p class="muted">The workflow from <code>hover init --workflow</code> pushes by itself, once the variable <code>HOVER_CLOUD_URL</code> and the secret <code>HOVER_INGEST_TOKEN</code> are set.</p>
</section>`;

function controls(view: View, { branches, environments }: Board): Markup {
  const choice = (name: 'branch' | 'environment', all: string, values: string[]) => {
    const offered = new Set([...values.slice(0, MOST_CHOICES), ...(view[name] ? [view[name]] : [])]);
    return html`<select name="${name}" aria-label="${name}"><option value="">${all}</option>${[...offered].map(
      (value) => html`<option value="${value}" ${value === view[name] && 'selected'}>${value}</option>`,
    )}</select>`;
  };
  return html`<form class="filters" action="/">
  ${choice('branch', 'All branches', branches)}${choice('environment', 'All environments', environments)}
  ${view.wall && html`<input type="hidden" name="wall" value="1">`}<button>Show</button>
</form>
<a class="quiet" href="${addressOf({ ...view, wall: !view.wall })}">${view.wall ? 'Leave wall view' : 'Wall view'}</a>`;
}

function tile(label: string, tone: string, figure: Markup | string, detail: Markup | string, picture?: Markup): Markup {
  return html`<section class="tile ${tone}"><h2>${label}</h2><p class="figure">${figure}</p><p class="muted">${detail}</p>${picture}</section>`;
}

function tiles({ branch, branchRuns, lines = [], queue, flaky, runs }: Board): Markup {
  const [latest] = branchRuns;
  const count = (state: LineState) => lines.filter((line) => line.state === state).length;
  const shares = (Object.keys(STATES) as LineState[]).map((state): [LineState, number] => [state, count(state)]);
  const [oldest] = queue.requests.map(({ since }) => since).sort();
  const streak = branchRuns.map(
    ({ number, status }) =>
      html`<a class="${status}" href="/runs/${number}" title="Run ${number}: ${RUN_LABELS[status]}"></a>`,
  );
  return html`<div class="tiles">
${
  latest
    ? tile(
        `Latest on ${branch}`,
        latest.status,
        html`<a href="/runs/${latest.number}">${RUN_LABELS[latest.status]}</a>`,
        html`Run ${latest.number} · ${ago(latest.startedAt)}`,
        html`<div class="streak">${streak}</div>`,
      )
    : tile(`Latest on ${branch}`, '', '–', 'No runs here')
}
${
  lines.length > 0
    ? tile(
        'Map lines passing',
        '',
        html`${count('passed')}<small> of ${lines.length}</small>`,
        `${counted(count('pending'), 'pending guard')}, ${count('open')} without a spec`,
        bar(shares),
      )
    : tile('Map lines passing', '', '–', 'No map yet')
}
${tile('To heal', oldest ? 'drift' : '', `${queue.total}`, oldest ? html`The oldest drifted ${ago(oldest)}` : 'Nothing has drifted')}
${tile('Flaky specs', flaky.length > 0 ? 'flaky' : '', `${flaky.length}`, `In the last ${counted(runs.length, 'run')}`)}
</div>`;
}

function flakyPanel(flaky: FlakySpec[], window: number): Markup {
  const most = Math.max(...flaky.map(({ retries, flips }) => retries + flips));
  const items = flaky.slice(0, MOST_FLAKY).map(({ slug, file, retries, flips, runs }) => {
    const causes = [
      retries > 0 && counted(retries, 'pass on retry', 'passes on retry'),
      flips > 0 && `${counted(flips, 'flip')} on one commit`,
    ];
    return html`<li><b title="${file}">${slug}</b><span>${retries + flips} of ${counted(runs, 'run')}</span>
${bar([['flaky', retries + flips]], most)}<small class="muted">${causes.filter(Boolean).join(', ')}</small></li>`;
  });
  const body =
    flaky.length > 0
      ? html`<ol class="flakiest">${items}</ol>`
      : empty('No spec has needed a retry, or flipped on one commit.');
  return panel('flaky', 'Flakiest specs', `Last ${counted(window, 'run')}`, body);
}

function runsPanel(runs: Run[]): Markup {
  const rows = runs.slice(0, MOST_RUNS).map(
    (run) => html`<tr><th scope="row"><a href="/runs/${run.number}">Run ${run.number}</a></th><td>${runBadge(run)}</td>
<td class="name">${run.branch}</td><td class="name">${run.environment}</td><td>${commitOf(run)}</td>
<td class="share">${runBar(run)}</td><td class="muted">${tally(run)}</td><td class="end">${duration(run.durationMs)}</td><td class="end muted">${ago(run.startedAt)}</td></tr>`,
  );
  const table = html`<div class="scroll"><table class="list">
<thead><tr><th>Run</th><th>Status</th><th>Branch</th><th>Environment</th><th>Commit</th><th colspan="2">Specs</th><th class="end">Took</th><th class="end">Began</th></tr></thead>
<tbody>${rows}</tbody></table></div>`;
  return panel(
    'runs',
    'Recent runs',
    '',
    runs.length > 0 ? table : empty('No run matches this branch and environment.'),
  );
}
