import { html } from 'hono/html';
import type { Board, Line } from './board.ts';
import { empty, legend, type Markup, resultAddress, STATES } from './format.ts';
import { panel } from './layout.ts';
import { type Box, type Card, curve, layOut, PAD, type Placed, ROW, WIDTH } from './map-layout.ts';

const LETTER_WIDTH = 7.2;

export function mapPanel({ lines, links, branch }: Board): Markup {
  if (!lines?.length) {
    const hint = html`No map has arrived. <code>hover cloud push</code> sends <code>.hover/hover-map.md</code> along.`;
    return panel('map', 'Business map', '', empty(hint));
  }
  const { cards, height } = layOut(lines);
  const boxes = new Map(cards.flatMap(({ placed }) => placed).map((box) => [box.line, box]));
  const arrows = links.map(({ from, to, kind }) => {
    const [start, end] = [boxes.get(lines[from] as Line), boxes.get(lines[to] as Line)];
    if (!start?.isNamed || !end?.isNamed) return '';
    return html`<path class="link" d="${curve(start, end)}" marker-end="url(#arrow)"><title>${start.line.name} ${kind} ${end.line.name}</title></path>`;
  });
  return panel(
    'map',
    `Business map on ${branch}`,
    legend(lines.map(({ state }) => state)),
    html`<div class="scroll"><svg class="map" viewBox="0 0 ${WIDTH} ${height}" role="group" aria-label="The lines of the map by area">
<defs><marker id="arrow" viewBox="0 0 8 8" refX="8" refY="4" markerWidth="5" markerHeight="5" orient="auto"><path d="M0 0L8 4L0 8z"/></marker></defs>
${cards.map((card) => rect(card, 10, 'card'))}${arrows}${cards.map(cardContent)}
</svg></div>`,
  );
}

const rect = ({ x, y, width, height }: Box, radius: number, name = '') =>
  html`<rect class="${name}" x="${x}" y="${y}" width="${width}" height="${height}" rx="${radius}"/>`;

function cardContent({ area, placed, x, y, width }: Card): Markup {
  const passing = placed.filter(({ line }) => line.state === 'passed').length;
  return html`<text class="area" x="${x + PAD}" y="${y + 26}">${fitted(area || 'Other', (width - 80) * 0.88)}</text>
<text class="count" x="${x + width - PAD}" y="${y + 26}">${passing}/${placed.length}</text>${placed.map(node)}`;
}

function node(box: Placed): Markup {
  const { line, isNamed, x, y, width } = box;
  const { sign, label } = STATES[line.state];
  const baseline = y + ROW / 2 + 4.5;
  const text = html`<text class="sign" x="${x + 15}" y="${baseline}">${sign}</text><text x="${x + 29}" y="${baseline}">${fitted(line.name, width - 36)}</text>`;
  const title = [`${line.name}: ${label}`, line.route, ...line.specs].filter(Boolean).join('\n');
  const content = html`<g class="${isNamed ? 'node' : 'dot'} ${line.state}"><title>${title}</title>${rect(box, isNamed ? 7 : 4)}${isNamed && text}</g>`;
  return line.run && line.slug ? html`<a href="${resultAddress(line.run, line.slug)}">${content}</a>` : content;
}

/** SVG text does not wrap or end in an ellipsis by itself. Letters of East Asian scripts and emoji take two places. */
function fitted(text: string, width: number): string {
  let room = width / LETTER_WIDTH;
  const letters = [...text];
  const cut = letters.findIndex((letter) => {
    room -= letter >= '\u2e80' ? 2 : /[A-Z@mw]/.test(letter) ? 1.3 : 1;
    return room < 0;
  });
  return cut < 0
    ? text
    : `${letters
        .slice(0, cut - 1)
        .join('')
        .trimEnd()}…`;
}
