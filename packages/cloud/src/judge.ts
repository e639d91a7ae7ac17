import { posix } from 'node:path';
import { stripVTControlCharacters } from 'node:util';
import type { Cause, Push, Report, SpecRun, State } from 'hoverweave/cloud';
import { oneLine, SPECS_FOLDER, slugOfFile, specsAt } from 'hoverweave/map';
import {
  locatorOf,
  type Outcome,
  outcomeOf,
  PRECEDENCE,
  type ReportedTest,
  testsByFile,
  toFailure,
  verdictOf,
} from 'hoverweave/verdict';

const LONGEST_READ = 16_000;
const LONGEST_MESSAGE = 4000;
const LONGEST_LINE = 500;
const MOST_ERRORS = 10;
const MOST_SKIPPED = 200;
const OURS = `${SPECS_FOLDER}/`;

export const WORST_FIRST: State[] = [...PRECEDENCE, 'skipped', 'passed'];

export const byWorst = (a: State, b: State) => WORST_FIRST.indexOf(a) - WORST_FIRST.indexOf(b);

/** A spec that needed a retry found all its controls in the end. */
export const PASSING: State[] = ['passed', 'flaky'];

export type Result = Pick<SpecRun, 'state' | 'durationMs'> & { cause?: Cause };

export type Judged = Result & Pick<SpecRun, 'slug' | 'file'>;

/** The shared verdict on each file of a report. */
export function judge({ report, specs, knownErrors }: Push): Judged[] {
  const byFile = new Map<string, ReportedTest[]>();
  for (const suite of report.suites) {
    const alone = { config: report.config, suites: [suite] } as unknown as Parameters<typeof testsByFile>[0];
    for (const [path, tests] of testsByFile(alone)) {
      const file = fileOf(path, suite.file);
      byFile.set(file, (byFile.get(file) ?? []).concat(tests.map(bounded)));
    }
  }
  const ours = [...byFile.keys()].flatMap((file) => (file.startsWith(OURS) ? file.slice(OURS.length) : []));
  const slugs = new Map(specsAt([...specs, ...ours]).map(({ path, slug }) => [OURS + path, slug]));
  return [...byFile].map(([file, tests]) => {
    const outcome = outcomeOf(tests, knownErrors);
    const slug = slugs.get(file) ?? slugOfFile(file);
    return {
      file,
      slug,
      state: stateOf(outcome),
      durationMs: outcome.durationMs,
      cause: causeOf(outcome, tests, knownErrors),
    };
  });
}

/** The slugs of the files outside our folder. No push lists those, so they are told from all that the project has had. */
export function slugsOfOthers(files: string[]): Map<string, string> {
  return new Map(specsAt(files.filter((file) => !file.startsWith(OURS))).map(({ path, slug }) => [path, slug]));
}

/** A file whose tests fell to several shards is judged as if they had run in one. */
export function together(part: Result, other: Result | undefined): Result {
  if (!other) return part;
  const [worst = part] = [part, other]
    .filter(({ state }) => state !== 'skipped')
    .sort((a, b) => byWorst(a.state, b.state));
  const skipped = [part, other].flatMap(({ cause }) => cause?.skipped ?? []).slice(0, MOST_SKIPPED);
  return {
    state: worst.state,
    durationMs: part.durationMs + other.durationMs,
    cause: skipped.length > 0 ? { ...worst.cause, skipped } : worst.cause,
  };
}

export function errorsOf({ errors }: Report): string[] {
  return errors
    .slice(0, MOST_ERRORS)
    .map((error) => storable(toFailure({ message: readable(error.message ?? error.value) }).message, LONGEST_MESSAGE));
}

/** A name that stays the same wherever the checkout lies, and whichever folder Playwright took for its root. */
function fileOf(absolute: string, relative: string): string {
  const path = `/${absolute.replaceAll('\\', '/')}`;
  const at = path.lastIndexOf(`/${OURS}`);
  return oneLine(at < 0 ? relative.replaceAll('\\', '/') : path.slice(at + 1)).toWellFormed();
}

/** The verdict's patterns are made for Playwright's messages, not for megabytes of anything. */
function readable(message = 'Unknown error'): string {
  return message.slice(0, LONGEST_READ).replace(/\n{3,}/g, '\n\n');
}

function bounded(test: ReportedTest): ReportedTest {
  if (test.results.every(({ errors }) => errors.length === 0)) return test;
  const results = test.results.map((result) => ({
    ...result,
    errors: result.errors.slice(0, MOST_ERRORS).map((error) => ({ ...error, message: readable(error.message) })),
  }));
  return { ...test, results };
}

/** A test that is skipped in one browser is common, and must not keep its file from ever passing. */
function stateOf({ status, verdict, restPassed }: Outcome): State {
  if (!verdict || restPassed) return 'passed';
  return status === 'failed' || status === 'flaky' || verdict.kind === 'blocked' ? verdict.kind : 'skipped';
}

const line = (text?: string) => text && storable(oneLine(text), LONGEST_LINE);
const nameOf = ({ projectName, title }: ReportedTest) => line(projectName ? `[${projectName}] ${title}` : title) ?? '';

function causeOf({ verdict, failure }: Outcome, tests: ReportedTest[], knownErrors: string[]): Cause | undefined {
  if (!verdict) return undefined;
  const failed = verdictOf(tests, knownErrors)?.test;
  const skipped = tests.filter(({ expectedStatus }) => expectedStatus !== 'passed').slice(0, MOST_SKIPPED);
  return {
    reason: line(verdict.reason),
    test: failed && nameOf(failed),
    locator: line(failure && locatorOf(failure.message)),
    step: line(failure?.step),
    message: failure && storable(failure.message, LONGEST_MESSAGE),
    at: line(failure?.file && `${posix.basename(failure.file.replaceAll('\\', '/'))}:${failure.line}`),
    skipped: skipped.length > 0 ? skipped.map(nameOf) : undefined,
  };
}

function storable(text: string, most: number): string {
  const plain = stripVTControlCharacters(text).replace(/(?![\n\t])\p{Cc}/gu, '');
  return (plain.length > most ? `${plain.slice(0, most)}…` : plain).toWellFormed();
}
