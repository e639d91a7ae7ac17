import type { MapLine } from './map/parse.ts';
import { isClaimed } from './spec-text.ts';
import type { SpecIndex, SpecOverview } from './specs.ts';

/**
 * `pending` is a guard that is not met yet, and `open` a line with neither criteria nor a tick.
 * `broken` is ticked, but a spec of it is gone, is not green or lacks a criterion.
 */
export type LineState = 'covered' | 'broken' | 'pending' | 'open';

export interface LineOverview {
  area: string;
  name: string;
  route?: string;
  /** Its line number in the map's file. */
  row: number;
  ticked: boolean;
  state: LineState;
  /** In order, so the first is criterion 1. */
  criteria: { text: string; asserted: boolean }[];
  specs: SpecOverview[];
  /** The specs that it names and that do not exist. */
  missingSpecs: string[];
  /** A ticked guard whose specs another tool wrote, and which therefore name no criteria. The tick is believed. */
  unbound: boolean;
}

const HARMLESS = ['passed', 'unrun', 'blocked'];

export function judgeLine(line: MapLine, index: SpecIndex): LineOverview {
  const { area, name, route, row, ticked } = line;
  const found = line.specs.map((written) => index.named(written));
  const specs = found.length === 1 ? (found[0] as SpecOverview[]) : [...new Set(found.flat())];
  const missingSpecs = line.specs.filter((_, at) => found[at]?.length === 0);
  if (!ticked) for (const spec of specs) index.noteIfUnproven(spec);

  const criteria = line.criteria.map((text, at) => ({
    text,
    asserted: specs.some(({ claims }) => isClaimed(claims, text, at + 1)),
  }));
  const isMet = criteria.every(({ asserted }) => asserted);
  const unbound =
    ticked && !isMet && specs.length > 0 && !specs.some((spec) => spec.claims.length > 0 || index.hasSidecar(spec));
  const holds = (isMet || unbound) && missingSpecs.length === 0 && specs.every(({ state }) => HARMLESS.includes(state));
  const state = ticked ? (holds ? 'covered' : 'broken') : criteria.length > 0 ? 'pending' : 'open';
  return { area, name, route, row, ticked, state, criteria, specs, missingSpecs, unbound };
}
