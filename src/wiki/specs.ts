import { existsSync, readdirSync, readFileSync, statSync } from 'node:fs';
import { existingFiles, portablePath } from '../project/paths.ts';
import { PLAYWRIGHT_CONFIG_FILES, SPECS_FOLDER } from '../project/root.ts';
import { type FoundSpec, SUPPORT_FILE, specsIn } from '../project/spec-names.ts';
import { noting, RESULTS_FILE, type Unreadable } from './read.ts';
import { readReports } from './reports.ts';
import { type LastRun, readResults, type SpecState, stateOf } from './results.ts';
import { type Claim, readSpecText } from './spec-text.ts';

export interface SpecOverview {
  slug: string;
  /** Relative to the project's root. */
  file: string;
  state: SpecState;
  /** Why it is not green. */
  reason?: string;
  lastRun?: LastRun;
  /** The criteria that it asserts. */
  claims: Claim[];
}

const MAY_BE_GONE = { throwIfNoEntry: false };
const AS_TEXT = { encoding: 'utf8' } as const;
const MOST_OPENED_IN_A_HURRY = 150;
const SEARCH_DEPTH = 3;
const MOST_FOLDERS_SEARCHED = 300;

/** The spec files with their last verdicts, and the way from a name on the map to one of them. */
export class SpecIndex {
  readonly specs: SpecOverview[] = [];
  /** Relative to the root. */
  readonly folder: string;
  readonly #root: string;
  readonly #byName = new Map<string, SpecOverview[]>();
  #support?: string;

  /** With `essential`, a large suite has only the specs of those names opened, and the rest go by their last run. */
  constructor(root: string, specsDir: string | undefined, unreadable: Unreadable[], essential?: string[]) {
    this.#root = root;
    const results = noting(unreadable, RESULTS_FILE, () => readResults(root));
    this.folder =
      specsDir && existsSync(specsDir) ? portablePath(root, specsDir) : findSpecsFolder(root, results?.specsDir);
    for (const found of specsIn(`${root}/${this.folder}`)) this.#add(found, results?.specs);

    // Once every spec has a result of ours, only a report that came after those can add anything.
    const isComplete = results && this.specs.every(({ lastRun }) => lastRun);
    const since = isComplete ? statSync(`${root}/${RESULTS_FILE}`).mtimeMs : 0;
    for (const [file, run] of readReports(root, since, unreadable))
      for (const spec of this.named(file))
        if (!spec.lastRun || spec.lastRun.at < run.at)
          Object.assign(spec, { lastRun: run, state: stateOf(run), reason: run.reason });
    const isHurried = essential && this.specs.length > MOST_OPENED_IN_A_HURRY;
    for (const spec of isHurried ? essential.flatMap((name) => this.named(name)) : this.specs) this.#readSource(spec);
  }

  /** The specs that a file name or a path stands for. Several, when folders hold files of one name. */
  named(written: string): SpecOverview[] {
    const exact = this.#byName.get(written);
    if (exact) return exact;
    const path = written.normalize().replaceAll('\\', '/');
    const name = path.slice(path.lastIndexOf('/') + 1);
    const alike = this.#byName.get(name) ?? this.#byName.get(name.slice(name.lastIndexOf(' ') + 1)) ?? [];
    if (alike.length < 2) return alike;
    const tail = `/${path.replace(/^(?:\.{0,2}\/)+/, '')}`;
    const below = (file: string) => file.slice(this.folder.length).normalize();
    const direct = alike.filter(({ file }) => below(file) === tail || tail.endsWith(`/${file.normalize()}`));
    return direct.length > 0 ? direct : alike.filter(({ file }) => `/${file.normalize()}`.endsWith(tail));
  }

  /** Whether Hoverweave saved it, rather than a person or another tool. */
  hasSidecar({ slug }: SpecOverview): boolean {
    return existsSync(`${this.#root}/.hover/specs/${slug}.json`);
  }

