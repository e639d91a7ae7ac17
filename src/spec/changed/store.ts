import { readFile } from 'node:fs/promises';
import type { FileIds } from '../../project/file-ids.ts';
import { acquireLock, hoverPath, writeFileSafely } from '../../project/files.ts';
import type { Project } from '../../project/project.ts';
import type { Unit } from './units.ts';
import type { Stamps } from './untracked.ts';

const VERSION = 2;

/** One version of a source file that a browser has loaded. */
export interface Module {
  path: string;
  id: string;
  top: Unit;
}

/** What a spec ran when it last passed. */
export interface Footprint {
  /** The repository's files at that time. Specs of one run share the object. */
  files: FileIds;
  /** A hash of all else that the run depended on. */
  conditions: string;
  durationMs: number;
  /** A bit for each unit that ran, by the path of each source file that it loaded. */
  ran: Map<string, bigint>;
  untracked: Stamps;
}

export interface Store {
  /** By the spec's path from the project's root. A text says why the spec has to run, whatever changed. */
  specs: Map<string, Footprint | string>;
  modules: Map<string, Module>;
}

export const moduleKey = (path: string, id: string | undefined) => `${id} ${path}`;

/** Paths are given by their place in `paths`. Each tree after the first holds only what differs from that. */
interface Stored {
  version: number;
  paths: string[];
  trees: Record<number, string | null>[];
  modules: Module[];
  specs: Record<string, string | StoredFootprint>;
}

interface StoredFootprint extends Pick<Footprint, 'conditions' | 'durationMs'> {
  tree: number;
  ran: Record<number, string>;
  untracked: Record<number, string>;
}

const fileOf = (project: Project) => hoverPath(project, 'cache', 'footprints.json');

/** It only saves work, so a damaged file or one of another version counts as empty. */
export async function readStore(project: Project): Promise<Store> {
  try {
    const stored: Stored = JSON.parse(await readFile(fileOf(project), 'utf8'));
    if (stored.version === VERSION) return unpack(stored);
  } catch {}
  return { specs: new Map(), modules: new Map() };
}

export async function updateStore(project: Project, change: (store: Store) => void): Promise<void> {
  const release = await acquireLock(project, 'footprints');
  try {
    const store = await readStore(project);
    change(store);
    await writeFileSafely(fileOf(project), JSON.stringify(pack(store)));
  } finally {
    await release();
  }
}

function unpack({ paths, trees, modules, specs }: Stored): Store {
  const byPath = <T, U>(record: Record<number, T>, convert: (value: T) => U | null) =>
    new Map(
      Object.entries(record).flatMap(([at, value]): [string, U][] => {
        const [path, converted] = [paths[Number(at)], convert(value)];
        if (path === undefined) throw new Error('No such path.');
        return converted === null ? [] : [[path, converted]];
      }),
    );
  const whole = trees.map((tree) => byPath({ ...trees[0], ...tree }, (id) => id));
  const entries = Object.entries(specs).map(([file, spec]): [string, Footprint | string] => {
    if (typeof spec === 'string') return [file, spec];
    const { tree, conditions, durationMs } = spec;
    const files = whole[tree];
    if (!files) throw new Error('No such tree.');
    const ran = byPath(spec.ran, (bits) => BigInt(`0x${bits}`));
    return [file, { files, conditions, durationMs, ran, untracked: byPath(spec.untracked, (stamp) => stamp) }];
  });
  return { specs: new Map(entries), modules: new Map(modules.map((each) => [moduleKey(each.path, each.id), each])) };
}

function pack({ specs, modules }: Store): Stored {
  const places = new Map<string, number>();
  const placeOf = (path: string) => places.get(path) ?? places.set(path, places.size).size - 1;
  const trees = [...new Set([...specs.values()].flatMap((spec) => (typeof spec === 'string' ? [] : [spec.files])))];
  const [first = new Map()] = trees;
  const packed = [...specs].map(([file, spec]) => {
    if (typeof spec === 'string') return [file, spec];
    const { files, ran, untracked, ...rest } = spec;
    const bits = Object.fromEntries([...ran].map(([path, units]) => [placeOf(path), units.toString(16)]));
    const stamps = Object.fromEntries([...untracked].map(([path, stamp]) => [placeOf(path), stamp]));
    return [file, { ...rest, tree: trees.indexOf(files), ran: bits, untracked: stamps }];
  });
  return {
    version: VERSION,
    trees: trees.map((tree) => {
      const own = tree === first ? [...tree.keys()] : differences(first, tree);
      return Object.fromEntries(own.map((path) => [placeOf(path), tree.get(path) ?? null]));
    }),
    modules: [...modules.values()].filter(({ path, id }) => trees.some((tree) => tree.get(path) === id)),
    specs: Object.fromEntries(packed),
    paths: [...places.keys()],
  };
}

export function differences(before: FileIds, now: FileIds): string[] {
  const altered = [...before].flatMap(([path, id]) => (now.get(path) === id ? [] : path));
  return [...altered, ...[...now.keys()].filter((path) => !before.has(path))];
}
