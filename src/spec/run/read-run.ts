import { resolve } from 'node:path';
import { pathToFileURL } from 'node:url';
import type { JSONReport, TestError } from '@playwright/test/reporter';
import { type Failure, type Outcome, outcomeOf, testsByFile, toFailure, verdictOfError } from '../../verdict/index.ts';

/** The outcome of each file in a report, by its path on this platform. */
export function outcomesIn(report: JSONReport, knownErrors?: string[]): Map<string, Outcome> {
  return new Map([...testsByFile(report)].map(([file, tests]) => [resolve(file), outcomeOf(tests, knownErrors)]));
}

/** The errors outside any test. "No tests found" is not one: each spec gets a status of its own for that. */
export function errorsIn(report: JSONReport): TestError[] {
  return report.errors.filter(({ message }) => !/^(Error: )?No tests found/.test(message ?? ''));
}

/** The files that did not load or hold a `.only`. Either makes Playwright refuse the whole run. */
export function unloadable(report: JSONReport, files: string[]): Map<string, Outcome> {
  if (testsByFile(report).size > 0 && report.stats.expected + report.stats.unexpected + report.stats.flaky > 0)
    return new Map();
  const broken = new Map<string, Outcome>();
  for (const error of errorsIn(report)) {
    const trail = `${error.location?.file}\n${error.message}\n${error.stack}`;
    const file = files.find((each) => trail.includes(each) || trail.includes(pathToFileURL(each).href));
    if (file && !broken.has(file)) broken.set(file, notLoaded(toFailure(error)));
  }
  return broken;
}

function notLoaded(failure: Failure): Outcome {
  if (failure.message.includes("focused with '.only'")) {
    const reason = 'The file has a `.only`, which would leave other tests out. Remove it.';
    return {
      status: 'failed',
      durationMs: 0,
      failure: { ...failure, message: reason },
      verdict: { kind: 'unclear', reason },
    };
  }
  const verdict = verdictOfError(failure.message);
  const reason = 'The file could not be loaded.';
  return {
    status: 'failed',
    durationMs: 0,
    failure,
    verdict: verdict.kind === 'blocked' ? verdict : { kind: 'unclear', reason },
  };
}

/** The outcome of a spec that something outside it kept from running. */
export function blockedBy(failure: Failure, reason: string): Outcome {
  const verdict = verdictOfError(failure.message);
  return {
    status: 'failed',
    durationMs: 0,
    failure,
    verdict: verdict.kind === 'blocked' ? verdict : { kind: 'blocked', reason },
  };
}
