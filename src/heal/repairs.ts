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
  const repairs = visits.flatMap(({ chain, call, repaired, inserted, evidence = [], bindings }): Repair[] => {
    const { file = root, line = 0 } = chain.at(-1)?.site ?? call ?? {};
    const place = { file: portablePath(root, file), line };
    const lines = inserted?.flatMap((step) => printStep(step, new Printer(), false));
    return [
      ...(lines ? [{ ...place, to: lines, evidence: ['done by the agent'] }] : []),
      ...(repaired
        ? [{ ...place, from: locatorText(chain, bindings), to: [locatorText(repaired, bindings)], evidence }]
        : []),
    ];
  });
  // A loop, or a variable that is used twice, comes to one place more than once.
  const keyOf = ({ file, line, from }: Repair) => `${file}:${line}:${from}`;
  return repairs.filter((repair, index) => repairs.findIndex((other) => keyOf(other) === keyOf(repair)) === index);
}
