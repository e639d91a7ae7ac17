import { styleText } from 'node:util';
import stringWidth from 'string-width';
import { openProject, type Project } from '../../project/project.ts';
import { oneLine } from '../../wiki/names.ts';
import type { WikiFlags } from '../wiki.ts';

export type Style = 'bold' | 'dim' | 'green' | 'red' | 'yellow' | 'cyan';

export function projectOf({ root }: WikiFlags): Promise<Project> {
  return openProject(root ?? process.cwd(), { exact: root !== undefined });
}

/** Colours follow the terminal, `NO_COLOR` and `FORCE_COLOR`. */
export function paint(style: Style, text: string): string {
  return text && styleText(style, text, { stream: process.stdout });
}

/** Text from a file, which must not be able to drive the terminal. */
export function shown(style: Style | undefined, text = ''): string {
  return style ? paint(style, oneLine(text)) : oneLine(text);
}

/** A function that pads cells to the widths of these rows. One long cell does not widen its column. */
export function columns(rows: string[][], widest = 40): (cells: string[]) => string {
  const widths: number[] = [];
  for (const row of rows)
    for (const [at, width] of row.map((cell) => stringWidth(cell)).entries())
      widths[at] = Math.max(widths[at] ?? 0, width > widest ? 0 : width);
  return (cells) =>
    cells
      .flatMap((cell, at) =>
        cell || widths[at] ? cell + ' '.repeat(Math.max(0, (widths[at] ?? 0) - stringWidth(cell))) : [],
      )
      .join('  ')
      .trimEnd();
}

export function printJson(value: object): void {
  console.log(JSON.stringify({ version: 1, ...value }, null, 2));
}
