import type { Line } from './board.ts';

export const WIDTH = 1200;
export const PAD = 12;
export const ROW = 28;
export const DOT = 14;
const GUTTER = 36;
const EDGE = 20;
/** Room above the cards, for links that pass over a column. */
const TOP = 14;
const BEND = 10;
const GAP = 6;
const HEAD = 40;
const MOST_COLUMNS = 4;
/** On a larger map only the lines that need attention are named, and the rest are dots. */
const NAMES_ALL_UP_TO = 60;
const MOST_NAMED = 6;
const URGENT_FIRST = ['bug', 'drift', 'unclear', 'blocked', 'flaky', 'pending'];

export interface Box {
  x: number;
  y: number;
  width: number;
  height: number;
}

export interface Placed extends Box {
  line: Line;
  isNamed: boolean;
}

export interface Card extends Box {
  area: string;
  placed: Placed[];
}

/** A card for each area, dropped into the shortest column. */
export function layOut(lines: Line[]): { cards: Card[]; height: number } {
  const areas = new Map<string, Line[]>();
  for (const line of lines) areas.set(line.area, [...(areas.get(line.area) ?? []), line]);
  const columns = Math.min(Math.max(areas.size, 3), MOST_COLUMNS);
  const width = (WIDTH - 2 * EDGE - GUTTER * (columns - 1)) / columns;
  const bottoms = Array.from({ length: columns }, () => TOP);
  const cards = [...areas].map(([area, own]) => {
    const y = Math.min(...bottoms);
    const column = bottoms.indexOf(y);
    const x = EDGE + column * (width + GUTTER);
    const named =
      lines.length <= NAMES_ALL_UP_TO
        ? own
        : URGENT_FIRST.flatMap((state) => own.filter((line) => line.state === state)).slice(0, MOST_NAMED);
    const placed = place(own, named, { x: x + PAD, y: y + HEAD, width: width - 2 * PAD });
    const height = Math.max(...placed.map((box) => box.y + box.height)) - y + PAD;
    bottoms[column] = y + height + EDGE;
    return { area, placed, x, y, width, height };
  });
  return { cards, height: Math.max(...bottoms) - EDGE + 1 };
}

function place(lines: Line[], named: Line[], { x, y, width }: Omit<Box, 'height'>): Placed[] {
  const rows = named.map((line, index) => ({ line, isNamed: true, x, y: y + index * (ROW + GAP), width, height: ROW }));
  const top = y + named.length * (ROW + GAP);
  const pitch = DOT + 4;
  const across = Math.floor((width + 4) / pitch);
  const dots = lines
    .filter((line) => !named.includes(line))
    .map((line, index) => ({
      line,
      isNamed: false,
      x: x + (index % across) * pitch,
      y: top + Math.floor(index / across) * pitch,
      width: DOT,
      height: DOT,
    }));
  return [...rows, ...dots];
}

/** A curve from one line's side to another's. Within a column it bows into the gutter, and it goes over a column in its way. */
export function curve(from: Box, to: Box): string {
  const [y1, y2] = [from.y + from.height / 2, to.y + to.height / 2];
  if (from.x === to.x) {
    const x = from.x + from.width;
    return `M${x} ${y1}C${x + GUTTER} ${y1} ${x + GUTTER} ${y2} ${x} ${y2}`;
  }
  const [x1, x2] = from.x < to.x ? [from.x + from.width, to.x] : [from.x, to.x + to.width];
  const way = Math.sign(x2 - x1);
  if (Math.abs(x2 - x1) < from.width)
    return `M${x1} ${y1}C${x1 + way * GUTTER} ${y1} ${x2 - way * GUTTER} ${y2} ${x2} ${y2}`;
  const [out, bend] = [way * (PAD + GUTTER / 2), way * BEND];
  const up = `H${x1 + out - bend}q${bend} 0 ${bend} -${BEND}V${2 + BEND}q0 -${BEND} ${bend} -${BEND}`;
  const down = `H${x2 - out - bend}q${bend} 0 ${bend} ${BEND}V${y2 - BEND}q0 ${BEND} ${bend} ${BEND}`;
  return `M${x1} ${y1}${up}${down}H${x2}`;
}
