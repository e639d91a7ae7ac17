import { join, resolve } from 'node:path';
import type { JSONReport } from '@playwright/test/reporter';
import { readReport } from '../../cloud/schema.ts';
import { writeFileSafely } from '../../project/files.ts';
import { portablePath } from '../../project/paths.ts';
import type { Project } from '../../project/project.ts';
import type { Verification } from '../../spec/verify.ts';
import { baselinesWrittenBy } from '../../verdict/checks.ts';
import { type SpecResult, testsByFile } from '../../verdict/index.ts';
import { maskReport, secretsToStrip } from './secrets.ts';

interface Verified {
  /** One for each time that Playwright was started. None when the app was down. */
  reports: JSONReport[];
  verification: Verification;
  /** As typed: `2/4`. */
  shard?: string;
}

/** Writes all of a verification as one Playwright JSON report. */
export async function writeReport(project: Project, file: string, { reports, verification, shard }: Verified) {
  const rootDir = reports[0]?.config.rootDir ?? project.root;
  reports.forEach(failNewBaselines);
  const suites = reports.flatMap((report) => report.suites);
  const ran = new Set(suites.flatMap((suite) => (hasRun(suite) ? resolve(rootDir, suite.file) : [])));
  const neverRan = verification.results.filter(({ file, failure }) => failure && !ran.has(join(project.root, file)));
  const [current, total] = shard?.split('/').map(Number) ?? [];
  const whole = {
    config: { rootDir, shard: shard ? { current, total } : null },
    suites: [
      ...suites,
      ...neverRan.map((result) => asSuite(portablePath(rootDir, join(project.root, result.file)), result)),
    ],
    errors: verification.errors.map((message) => ({ message })),
    stats: {
      startTime: new Date(Date.now() - verification.durationMs).toISOString(),
      duration: verification.durationMs,
    },
  };
  const report = maskReport(readReport(whole, 'The report'), secretsToStrip(project));
  await writeFileSafely(resolve(file), `${JSON.stringify(report)}\n`);
}

/** Playwright passes a test that wrote a baseline, and says so only in its output, which the report leaves out. */
function failNewBaselines(report: JSONReport): void {
  for (const attempt of [...testsByFile(report).values()].flat().flatMap(({ results }) => results)) {
    const [baseline] = attempt.status === 'passed' ? baselinesWrittenBy(attempt) : [];
    const message = `A snapshot doesn't exist at ${baseline}, writing actual.`;
    if (baseline) Object.assign(attempt, { status: 'failed', errors: [{ message }] });
  }
}

function hasRun({ specs, suites = [] }: JSONReport['suites'][number]): boolean {
  return specs.some(({ tests }) => tests.some(({ results }) => results.length > 0)) || suites.some(hasRun);
}

/** Playwright reports nothing for a file that did not load or that something else kept from running. */
function asSuite(file: string, { slug, failure, verdict }: SpecResult) {
  const status = verdict?.kind === 'blocked' ? 'interrupted' : 'failed';
  const results = [{ status, errors: [{ message: failure?.message }] }];
  return { title: file, file, specs: [{ title: slug, tests: [{ results }] }] };
}
