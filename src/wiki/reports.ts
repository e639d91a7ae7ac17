import { existsSync, readdirSync, statSync } from 'node:fs';
import { HoverError } from '../project/errors.ts';
import type { ReportedTest } from '../verdict/report.ts';
import { outcomeOf } from '../verdict/result.ts';
import { noting, readWikiJson, type Unreadable } from './read.ts';
import type { LastRun } from './results.ts';

const FOLDER = '.hover/runs';
const MOST_REPORTS = 20;
const MAX_MEGABYTES = 64;

/** As little of a Playwright JSON report as other tools are known to keep. */
interface Suite {
  title?: string;
  file?: string;
  suites?: Suite[];
  specs?: { title?: string; file?: string; ok?: boolean; tests?: Partial<ReportedTest>[] }[];
}

/** The runs in the Playwright reports in `.hover/runs`, newest first, each with its file as the report names it. */
export function readReports(root: string, newerThan: number, unreadable: Unreadable[]): [string, LastRun][] {
  if (!existsSync(`${root}/${FOLDER}`)) return [];
  return readdirSync(`${root}/${FOLDER}`)
    .filter((name) => name.endsWith('.json') && !name.startsWith('.'))
    .map((name) => {
      const written = statSync(`${root}/${FOLDER}/${name}`, { throwIfNoEntry: false })?.mtimeMs ?? 0;
      return { name, written, time: timeInName(name) || written };
    })
    .filter(({ written }) => written > newerThan)
    .sort((a, b) => b.time - a.time || (a.name < b.name ? 1 : -1))
    .slice(0, MOST_REPORTS)
    .flatMap(({ name, time }) => noting(unreadable, `${FOLDER}/${name}`, () => runsIn(root, name, time)) ?? [])
    .sort(([, a], [, b]) => Date.parse(b.at) - Date.parse(a.at));
}

/** A checkout gives all files one time, so a name such as `2026-06-01T10-00-00.json` knows better. */
function timeInName(name: string): number {
  const [, day, hour = '00', minute = '00', second = '00'] =
    /(\d{4}-\d\d-\d\d)(?:[T_ ](\d\d)[-:]?(\d\d)[-:]?(\d\d)?)?/.exec(name) ?? [];
  return Date.parse(`${day}T${hour}:${minute}:${second}Z`);
}

function runsIn(root: string, name: string, time: number): [string, LastRun][] {
  const report = readWikiJson(root, `${FOLDER}/${name}`, MAX_MEGABYTES) as Suite & { stats?: { startTime?: string } };
  const files = new Map<string, ReportedTest[]>();
  const visit = (suite: Suite, outer?: string) => {
    const file = outer ?? suite.file;
    for (const { title = '', ok, tests, file: own } of suite.specs ?? []) {
      const path = (file ?? own ?? suite.title ?? '').replaceAll('\\', '/');
      const known = files.get(path) ?? [];
      for (const test of tests?.length ? tests : [{}]) known.push(completed(test, title, `${known.length}`, ok));
      files.set(path, known);
    }
    for (const inner of suite.suites ?? []) visit(inner, file);
  };
  try {
    for (const suite of report.suites as Suite[]) visit(suite);
    const at = new Date(Date.parse(report.stats?.startTime ?? '') || time).toISOString();
    return [...files].map(([file, tests]) => {
      const { status, verdict, failure } = outcomeOf(tests);
      return [file, { status, verdict: verdict?.kind, reason: verdict?.reason, step: failure?.step, at }];
    });
  } catch (error) {
    throw new HoverError(`${FOLDER}/${name} is not a Playwright JSON report.`, { cause: error });
  }
}

const ATTEMPTS: Record<string, string[]> = {
  expected: ['passed'],
  unexpected: ['failed'],
  flaky: ['failed', 'passed'],
  skipped: ['skipped'],
};

function completed(test: Partial<ReportedTest>, title: string, id: string, ok?: boolean): ReportedTest {
  const summary = test.status ?? (ok === false ? 'unexpected' : 'expected');
  const attempts = test.results?.length ? test.results : (ATTEMPTS[summary] ?? [summary]).map((status) => ({ status }));
  const results = attempts.map((attempt) => ({
    duration: 0,
    errors: 'error' in attempt && attempt.error ? [attempt.error] : [],
    ...attempt,
  }));
  const expectedStatus = summary === 'skipped' ? 'skipped' : 'passed';
  return { annotations: [], expectedStatus, ...test, results, title, id } as ReportedTest;
}
