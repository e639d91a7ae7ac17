import { html } from 'hono/html';
import type { RunDetails, SpecRun } from 'hoverweave/cloud';
import { counted, healCommand } from 'hoverweave/map';
import {
  addressOf,
  ago,
  ciLink,
  commitOf,
  duration,
  type Markup,
  runBadge,
  runBar,
  stateBadge,
  tally,
} from './format.ts';
import { header, page, panel } from './layout.ts';

export function runPage(project: string, run: RunDetails): Markup {
  const { number, branch, environment, shards, specs, errors } = run;
  const passed = specs.filter(({ state }) => state === 'passed');
  const others = specs.filter(({ state }) => state !== 'passed');
  const passes = passed.map(
    ({ slug, file, durationMs, skipped }) =>
      html`<li id="spec-${slug}"><span title="${file}">${slug}</span><span class="muted" title="${skipped?.join('\n')}">${skipped && `${skipped.length} skipped · `}${duration(durationMs)}</span></li>`,
  );
  return page(
    `Run ${number} of ${project}`,
    html`${header(project, html`<a class="quiet" href="/">← Dashboard</a>`)}<main class="run">
<section class="panel summary">
  <div class="line"><h1>Run ${number}</h1>${runBadge(run)}<span class="grow"></span>${ciLink(run.ciUrl)}</div>
  <dl class="meta">
    <div><dt>Branch</dt><dd><a href="${addressOf({ branch })}">${branch}</a></dd></div>
    <div><dt>Environment</dt><dd>${environment}</dd></div>
    <div><dt>Commit</dt><dd>${commitOf(run) || 'Unknown'}</dd></div>
    <div><dt>Began</dt><dd>${ago(run.startedAt)}</dd></div>
    <div><dt>Took</dt><dd>${duration(run.durationMs)}</dd></div>
    ${shards.total > 1 && html`<div><dt>Shards</dt><dd>${shards.received} of ${shards.total}</dd></div>`}
    <div><dt>Specs</dt><dd>${tally(run) || 'None'}</dd></div>
  </dl>
  ${runBar(run)}
</section>
${errors.length > 0 && panel('errors', 'Outside the specs', '', html`${errors.map((error) => html`<pre>${error}</pre>`)}`)}
${others.length > 0 && panel('failures', 'Not passed', counted(others.length, 'spec'), html`<ul class="queue">${others.map(failure)}</ul>`)}
${passed.length > 0 && panel('passes', 'Passed', counted(passed.length, 'spec'), html`<ul class="passes">${passes}</ul>`)}
</main>`,
  );
}

function failure({ slug, file, state, durationMs, reason, test, step, locator, at, message }: SpecRun): Markup {
  return html`<li id="spec-${slug}">
  <div class="line">${stateBadge(state)}<b class="title">${slug}</b><span class="muted grow">${at ?? file}</span><span class="muted">${duration(durationMs)}</span></div>
  <dl class="facts"><dt>Why</dt><dd>${reason}</dd>
    ${test && html`<dt>Test</dt><dd>${test}</dd>`}
    ${step && html`<dt>Step</dt><dd>${step}</dd>`}
    ${locator && html`<dt>Locator</dt><dd><code class="locator">${locator}</code></dd>`}
    ${state === 'drift' && html`<dt>Heal</dt><dd><code class="command">${healCommand(slug)}</code></dd>`}
  </dl>
  ${message && html`<pre>${message}</pre>`}
</li>`;
}
