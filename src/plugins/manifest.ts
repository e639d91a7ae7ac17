import { realpathSync, statSync } from 'node:fs';
import { join, resolve } from 'node:path';
import satisfies from 'semver/functions/satisfies.js';
import validRange from 'semver/ranges/valid.js';
import { z } from 'zod';
import { HoverError } from '../project/errors.ts';
import { isRecord, readJson } from '../project/files.ts';
import { nearNames } from '../project/near-names.ts';
import { isInside } from '../project/paths.ts';
import { printable } from './home.ts';
import { ALIASES, dottedPermissions, groupedPermissions, groupShapes, manifestSchema } from './manifest-schema.ts';
import { LISTS, PERMISSIONS, type Permission } from './permissions.ts';

export const API_LEVEL = '2.5.1';
export const MANIFEST_FILE = 'weavetab.json';
const LARGEST_MANIFEST = 256_000;

export interface Manifest {
  name: string;
  version: string;
  description?: string;
  /** Both are real, absolute paths. */
  folder: string;
  entry: string;
  asks: Ask[];
}

export interface Ask {
  permission: Permission;
  values?: string[];
  reason?: string;
}

export function grantsOf(asks: Ask[]): string[] {
  return asks.flatMap(({ permission, values }) => values?.map((value) => `${permission}:${value}`) ?? [permission]);
}

/** Reads and checks the manifest of the plugin in a folder. An error lists every fault. */
export async function readManifest(given: string): Promise<Manifest> {
  const file = join(given, MANIFEST_FILE);
  const size = statSync(file, { throwIfNoEntry: false })?.size;
  if (size === undefined) throw new HoverError(`There is no ${file}. A plugin has one in its root folder.`);
  if (size > LARGEST_MANIFEST) throw new HoverError(`${file} is larger than ${LARGEST_MANIFEST / 1000} kB.`);
  const json = await readJson(undefined, file);
  const refuse = (problems: string[]) => new HoverError(printable(`${file}: ${problems.slice(0, 10).join('\n')}`));

  // Permissions are checked apart, since a union would only say that neither form fits.
  const parsed = manifestSchema.safeParse(isRecord(json) ? { ...json, permissions: undefined } : json);
  const { asks, problems } = readPermissions(isRecord(json) ? (json.permissions ?? {}) : {});
  problems.unshift(...misspeltFields(json), ...describeIssues(parsed.error));
  if (!parsed.success || problems.length > 0) throw refuse(problems);

  const { name, version, description, engines = {} } = parsed.data;
  const folder = realpathSync(given);
  const entry = resolve(folder, parsed.data.entry.replaceAll('\\', '/'));
  const exists = isInside(folder, entry) && statSync(entry, { throwIfNoEntry: false })?.isFile();
  if (!isInside(folder, exists ? realpathSync(entry) : entry))
    problems.push("entry must be inside the plugin's folder.");
  else if (!exists)
    problems.push(`entry names ${parsed.data.entry}, and there is no such file. Build the plugin first.`);
  problems.push(
    ...unmet('weavetab', engines.weavetab, API_LEVEL, 'this host has plugin API level'),
    ...unmet('node', engines.node, process.versions.node, 'this is Node'),
  );
  if (problems.length > 0) throw refuse(problems);
  return { name, version, description, folder, entry: realpathSync(entry), asks };
}

function unmet(engine: string, range: string | undefined, version: string, here: string): string[] {
  if (range === undefined || satisfies(version, range)) return [];
  if (!validRange(range))
    return [`engines.${engine} is "${range}", which is not a version range such as "^${version}".`];
  return [`engines.${engine} asks for ${range}, and ${here} ${version}.`];
}

/** Other fields are allowed, but not one that stands where a known field was meant. */
function misspeltFields(json: unknown): string[] {
  if (!isRecord(json)) return [];
  const absent = ['name', 'version', 'entry', 'engines', 'permissions'].filter((field) => !(field in json));
  return Object.keys(json).flatMap((key) => {
    const [meant] = Object.hasOwn(manifestSchema.shape, key) || key.length < 4 ? [] : nearNames(key, absent);
    return meant ? [`"${key}" is not a field. Did you mean "${meant}"?`] : [];
  });
}

function unknownName(where: string, name: string, known: string[]): string {
  const [near] = nearNames(name, known);
  return `${where} has "${name}", which is not a permission. ${near ? `Did you mean "${near}"?` : `There are: ${known.join(', ')}.`}`;
}

function describeIssues(error: z.ZodError | undefined, under: string[] = []): string[] {
  return (error?.issues ?? []).flatMap((issue) => {
    const where = z.core.toDotPath([...under, ...issue.path]) || 'The file';
    if (issue.code !== 'unrecognized_keys') return [`${where} ${issue.message}.`];
    const known = Object.keys(groupShapes[String(issue.path[0])] ?? groupShapes);
    return issue.keys.map((key) => unknownName(where, key, known));
  });
}

const canonical = (...parts: string[]) =>
  parts.map((part) => (Object.hasOwn(ALIASES, part) ? ALIASES[part] : part)).join('.') as Permission;

function askFor(permission: Permission, value: unknown, reason?: string): Ask[] {
  const wide = LISTS[permission];
  if (Array.isArray(value)) return value.length > 0 ? [{ permission, values: value, reason }] : [];
  return value === true ? [{ permission, values: wide ? [wide] : undefined, reason }] : [];
}

function readPermissions(json: unknown): { asks: Ask[]; problems: string[] } {
  const parsed = (Array.isArray(json) ? dottedPermissions : groupedPermissions).safeParse(json);
  const problems = describeIssues(parsed.error, ['permissions']);
  if (!parsed.success) return { asks: [], problems };
  if (!Array.isArray(parsed.data)) {
    const asks = Object.entries(parsed.data).flatMap(([group, { reason, ...values } = {}]) =>
      Object.entries(values).flatMap(([key, value]) => askFor(canonical(group, key), value, reason)),
    );
    return { asks, problems };
  }
  const asks = parsed.data.flatMap((written) => {
    const [, group = '', key = '', value] = /^(\w+)\.(\w+)(?:[.:](.+))?$/.exec(written) ?? [];
    const permission = canonical(group, key);
    if (Object.hasOwn(PERMISSIONS, permission) && (!value || LISTS[permission]))
      return askFor(permission, value ? [value] : true);
    problems.push(unknownName('permissions', written, Object.keys(PERMISSIONS)));
    return [];
  });
  return { asks, problems };
}
