import { kindOf, labelOf } from '../../src/browser/tree/node-text.ts';
import type { Result } from './measure.ts';
import { type Answer, OUTCOMES } from './trial.ts';
import { DRIFTS, LOSSES } from './types.ts';

const COLUMNS = { withFingerprint: 'With a fingerprint', without: 'Without a fingerprint' } as const;
type Column = keyof typeof COLUMNS;
const columns = Object.keys(COLUMNS) as Column[];

const isLoss = ({ kinds }: Result) => LOSSES.some((kind) => kinds.includes(kind));
const changeOf = ({ kinds }: Result) => (kinds.length > 1 ? 'two drifts' : kinds[0]);

export function isWrong(result: Result): boolean {
  return columns.some((column) => result[column].outcome === 'wrong');
}

function table(results: Result[], column: Column): string {
  function row(label: string, some: Result[]) {
    const outcomes = some.map((result) => result[column].outcome);
    const counts = OUTCOMES.map((outcome) => outcomes.filter((other) => other === outcome).length);
    const drifts = some.filter((result) => !isLoss(result) && result[column].outcome !== 'unaffected');
    const repaired = drifts.filter((result) => result[column].outcome === 'repaired').length;
    return [label, ...counts, drifts.length > 0 ? `${((100 * repaired) / drifts.length).toFixed(1)}%` : ''];
  }
  function split(label: string, some: Result[]) {
    const drifts = some.filter((result) => !isLoss(result));
    return [row(`${label}: drifts`, drifts), row(`${label}: remove, swap`, some.filter(isLoss))];
  }
  const where = (test: (result: Result) => boolean) => results.filter(test);
  const named = where(({ recorded }) => !recorded.positional);
  const positional = where(({ recorded }) => recorded.positional);
  const ofKind = (kind: string) => named.filter((result) => changeOf(result) === kind);
  const ofApp = (name: string) => named.filter(({ app }) => app === name);

  return [
    [COLUMNS[column], ...OUTCOMES, 'drifts repaired'],
    ['---', ...OUTCOMES.map(() => '---:'), '---:'],
    ...[...DRIFTS, 'two drifts', ...LOSSES].map((kind) => row(kind, ofKind(kind))),
    ...[...new Set(results.map(({ app }) => app))].sort().flatMap((app) => split(app, ofApp(app))),
    ...split('All of the above', named),
    ...split('Positional locators', positional),
    ...split('Total', results),
  ]
    .map((cells) => `| ${cells.join(' | ')} |`)
    .join('\n');
}

export function summary(results: Result[], seed: number): string {
  const broken = results.filter(({ broke }) => broke).length;
  return [
    ...columns.map((column) => table(results, column)),
    `Seed ${seed}: ${broken} changes broke their locator, and ${results.length - broken} did not.
Unnoticed: the old locator finds another element, and the healer lets the step act on it.
Target: 95% of drifts repaired, 0 wrong.`,
  ].join('\n\n');
}

function answerLines(column: Column, { outcome, refusal, repair, evidence = [] }: Answer): string[] {
  const said = refusal ? `${refusal.kind}: ${refusal.reason}` : repair && `${repair} (${evidence.join(', ')})`;
  const candidates = (refusal?.candidates ?? []).map(
    ({ node, score, evidence, objection }) =>
      `    ${kindOf(node)} "${labelOf(node).slice(0, 60)}", ${score.toFixed(2)} (${evidence.join(', ')}): ${objection ?? 'no objection'}`,
  );
  return [`  ${COLUMNS[column]}: ${outcome.toUpperCase()} ${said ?? ''}`, ...candidates];
}

export function isMiss(result: Result): boolean {
  const expected = isLoss(result) ? 'refused' : result.broke ? 'repaired' : 'unaffected';
  return columns.some((column) => result[column].outcome !== expected);
}

export function details(result: Result): string {
  const { id, kinds, recorded, change, broke } = result;
  return [
    `${id} ${kinds.join(' + ')}: ${change}`,
    `  ${recorded.does} ${recorded.source}${broke ? '' : ', which still finds it'}`,
    ...columns.flatMap((column) => answerLines(column, result[column])),
    '',
  ].join('\n');
}
