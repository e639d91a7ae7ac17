// Hooks load this on every turn of an agent: nothing here, or below it, may import a library.
import { checkedUrl, toEnvironment } from '../project/environments.ts';
import { judgeLine, type LineOverview } from './coverage.ts';
import { type Finding, lint } from './lint.ts';
import { parseMap, type Relationship } from './map/parse.ts';
import { MAP_FILE, noting, readWikiFile, readWikiJson, type Unreadable } from './read.ts';
import { SpecIndex, type SpecOverview } from './specs.ts';

export type { LineOverview, LineState } from './coverage.ts';
export { buildCommand, type Finding, healCommand } from './lint.ts';
export { describeUnreadable, type Unreadable } from './read.ts';
export type { LastRun, SpecState } from './results.ts';
export type { SpecOverview } from './specs.ts';

export interface Overview {
  /** Absent when the target is left to the Playwright config or the default. */
  environment?: { name?: string; url: string; source: 'variable' | 'environment' };
  hasMap: boolean;
  lines: LineOverview[];
  relationships: Relationship[];
  /** Relative to the root. */
  specsFolder: string;
  specs: SpecOverview[];
  /** Worst first. */
  findings: Finding[];
  unreadable: Unreadable[];
}

interface Reading {
  /** From callers that have loaded the Playwright config. */
  specsDir?: string;
  /** Of a large suite, open only the specs of guards. */
  hurried?: boolean;
}

const ACTIVE_FILE = '.hover/active.json';

/**
 * All that the wiki knows, from the files as they are now. It writes nothing, and a file that it cannot read goes in
 * `unreadable`.
 */
export function readOverview(root: string, { specsDir, hurried }: Reading = {}): Overview {
  const unreadable: Unreadable[] = [];
  const environment = readEnvironment(root, unreadable);
  const text = noting(unreadable, MAP_FILE, () => readWikiFile(root, MAP_FILE));
  const isMapUnread = unreadable.some(({ file }) => file === MAP_FILE);
  const map = parseMap(text ?? '');
  const guards = hurried ? map.lines.filter(({ criteria }) => criteria.length > 0) : undefined;
  const index = new SpecIndex(
    root,
    specsDir,
    unreadable,
    guards?.flatMap(({ specs }) => specs),
  );
  const lines = map.lines.map((line) => judgeLine(line, index));
  return {
    environment,
    hasMap: text !== undefined || isMapUnread,
    lines,
    relationships: map.relationships,
    specsFolder: index.folder,
    specs: index.specs,
    findings: isMapUnread ? [] : lint(lines, index.specs),
    unreadable: map.unreadable.concat(unreadable),
  };
}

function readEnvironment(root: string, unreadable: Unreadable[]): Overview['environment'] {
  const variable = process.env.HOVER_TARGET?.trim();
  if (variable)
    return noting(unreadable, 'HOVER_TARGET', () => ({
      url: checkedUrl(variable, 'HOVER_TARGET'),
      source: 'variable',
    }));
  return noting(unreadable, ACTIVE_FILE, () => {
    const active = readWikiJson(root, ACTIVE_FILE);
    if (active === undefined) return undefined;
    const { id, name = id, url } = toEnvironment(active, ACTIVE_FILE);
    return { name, url, source: 'environment' };
  });
}
