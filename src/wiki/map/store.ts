import { basename } from 'node:path';
import { HoverError } from '../../project/errors.ts';
import { hoverPath, writeFileSafely } from '../../project/files.ts';
import { nearNames } from '../../project/near-names.ts';
import type { Project } from '../../project/project.ts';
import { keyOf, oneLine } from '../names.ts';
import { MAP_FILE, readWikiFile } from '../read.ts';
import { addLine, changeLine, type LineChange, type NewLine } from './edit.ts';
import { fullName, linesNamed, type Named } from './named.ts';
import { type MapLine, parseMap } from './parse.ts';

export { fullName, linesNamed };

/** The map's file, opened for edits. Whoever edits it holds the project lock from opening to saving. */
export class MapFile {
  lines: MapLine[];
  readonly #project: Project;
  readonly #opened: string;
  #text: string;

  constructor(project: Project) {
    const text = readWikiFile(project.root, MAP_FILE) ?? '';
    this.#project = project;
    this.#opened = text.trim() === '' ? `# Business map — ${oneLine(basename(project.root))}\n` : text;
    this.#text = this.#opened;
    this.lines = parseMap(this.#text).lines;
  }

  add(line: NewLine): MapLine {
    this.#set(addLine(this.#text, line));
    return this.lines.findLast(({ area, name }) => name === line.name && keyOf(area) === keyOf(line.area)) as MapLine;
  }

  /** Rows move, so this takes and gives a line's place in `lines`, which stays. */
  change(index: number, change: LineChange): MapLine {
    this.#set(changeLine(this.#text, this.lines[index] as MapLine, change));
    return this.lines[index] as MapLine;
  }

  async save(): Promise<void> {
    if (this.#text !== this.#opened) await writeFileSafely(hoverPath(this.#project, 'hover-map.md'), this.#text);
  }

  #set(text: string): void {
    this.#text = text;
    this.lines = parseMap(text).lines;
  }
}

/** `Cart > Coupons` as its area and its name. */
export function splitName(typed: string): { area?: string; name: string } {
  const [, area, name] = /^(.+?) [>›] (\p{L}.*)$/u.exec(oneLine(typed)) ?? [];
  return name ? { area, name } : { name: oneLine(typed) };
}

/** The one line that a name stands for, if any. */
export function lineNamed<Line extends Named>(lines: Line[], typed: string): Line | undefined {
  const [first, ...more] = linesNamed(lines, typed);
  if (!first || more.every(({ area }) => area === first.area)) return first;
  const choices = [first, ...more].map((line) => `"${fullName(line)}"`).join(' or ');
  throw new HoverError(`Several areas have a line "${typed}". Name it as ${choices}.`);
}

export function didYouMean(lines: Named[], typed: string): string {
  const near = nearNames(typed, [...new Set(lines.map(({ name }) => name))]);
  return near.length > 0 ? ` Did you mean ${near.map((name) => `"${name}"`).join(' or ')}?` : '';
}