  /** Results are not committed, so in a fresh clone only the sidecar knows that a spec was never proven. */
  noteIfUnproven(spec: SpecOverview): void {
    if (spec.state !== 'unrun' && spec.state !== 'blocked') return;
    if (this.hasSidecar(spec) && /"proven"\s*:\s*false/.test(this.#text(`.hover/specs/${spec.slug}.json`)))
      spec.state = 'unproven';
  }

  #add({ slug, path, name }: FoundSpec, runs: Record<string, LastRun> | undefined): void {
    const file = `${this.folder}/${path}`;
    const lastRun = runs?.[file] ?? undefined;
    const state = lastRun ? stateOf(lastRun) : 'unrun';
    const spec: SpecOverview = { slug, file, state, reason: lastRun?.reason, lastRun, claims: [] };
    this.specs.push(spec);
    const key = name.normalize();
    const alike = this.#byName.get(key);
    if (alike) alike.push(spec);
    else this.#byName.set(key, [spec]);
  }

  #readSource(spec: SpecOverview): void {
    const known = spec.lastRun;
    const { claims = spec.claims, skipped } =
      known?.stamp && known.stamp === stampOf(`${this.#root}/${spec.file}`)
        ? known
        : readSpecText(this.#text(spec.file), this.#readSupport);
    spec.claims = claims;
    if (skipped && spec.state !== 'red' && spec.state !== 'drifted') {
      spec.state = 'skipped';
      spec.reason = `It is marked ${skipped}.`;
    }
  }

  readonly #readSupport = () => {
    this.#support ??= this.#text(`${this.folder}/${SUPPORT_FILE}`);
    return this.#support;
  };

  #text(file: string): string {
    try {
      return readFileSync(`${this.#root}/${file}`, AS_TEXT);
    } catch {
      // Deleted since it was listed, or not ours to read: either way it asserts nothing.
      return '';
    }
  }
}

function stampOf(file: string): number | undefined {
  const stat = statSync(file, MAY_BE_GONE);
  return stat && Math.round(stat.ctimeMs * 1000) + stat.size;
}

/** What a spec's source says, to be kept with its result. Nothing, if that rests on the support file too. */
export function sourceToKeep(file: string): Partial<LastRun> | undefined {
  if (!existsSync(file)) return undefined;
  const stamp = stampOf(file);
  let standsAlone = true;
  const { claims, skipped } = readSpecText(readFileSync(file, 'utf8'), () => {
    standsAlone = false;
    return '';
  });
  return standsAlone ? { stamp, claims: claims.length > 0 ? claims : undefined, skipped } : undefined;
}

/** The Playwright config decides, but loading it takes a second. The last run remembers; failing that, we look. */
function findSpecsFolder(root: string, remembered: unknown): string {
  if (typeof remembered === 'string' && existsSync(`${root}/${remembered}`)) return remembered;
  if (existsSync(`${root}/${SPECS_FOLDER}`) || existingFiles(root, PLAYWRIGHT_CONFIG_FILES).length === 0)
    return SPECS_FOLDER;
  const queue = [''];
  for (const folder of queue) {
    const isOtherProject = folder !== '' && existsSync(`${root}/${folder}.hover`);
    if (isOtherProject) continue;
    if (existsSync(`${root}/${folder}${SPECS_FOLDER}`)) return folder + SPECS_FOLDER;
    if (folder.split('/').length > SEARCH_DEPTH || queue.length > MOST_FOLDERS_SEARCHED) continue;
    queue.push(...foldersIn(`${root}/${folder}`).map((name) => `${folder}${name}/`));
  }
  return SPECS_FOLDER;
}

function foldersIn(folder: string): string[] {
  try {
    return readdirSync(folder, { withFileTypes: true })
      .filter((entry) => entry.isDirectory() && !/^(?:\.|(?:node_modules|dist|build|coverage)$)/.test(entry.name))
      .map(({ name }) => name)
      .sort((a, b) => Number(/test|e2e|playwright/.test(b)) - Number(/test|e2e|playwright/.test(a)));
  } catch {
    return [];
  }
}
