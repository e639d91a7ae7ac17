import { keyOf } from '../names.ts';
import type { MapLine } from './parse.ts';

export type Named = Pick<MapLine, 'area' | 'name' | 'row'>;

export const fullName = ({ area, name }: Named) => (area ? `${area} > ${name}` : name);

/** The lines with this name, or with this area and name. */
export function linesNamed<Line extends Named>(lines: Line[], typed: string): Line[] {
  const key = keyOf(typed);
  const plain = lines.filter(({ name }) => keyOf(name) === key);
  if (plain.length > 0) return plain;
  const joined = (text: string) => keyOf(text).replace(/ ?[>›/:] ?| - /g, '>');
  return lines.filter((line) => joined(fullName(line)) === joined(typed));
}
