import { posix } from 'node:path';
import { stripVTControlCharacters } from 'node:util';
import type {
  JSONReport,
  JSONReportSuite,
  JSONReportTest,
  JSONReportTestResult,
  JSONReportTestStep,
  Location,
} from '@playwright/test/reporter';

/** The type of the annotation that records a server error or an uncaught error in the page. */
export const APP_ERROR = 'hover:app-error';

export type ReportedTest = JSONReportTest & { id: string; title: string };

export interface Failure {
  message: string;
  /** The title of the `test.step` that failed. */
  step?: string;
  file?: string;
  line?: number;
}

/** A report's tests by the absolute path of their file, with forward slashes. */
export function testsByFile(report: JSONReport): Map<string, ReportedTest[]> {
  return new Map(report.suites.map((suite) => [posix.join(report.config.rootDir, suite.file), testsIn(suite)]));
}

function testsIn(suite: JSONReportSuite): ReportedTest[] {
  const own = suite.specs.flatMap(({ tests, title, line, column }) =>
    tests.map((test) => ({ ...test, title, id: `${test.projectName}:${suite.title}:${title}:${line}:${column}` })),
  );
  return [...own, ...(suite.suites ?? []).flatMap(testsIn)];
}

export function lastFailedAttempt(test: JSONReportTest): JSONReportTestResult | undefined {
  return test.results.findLast(({ status }) => status === 'failed' || status === 'timedOut');
}

export function failureOf(attempt: JSONReportTestResult): Failure {
  const [first, ...later] = attempt.errors.map(toFailure);
  // A test's timeout comes first and says nothing. The call that it cut short comes next.
  const cutShort = /^Test timeout of \d+ms exceeded\.$/.test(first?.message ?? '') ? later[0] : undefined;
  return { ...(cutShort ?? first ?? { message: 'The test failed.' }), step: failedStep(attempt.steps) };
}

/** An error without colours, code frame or stack. */
export function toFailure(error: { message?: string; value?: string; location?: Location }): Failure {
  const text = stripVTControlCharacters(error.message ?? error.value ?? 'Unknown error');
  const [message = ''] = text.split(/\n+(?: *>? *\d+ \|| {4}at .*:\d+| {3}at \S+:\d+\n)/);
  return { message: message.trim(), file: error.location?.file, line: error.location?.line };
}

/** What stays the same when an error of the app happens again. */
export function errorMark(error: string): string {
  const [line = ''] = error.split('\n');
  return line
    .replace(/\?\S*| answered(?= \d+$)/g, '')
    .replace(/\w*\d\w*/g, '#')
    .slice(0, 120)
    .toWellFormed();
}

export function appErrorsOf(test: JSONReportTest, attempt: JSONReportTestResult): string[] {
  // Playwright 1.49 keeps annotations on the test only.
  const annotations = attempt.annotations ?? test.annotations;
  return annotations.flatMap(({ type, description }) => (type === APP_ERROR && description) || []);
}

/** The innermost one. A step that was still running when the test timed out has no duration. */
function failedStep(steps: JSONReportTestStep[] = []): string | undefined {
  const step = steps.findLast(({ error, duration }) => error || duration < 0);
  return step && (failedStep(step.steps) ?? step.title);
}
