import type { Reporter, Suite, TestCase, TestResult } from '@playwright/test/reporter';
import type { Progress } from './plan.ts';

const send = (progress: Progress) => process.connected && process.send?.(progress, () => {});

/** Tells the process that started the run how far it is. */
export default class ProgressReporter implements Reporter {
  onBegin(_: unknown, suite: Suite): void {
    send({ type: 'begin', tests: suite.allTests().length });
  }

  onTestEnd({ location, title }: TestCase, { status, duration, retry }: TestResult): void {
    send({ type: 'test', file: location.file, title, status, durationMs: duration, retry });
  }

  /** What a web server prints is the only clue when it does not start. */
  onStdErr(chunk: string | Buffer, test?: TestCase): void {
    if (!test) process.stderr.write(chunk);
  }
}
