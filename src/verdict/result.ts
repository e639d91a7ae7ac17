import { baselinesWrittenBy, NEW_BASELINE } from './checks.ts';
import { type Failure, failureOf, lastFailedAttempt, type ReportedTest } from './report.ts';
import { type Verdict, verdictOf } from './verdict.ts';

export interface SpecResult {
  slug: string;
  /** Relative to the project's root, as `failure.file` is. */
  file: string;
  /** Only `passed` is green. */
  status: 'passed' | 'failed' | 'flaky' | 'skipped' | 'unproven' | 'empty';
  durationMs: number;
  failure?: Failure;
  /** On every result but a pass. */
  verdict?: Verdict;
  /** Some tests are marked as skipped or failing, and went as marked. There are others, and they all passed. */
  restPassed?: true;
}

export type Outcome = Omit<SpecResult, 'slug' | 'file'>;

/** What became of one spec file, from its tests in a Playwright JSON report. */
export function outcomeOf(tests: ReportedTest[], knownErrors?: string[]): Outcome {
  const attempts = tests.flatMap((test) => test.results);
  const durationMs = Math.round(attempts.reduce((sum, { duration }) => sum + Math.max(duration, 0), 0));
  const notGreen = (status: Outcome['status'], reason: string): Outcome => ({
    status,
    durationMs,
    verdict: { kind: 'unclear', reason },
  });
  if (tests.length === 0) return notGreen('empty', "The file has no test, or the config's grep leaves them all out.");

  const judged = verdictOf(tests, knownErrors);
  const attempt = judged && lastFailedAttempt(judged.test);
  if (judged && attempt) {
    const status = judged.verdict.kind === 'flaky' ? 'flaky' : 'failed';
    return { status, durationMs, failure: failureOf(attempt), verdict: judged.verdict };
  }
  if (attempts.some((each) => baselinesWrittenBy(each).length > 0))
    return { status: 'unproven', durationMs, verdict: NEW_BASELINE };
  const wentAsMarked = tests.every((test) => test.results.at(-1)?.status === test.expectedStatus);
  const rest = wentAsMarked && tests.some((test) => test.expectedStatus === 'passed') && { restPassed: true as const };
  const inverted = tests.find((test) => test.expectedStatus === 'failed');
  if (inverted)
    return { ...notGreen('failed', `"${inverted.title}" is marked test.fail, so it proves nothing.`), ...rest };
  const idle = tests.find((test) => test.results.at(-1)?.status !== 'passed');
  if (!idle) return { status: 'passed', durationMs };
  if (idle.expectedStatus === 'skipped') {
    const mark = idle.annotations.some(({ type }) => type === 'fixme') ? 'test.fixme' : 'test.skip';
    return { ...notGreen('skipped', `"${idle.title}" is marked ${mark}.`), ...rest };
  }
  return {
    status: 'skipped',
    durationMs,
    verdict: { kind: 'blocked', reason: 'The run stopped before this spec ended.' },
  };
}
