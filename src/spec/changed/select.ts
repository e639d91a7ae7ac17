// Decides which specs an edit can affect. Whatever is in doubt runs.
import { portablePath } from '../../project/paths.ts';
import type { Project } from '../../project/project.ts';
import { readResults } from '../../wiki/results.ts';
import type { SpecFile } from '../spec-files.ts';
import { isLoneUnitTest, type Surroundings, whyElsewhere } from './elsewhere.ts';
import type { Files } from './files.ts';
import { Imports } from './imports.ts';
import { maskOf, UNSETTLED } from './record.ts';
import { differences, type Footprint, moduleKey, readStore, type Store } from './store.ts';
import { changedUnits, SOURCE_FILE } from './units.ts';
import { whyOutdated } from './untracked.ts';

const MOST_PATHS = 3;

interface Choice {
  slug: string;
  reason: string;
}

export interface Selection {
  ran: Choice[];
  skipped: Choice[];
}

/** What differs from the files of one earlier run. */
interface Edits {
  /** Why any spec may be affected. */
  doubt?: string;
  specs: Set<string>;
  /** The changed units of each source file. */
  units: Map<string, bigint>;
}

export const everything = (specs: SpecFile[], reason: string): Selection => ({
  ran: specs.map(({ slug }) => ({ slug, reason })),
  skipped: [],
});

export async function selectSpecs(
  project: Project,
  files: Files,
  { specs, all, conditions }: { specs: SpecFile[]; all: SpecFile[]; conditions: Map<string, string> },
): Promise<Selection> {
  const store = await readStore(project);
  const pathOf = ({ file }: SpecFile) => portablePath(files.tree.folder, file);
  const entryOf = ({ file }: SpecFile) => store.specs.get(portablePath(project.root, file));
  const untraced = specs.find((spec) => entryOf(spec) === undefined);
  if (untraced) return everything(specs, `${untraced.slug} has no footprint yet.`);

  const editsSince = editsReader(files, store, new Set(all.map(pathOf)));
  const results = readResults(project.root)?.specs ?? {};
  const reasonToRun = (spec: SpecFile): string | undefined => {
    const footprint = entryOf(spec);
    if (typeof footprint !== 'object') return footprint;
    if (results[portablePath(project.root, spec.file)]?.status !== 'passed') return 'The last run did not pass.';
    if (footprint.conditions !== conditions.get(spec.file))
      return 'The target, the browser, the installed packages or a variable changed.';
    const edits = editsSince(footprint.files);
    if (edits.doubt) return edits.doubt;
    if (edits.specs.has(pathOf(spec))) return 'The spec itself changed.';
    const hit = [...edits.units].flatMap(([path, units]) => ((footprint.ran.get(path) ?? 0n) & units ? path : []));
    return hit.length > 0
      ? `Edited code in ${listed(hit)} ran in the last pass.`
      : whyOutdated(files, footprint.untracked);
  };
  const reasons = new Map(specs.map((spec) => [spec, reasonToRun(spec)]));

  // An edit that no spec runs can still keep its file from compiling, so the quickest spec that loads the file runs.
  const traced = specs
    .flatMap((spec) =>
      [entryOf(spec)].flatMap((footprint) => (typeof footprint === 'object' ? { spec, footprint } : [])),
    )
    .sort((a, b) => a.footprint.durationMs - b.footprint.durationMs);
  const editedFor = (footprint: Footprint) => [...editsSince(footprint.files).units.keys()];
  for (const path of new Set(
    traced.flatMap(({ spec, footprint }) => (reasons.get(spec) ? [] : editedFor(footprint))),
  )) {
    const loaders = traced.filter(({ footprint }) => footprint.ran.has(path));
    const isProven = loaders.some(
      ({ spec, footprint }) => reasons.get(spec) || footprint.files.get(path) === files.tree.ids.get(path),
    );
    if (loaders[0] && !isProven) reasons.set(loaders[0].spec, `It shows that ${path} still loads.`);
  }

  const skipped = specs.flatMap((spec) => {
    if (reasons.get(spec)) return [];
    const edits = editsSince((entryOf(spec) as Footprint).files);
    const paths = [...edits.units.keys(), ...edits.specs];
    const reason = paths.length > 0 ? `No edited code in ${listed(paths)} ran in the last pass.` : UNCHANGED;
    return { slug: spec.slug, reason };
  });
  return { ran: [...reasons].flatMap(([{ slug }, reason]) => (reason ? { slug, reason } : [])), skipped };
}

const UNCHANGED = 'Nothing has changed since the last pass.';

function listed(paths: string[]): string {
  const more = paths.length > MOST_PATHS ? ` and ${paths.length - MOST_PATHS} more` : '';
  return paths.slice(0, MOST_PATHS).join(', ') + more;
}

function editsReader(files: Files, { modules }: Store, specs: Set<string>): (before: Footprint['files']) => Edits {
  const loaded = new Set([...modules.values()].map(({ path }) => path));
  let known: Surroundings | undefined;
  const surroundings = () => {
    known ??= { files, imports: new Imports(files), loaded, specs };
    return known;
  };

  /** The units that changed, or why that says too little. */
  function editTo(path: string, was: string | undefined): number[] | string {
    if (was === UNSETTLED) return `${path} changed during the last run. If the app writes it, have git ignore it.`;
    if (was === undefined) return `${path} is new.`;
    if (!files.tree.ids.has(path)) return `${path} was deleted or renamed.`;
    if (specs.has(path)) {
      const user = surroundings()
        .imports.of(path)
        .find(({ isLazy }) => !isLazy);
      return user ? `${path} changed, and ${user.importer} may use it.` : [];
    }
    if (isLoneUnitTest(path, files, () => surroundings().imports)) return [];
    if (!SOURCE_FILE.test(path)) return `${path} changed, and only scripts can be traced.`;
    const module = modules.get(moduleKey(path, was));
    if (!module) return `${path} changed, and no spec's browser loaded it, so it may be server, config or test code.`;
    const source = files.source(path);
    if (!source) return `${path} does not parse.`;
    const units = changedUnits(module.top, source.top);
    if (units.includes(0)) return `${path} changed at its top level, or in what it imports.`;
    const elsewhere = whyElsewhere(path, surroundings());
    return elsewhere ? `${path} changed, and ${elsewhere}.` : units;
  }

  const read = new Map<Footprint['files'], Edits>();
  return (before) => {
    const edits: Edits = read.get(before) ?? { specs: new Set(), units: new Map() };
    if (read.has(before)) return edits;
    read.set(before, edits);
    for (const path of differences(before, files.tree.ids)) {
      const edit = editTo(path, before.get(path));
      if (typeof edit === 'string') return Object.assign(edits, { doubt: edit });
      if (specs.has(path)) edits.specs.add(path);
      else edits.units.set(path, maskOf(edit));
    }
    return edits;
  };
}
