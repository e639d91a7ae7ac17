import { portablePath } from '../project/paths.ts';
import type { Project } from '../project/project.ts';
import { locatorText } from '../spec/controls.ts';
import { Printer } from '../spec/print/printer.ts';
import { printStep } from '../spec/print/steps.ts';
import type { Visit } from './visit.ts';

/** One change to a spec, for people. */
export interface Repair {
  file: string;
  line: number;
  /** The old locator. Absent for inserted steps. */
  from?: string;
  to: string[];
  evidence: string[];
}

export function repairsIn({ root }: Project, visits: Visit[]): Repair[] {
  // A loop, or a variable that is used twice, comes to one place more than once.
  const repairs = new Map<string, Repair>();
  for (const { chain, call, repaired, inserted, evidence = [], bindings } of visits.toReversed()) {
    const site = chain.at(-1)?.site ?? call;
    const place = { file: portablePath(root, site?.file ?? root), line: site?.line ?? 0 };
    const to = inserted?.flatMap((step) => printStep(step, new Printer(), false));
    const add = (kind: string, repair: Repair) => repairs.set(kind + JSON.stringify(site), repair);
    if (repaired)
      add('change', { ...place, from: locatorText(chain, bindings), to: [locatorText(repaired, bindings)], evidence });
    if (to) add('insertion', { ...place, to, evidence: ['done by the agent'] });
  }
  return [...repairs.values()].reverse();
}
