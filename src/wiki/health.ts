import { readEnvironments } from '../project/environments.ts';
import { HoverError } from '../project/errors.ts';
import { readPlaywrightSettings } from '../project/playwright-config.ts';
import type { Project } from '../project/project.ts';
import { fullName } from './map/store.ts';
import { keyOf } from './names.ts';
import { type Finding, type Overview, readOverview } from './overview.ts';
import { MAP_FILE } from './read.ts';
import { type Rule, readRules } from './rules.ts';

export interface Wiki extends Overview {
  rules: Rule[];
  /** No finding is an error or a warning, and everything could be read. */
  healthy: boolean;
}

/** Where the Playwright config puts the specs. A config that does not load is no reason to hide the wiki. */
export function specsDirIfKnown(project: Project): Promise<string | undefined> {
  return readPlaywrightSettings(project).then(
    ({ specsDir }) => specsDir,
    () => undefined,
  );
}

/** The overview, with what hooks have no time for: the Playwright config, the rules and the environments. */
export async function readWiki(project: Project): Promise<Wiki> {
  const overview = readOverview(project.root, { specsDir: await specsDirIfKnown(project) });
  const memory = readRules(project.root);
  const unreadable = [...overview.unreadable, ...memory.unreadable];
  await readEnvironments(project).catch((error: unknown) => {
    if (!(error instanceof HoverError)) throw error;
    unreadable.push({ file: '.hover/environments.json', reason: error.message });
  });
  const isMapRead = !unreadable.some(({ file, row }) => file === MAP_FILE && !row);
  const findings = [...overview.findings, ...(isMapRead ? danglingNames(overview, memory.rules) : [])];
  const healthy = unreadable.length === 0 && findings.every(({ severity }) => severity === 'info');
  return { ...overview, rules: memory.rules, findings, unreadable, healthy };
}

/** Rules and relationships name lines, which people rename. */
function danglingNames({ lines, relationships }: Overview, rules: Rule[]): Finding[] {
  const known = new Set(lines.flatMap((line) => [line.name, line.area, fullName(line)]).map(keyOf));
  const mentions = [
    ...relationships.flatMap(({ from, to, row }) => [from, to].map((line) => ({ line, row, by: 'A relationship' }))),
    ...rules.flatMap(({ line, slug }) => (line ? { line, row: undefined, by: `.hover/memory/${slug}.md` } : [])),
  ];
  return mentions
    .filter(({ line }) => !known.has(keyOf(line)))
    .map(({ line, row, by }) => ({
      kind: 'unknown-line',
      severity: 'info',
      line,
      row,
      message: `${by} names "${line}", which is not on the map.`,
      fix: 'Correct the name, or add that line.',
    }));
}
