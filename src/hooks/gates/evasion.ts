import { slugOfFile } from '../../project/spec-names.ts';
import { readOverview } from '../../wiki/overview.ts';
import { brief, bullets } from '../text.ts';

export interface Evasion {
  /** The specs whose line on the map has lost them, or one of its assertions. */
  slugs: string[];
  report: string[];
  /** The specs that are gone, whether or not the map misses them. */
  deleted: string[];
}

/** What was done to specs that were red, other than making them pass. A run sees none of it. */
export function evasionOf(root: string, wereRed: string[]): Evasion {
  if (wereRed.length === 0) return { slugs: [], report: [], deleted: [] };
  const { lines, findings, specs } = readOverview(root);
  const errorsOn = (slug: string) => {
    const rows = lines
      .filter(
        (line) =>
          line.specs.some((spec) => spec.slug === slug) ||
          line.missingSpecs.some((name) => slugOfFile(name) === slugOfFile(slug)),
      )
      .map(({ row }) => row);
    return findings.filter(({ severity, row = 0 }) => severity === 'error' && rows.includes(row));
  };
  return {
    slugs: wereRed.filter((slug) => errorsOn(slug).length > 0),
    report: bullets([...new Set(wereRed.flatMap(errorsOn))], 10, ({ message, fix }) => brief(`${message} ${fix}`, 400)),
    deleted: wereRed.filter((slug) => !specs.some((spec) => spec.slug === slug)),
  };
}
