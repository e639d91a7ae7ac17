import type { JSONReport } from '@playwright/test/reporter';
import { changesFor } from '../../src/spec/changed/index.ts';
import { listSpecs, slugOfFile } from '../../src/spec/spec-files.ts';
import { type Fault, inserted } from './faults.ts';
import { APP, SPECS } from './screens.ts';
import type { Stage } from './stage.ts';

export interface Trial extends Fault {
  ran: string[];
  skipped: string[];
  /** The specs that came to the fault. */
  reached: string[];
  /** The skipped specs that it could have failed. */
  missed: string[];
}

/**
 * Asks what each fault alone would skip, and checks all the answers in one plain run. In it each spec meets every fault
 * for which it was skipped. They cannot hide each other: the spec runs as ever until the first, which reports itself.
 */
export async function tryFaults(stage: Stage, faults: Fault[]): Promise<{ trials: Trial[]; failed: string[] }> {
  const project = { root: stage.root, config: {} };
  const specs = await listSpecs(project);
  const choices = [];
  for (const fault of faults) {
    stage.write(fault.file, fault.text);
    const changes = await changesFor(project, new Map([[stage.url, specs]]), { askedBy: 'person' });
    const { ran, skipped } = await changes.select(specs);
    choices.push({ ...fault, ran: ran.map(({ slug }) => slug), skipped: skipped.map(({ slug }) => slug) });
    stage.write(fault.file, APP[fault.file]);
  }

  for (const [file, text] of Object.entries(APP))
    stage.write(
      file,
      inserted(
        text,
        faults.flatMap((fault) => (fault.file === file && fault.tripwire) || []),
      ),
    );
  for (const { slug } of specs) {
    const armed = choices.flatMap(({ id, skipped }) => (skipped.includes(slug) ? `<${id}>` : []));
    const agent = `test.use({ userAgent: '${slug} ${armed.join('')}' });\n`;
    stage.write(`__vibe_tests__/${slug}.spec.ts`, SPECS[slug]?.replace(/^(?=test\()/m, agent));
  }
  const report: JSONReport = JSON.parse(await stage.playwright('--reporter=json'));
  if (report.suites.length !== specs.length) throw new Error(`Not every spec ran: ${JSON.stringify(report.errors)}`);
  const failed = report.suites.flatMap(({ file, specs }) => (specs.every(({ ok }) => ok) ? [] : slugOfFile(file)));

  const trials = choices.map((choice) => {
    const reached = specs.flatMap(({ slug }) => (stage.tripped.has(`${slug} ${choice.id}`) ? slug : []));
    // Any other kind of fault may break any spec.
    const missed = choice.skipped.filter((slug) => !choice.tripwire || reached.includes(slug));
    return { ...choice, reached, missed };
  });
  return { trials, failed };
}
