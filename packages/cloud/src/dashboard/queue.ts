import { html } from 'hono/html';
import type { DriftEntry, Queue } from 'hoverweave/cloud';
import { counted, healCommand } from 'hoverweave/map';
import { addressOf, ago, ciLink, empty, type Markup, resultAddress, type View } from './format.ts';
import { panel } from './layout.ts';

const SHOWN = 5;
const SHOWN_ON_WALL = 3;

export function queuePanel({ requests, total }: Queue, view: View): Markup {
  if (total === 0) return panel('drift', 'Drift queue', '', empty('Nothing to heal: no spec has lost a control.'));
  const shown = view.wall ? SHOWN_ON_WALL : SHOWN;
  const list = (entries: DriftEntry[]) => html`<ul class="queue">${entries.map((entry) => item(entry, view))}</ul>`;
  const beyond =
    total > requests.length && html`<p class="muted">Choose a branch to see the other ${total - requests.length}.</p>`;
  const rest = view.wall
    ? html`<p><a href="${addressOf({ ...view, wall: false })}#drift">${total - shown} more</a></p>`
    : html`<details><summary>${total - shown} more</summary>${list(requests.slice(shown))}${beyond}</details>`;
  return panel(
    'drift',
    'Drift queue',
    counted(total, 'open entry', 'open entries'),
    html`${list(requests.slice(0, shown))}${total > shown && rest}`,
  );
}

function item({ slug, branch, environment, since, run, locator, reason, test, step }: DriftEntry, view: View): Markup {
  const fields = Object.entries({ slug, branch, environment }).map(
    ([name, value]) => html`<input type="hidden" name="${name}" value="${value}">`,
  );
  return html`<li>
  <div class="line"><a class="title" href="${resultAddress(run.number, slug)}">${slug}</a>
    <span class="tag">${branch}</span><span class="tag">${environment}</span>
    <span class="muted grow">drifted ${ago(since)}</span>${ciLink(run.ciUrl)}
    <form method="post" action="/dismiss${addressOf(view).slice(1)}">${fields}<button class="quiet" aria-label="Dismiss ${slug} on ${branch} in ${environment}">Dismiss</button></form>
  </div>
  <dl class="facts"><dt>Lost</dt><dd><code class="locator" title="${[test, step].filter(Boolean).join(' › ')}">${locator ?? reason}</code></dd>
    <dt>Heal</dt><dd><code class="command">${healCommand(slug)}</code></dd></dl>
</li>`;
}
