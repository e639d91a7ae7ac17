import { dirname, join } from 'node:path';
import type { FullConfig, Reporter, Suite, TestCase, TestStep } from '@playwright/test/reporter';
import { messageOf } from '../project/errors.ts';
import type { Project } from '../project/project.ts';
import { findRoot } from '../project/root.ts';
import { leavesOutTests } from '../spec/run/playwright-args.ts';
import { cleanerFor, presentable } from '../spec/run/presentable.ts';
import { promote, readSidecar } from '../spec/sidecar.ts';
import { outcomeOf, type ReportedTest } from '../verdict/index.ts';
import { recordResults } from '../wiki/record.ts';
import { SpecIndex } from '../wiki/specs.ts';

/** A Playwright reporter that keeps each spec's verdict in the wiki, as `hover verify` does. It never fails a run. */
export default class HoverReporter implements Reporter {
  #run?: { config: FullConfig; suite: Suite; startedAt: Date };

  /** Playwright then keeps its own output. */
  printsToStdio(): boolean {
    return false;
  }

  onBegin(config: FullConfig, suite: Suite): void {
    this.#run = { config, suite, startedAt: new Date() };
  }

  async onEnd(): Promise<void> {
    if (!this.#run) return;
    const { config, suite, startedAt } = this.#run;
    const notes = await record(config, suite, startedAt).catch((error) => [`Nothing was kept. ${messageOf(error)}`]);
    for (const note of notes) console.error(`Hoverweave: ${note}`);
  }
}

async function record(config: FullConfig, suite: Suite, startedAt: Date): Promise<string[]> {
  const project: Project = {
    root: findRoot(config.configFile ? dirname(config.configFile) : process.cwd()),
    config: {},
  };
  const tests = new Map<string, TestCase[]>();
  for (const { location, allTests } of suite.suites.flatMap(filesOf))
    tests.set(location, [...(tests.get(location) ?? []), ...allTests]);

  const clean = cleanerFor(project);
  const results = new SpecIndex(project.root, undefined, []).specs.flatMap(({ slug, file: path }) => {
    const file = join(project.root, path);
    const own = tests.get(file) ?? [];
    // A listing has tests and no results.
    if (!own.some((test) => test.results.length > 0)) return [];
    return presentable(project, clean, { slug, file }, outcomeOf(own.map(asReported)));
  });
  const promoted: string[] = [];
  for (const { slug, status } of results) {
    const sidecar = status === 'passed' ? await readSidecar(project, slug).catch(() => undefined) : undefined;
    if (sidecar?.proven === false) promoted.push(slug);
  }
  if (promoted.length > 0) await promote(project, promoted);
  const filtered = process.argv.slice(2).some(leavesOutTests);
  return recordResults(project, results, { startedAt, promoted, filtered });
}

function filesOf(project: Suite) {
  return project.suites.map((file) => ({ location: file.location?.file ?? '', allTests: file.allTests() }));
}

/** The fields of the JSON report that a verdict reads. */
function asReported(test: TestCase): ReportedTest {
  const { title, expectedStatus, annotations, location } = test;
  const results = test.results.map((result) => ({
    ...result,
    steps: ownSteps(result.steps),
    stdout: result.stdout.map((chunk) => ({ text: String(chunk) })),
  }));
  const id = `${test.titlePath().join(':')}:${location.line}`;
  return { id, title, expectedStatus, annotations, results } as unknown as ReportedTest;
}

function ownSteps(steps: TestStep[]): object[] {
  return steps
    .filter(({ category }) => category === 'test.step')
    .map((step) => ({ ...step, steps: ownSteps(step.steps) }));
}
