export { APP_ERROR, errorMark, type Failure, type ReportedTest, testsByFile, toFailure } from './report.ts';
export { type Outcome, outcomeOf, type SpecResult } from './result.ts';
export { locatorOf, PRECEDENCE, type Verdict, verdictOf, verdictOfError } from './verdict.ts';
