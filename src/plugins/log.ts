import { clip } from '../flow/text.ts';
import { printable } from './home.ts';

const LINES_PER_WINDOW = 200;
const WINDOW = 10_000;

/** Writes what plugins print and log, a line at a time under each one's name, and drops a flood. */
export function pluginLog(write: (line: string) => void): (plugin: string, text: string) => void {
  const windows = new Map<string, { ends: number; lines: number }>();
  return (plugin, text) => {
    let window = windows.get(plugin);
    if (!window || window.ends < performance.now()) {
      window = { ends: performance.now() + WINDOW, lines: 0 };
      windows.set(plugin, window);
    }
    if (window.lines > LINES_PER_WINDOW) return;
    for (const line of text.trimEnd().split(/\r?\n/, LINES_PER_WINDOW + 1 - window.lines)) {
      const isOver = ++window.lines > LINES_PER_WINDOW;
      write(`[plugin ${plugin}] ${isOver ? 'More output is dropped for a few seconds.' : printable(clip(line, 2000))}`);
    }
  };
}
