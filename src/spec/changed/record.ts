// Turns the traces of a run into the footprints of the specs that passed.
import { existsSync, readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { messageOf } from '../../project/errors.ts';
import { readFileIds } from '../../project/file-ids.ts';
import { portablePath } from '../../project/paths.ts';
import type { Project } from '../../project/project.ts';
import type { SpecResult } from '../../verdict/index.ts';
import type { SpecFile } from '../spec-files.ts';
import type { Files } from './files.ts';
import { type Origins, originsOf, unitsRun } from './origins.ts';
import { differences, type Footprint, moduleKey, updateStore } from './store.ts';
import { type ScriptUse, TRACE_ENDING, type Trace } from './trace.ts';
import { type Stamps, Untracked } from './untracked.ts';

/** In place of the id of a file that changed while the specs ran. Nobody knows which version they saw. */
export const UNSETTLED = 'unsettled';
const UNFINISHED = 'The last run did not pass or did not finish.';
/** Playwright sees neither the requests of these nor their coverage. */
const HIDDEN_THREAD = /\bnew\s+SharedWorker\b|[wW]orklet\s*\.\s*addModule\b/;

/** Rewritten during a run and the same after it, as by a stash. Apps rewrite data and declarations themselves. */
const EDITED_BY_HAND = /(?<!\.d)\.([cm]?[jt]sx?|vue|svelte|html|css|s[ac]ss|less|py|rb|php|go)$/;

interface Reach {
  ran: Footprint['ran'];
  untracked?: Stamps;
  gap?: string;
}

export class Recorder {
  readonly #project: Project;
  readonly #files: Files;
  /** The conditions of each spec, by its absolute path. */
  readonly #conditions: Map<string, string>;
  readonly #reaches = new Map<string, Reach>();
  /** When the first browser context opened. Web servers have written what they generate by then. */
  #openedAt = Number.POSITIVE_INFINITY;
  #failure?: string;

  constructor(project: Project, files: Files, conditions: Map<string, string>) {
    this.#project = project;
    this.#files = files;
    this.#conditions = conditions;
  }

  /** A run that is cancelled or killed must not leave its specs vouched for. */
  begin(specs: SpecFile[]): Promise<void> {
    const { root } = this.#project;
    return updateStore(this.#project, (store) => {
      for (const file of store.specs.keys()) if (!existsSync(join(root, file))) store.specs.delete(file);
      for (const { file } of specs) store.specs.set(portablePath(root, file), UNFINISHED);
    });
  }

  readonly readTraces = async (folder: string): Promise<void> => {
    try {
      if (existsSync(folder)) this.#read(folder);
    } catch (error) {
      this.#failure = messageOf(error);
    }
  };

  /** Gives notes for the user, also in place of an error: the verdict stands without footprints. */
  async finish(results: SpecResult[]): Promise<string[]> {
    const passed = results.filter(({ status }) => status === 'passed');
    if (passed.length > 0 && !this.#failure)
      await this.#keep(passed).catch((error) => {
        this.#failure = messageOf(error);
      });
    return this.#failure ? [`What the specs ran was not recorded, so they will all run again. ${this.#failure}`] : [];
  }

  #read(folder: string): void {
    const read = (name: string) => readFileSync(join(folder, name), 'utf8');
    const names = new Set(readdirSync(folder));
    const untracked = new Untracked(this.#files, this.#project.root);
    const origins = new Map<string, Origins & { stamps: Stamps }>();
    const known = new Map<string, Reach>();

    const follow = (id: string, url: string) => {
      const map = names.has(`${id}.map`) ? read(`${id}.map`) : undefined;
      const origin = this.#withThreads(originsOf(this.#files, url, read(`${id}.js`), map));
      const { stamps, gap } = untracked.behind(origin);
      return { ...origin, stamps, gap: origin.gap ?? gap };
    };
    const reachOfScript = ({ id, url, ranges }: ScriptUse): Reach => {
      const origin = origins.get(id) ?? follow(id, url);
      origins.set(id, origin);
      const key = id + ranges;
      const reach = known.get(key) ?? {
        ran: bitsOf(unitsRun(origin, ranges)),
        untracked: origin.stamps,
        gap: origin.gap,
      };
      known.set(key, reach);
      return reach;
    };
    // One at a time, as the ranges of a large suite would not fit in memory.
    const contexts = [...names]
      .filter((name) => name.endsWith(TRACE_ENDING))
      .map((name) => {
        const { files, openedAt, scripts, signIn, borrowsState, gap }: Trace = JSON.parse(read(name));
        this.#openedAt = Math.min(this.#openedAt, openedAt);
        const own = joined([{ ran: new Map(), gap }, ...scripts.map(reachOfScript)]);
        return { files, borrowsState, own, signIn: joined(signIn.map(reachOfScript)) };
      });

    const isSetup = (files: string[]) => files.length === 0 || !files.every((file) => this.#conditions.has(file));
    const setups = joined(contexts.flatMap(({ files, own }) => (isSetup(files) ? own : [])));
    const signIns = joined(contexts.map(({ signIn }) => signIn));
    for (const { files, borrowsState, own } of contexts) {
      const reach = joined([own, setups, ...(borrowsState ? [signIns] : [])]);
      for (const file of files) this.#reaches.set(file, joined([this.#reaches.get(file) ?? reach, reach]));
    }
  }

  #withThreads(origins: Origins): Origins {
    const starter = origins.parts.find(({ path }) => HIDDEN_THREAD.test(this.#files.text(path)));
    return starter ? { ...origins, gap: `${starter.path} can start a shared worker or a worklet` } : origins;
  }

  async #keep(passed: SpecResult[]): Promise<void> {
    const { root } = this.#project;
    const files = new Map(this.#files.tree.ids);
    const now = readFileIds(root);
    if (!now) return;
    for (const path of differences(files, now)) files.set(path, UNSETTLED);
    for (const path of files.keys()) {
      const writtenAt = EDITED_BY_HAND.test(path) ? this.#files.writtenAt(path) : 0;
      if (writtenAt > this.#openedAt && writtenAt < Date.now() + 1) files.set(path, UNSETTLED);
    }
    await updateStore(this.#project, ({ specs, modules }) => {
      for (const { file, durationMs } of passed) {
        const reach: Reach = this.#reaches.get(join(root, file)) ?? { ran: new Map(), gap: 'it opens no page' };
        const { ran, untracked = new Map(), gap } = reach;
        const conditions = this.#conditions.get(join(root, file)) ?? '';
        specs.set(
          file,
          gap ? `Not all that it runs can be traced: ${gap}.` : { files, conditions, durationMs, ran, untracked },
        );
        for (const path of ran.keys()) {
          const [id, source] = [files.get(path), this.#files.source(path)];
          if (id && id !== UNSETTLED && source) modules.set(moduleKey(path, id), { path, id, top: source.top });
        }
      }
    });
  }
}

function bitsOf(units: Map<string, number[]>): Footprint['ran'] {
  return new Map([...units].map(([path, each]) => [path, maskOf(each)]));
}

export const maskOf = (units: number[]) => units.reduce((mask, at) => mask | (1n << BigInt(at)), 0n);

function joined(reaches: Reach[]): Reach {
  const ran: Footprint['ran'] = new Map();
  for (const reach of reaches) for (const [path, bits] of reach.ran) ran.set(path, (ran.get(path) ?? 0n) | bits);
  const untracked = new Map(reaches.flatMap((reach) => [...(reach.untracked ?? [])]));
  return { ran, untracked, gap: reaches.find(({ gap }) => gap)?.gap };
}
