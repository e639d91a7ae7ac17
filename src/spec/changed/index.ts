// Footprints: which functions of the app each spec runs, so that a later run can skip the specs that an edit cannot affect.
import { messageOf } from '../../project/errors.ts';
import { readTree } from '../../project/file-ids.ts';
import { portablePath } from '../../project/paths.ts';
import { readPlaywrightSettings } from '../../project/playwright-config.ts';
import type { Project } from '../../project/project.ts';
import { isLocal } from '../../project/target.ts';
import { splitArguments } from '../run/playwright-args.ts';
import type { SpecFile } from '../spec-files.ts';
import { conditionsOf } from './conditions.ts';
import { serverRendererOf } from './elsewhere.ts';
import { Files } from './files.ts';
import { Recorder } from './record.ts';
import { everything, type Selection, selectSpecs } from './select.ts';

/** Under any other of Playwright's options, a pass may not be a pass of the whole spec as its config has it. */
const HARMLESS =
  /^(-[jx]|--(workers|retries|(add-)?reporter|headed|quiet|max-failures|repeat-each|output|trace|fail-on-flaky-tests|forbid-only|fully-parallel))$/;

interface Changes {
  /** `all` is every spec of the project. */
  select(all: SpecFile[]): Promise<Selection>;
  /** Nothing when this run cannot give footprints. */
  record(specs: SpecFile[]): Promise<Recorder | undefined>;
}

/** Reads the files as they are now, before the specs of `groups`, which are by target, run. */
export async function changesFor(
  project: Project,
  groups: Map<string, SpecFile[]>,
  { askedBy, playwrightArgs = [] }: { askedBy: 'person' | 'agent'; playwrightArgs?: string[] },
): Promise<Changes> {
  const specs = [...groups.values()].flat();
  const { options, operands } = splitArguments(playwrightArgs);
  const untraced = (reason: string): Changes => ({
    select: async () => everything(specs, reason),
    record: async () => undefined,
  });
  if (process.env.HOVER_FOOTPRINTS === '0') return untraced('HOVER_FOOTPRINTS is 0.');
  if (options.some(({ name }) => name === '--shard')) return untraced('Shards must all divide the same list of specs.');
  if (![...groups.keys()].every(isLocal)) return untraced('The target is another machine, whose code may be any.');
  const tree = readTree(project.root);
  if (!tree) return untraced("The project's files could not all be read.");
  const files = new Files(tree);
  const framework = serverRendererOf(files, portablePath(tree.folder, `${project.root}/package.json`));
  if (framework) return untraced(`With ${framework}, any file may also run on the server.`);

  const { hasWebServer, hasOtherBrowsers } = await readPlaywrightSettings(project);
  const conditions = new Map(
    [...groups].flatMap(([target, group]) => {
      const hash = conditionsOf(project.root, target, hasWebServer);
      return group.map(({ file }) => [file, hash] as const);
    }),
  );
  return {
    async select(all) {
      if (askedBy === 'person' && hasOtherBrowsers)
        return everything(specs, 'The config has Firefox or WebKit projects, and only Chromium tells what ran.');
      return selectSpecs(project, files, { specs, all, conditions }).catch((error) =>
        everything(specs, `The footprints could not be used: ${messageOf(error)}`),
      );
    },
    async record(wanted) {
      if (wanted.length === 0 || operands.length > 0 || !options.every(({ name }) => HARMLESS.test(name)))
        return undefined;
      const recorder = new Recorder(project, files, conditions);
      // The run goes ahead where `.hover/` cannot be written.
      return recorder.begin(wanted).then(
        () => recorder,
        () => undefined,
      );
    },
  };
}
