import { existsSync } from 'node:fs';
import { join } from 'node:path';
import type { Command, Agent as PackageManager } from 'package-manager-detector';
import { resolveCommand } from 'package-manager-detector/commands';
import { detect, getUserAgent } from 'package-manager-detector/detect';
import { installedFolder, isInside } from '../../project/paths.ts';
import { packageRoot } from '../../project/shipped.ts';
import { parseJson } from '../edit/json.ts';
import { readText } from '../edit/text.ts';
import { foldersToTop, type Layout } from './layout.ts';

export type { PackageManager };

export interface Manifest {
  version?: string;
  packageManager?: string;
  engines?: { node?: string };
  scripts?: Record<string, string>;
  dependencies?: Record<string, string>;
  devDependencies?: Record<string, string>;
  workspaces?: unknown;
  jest?: unknown;
}

export function readManifest(folder: string): Manifest {
  const file = join(folder, 'package.json');
  return parseJson(file, readText(file) ?? '');
}

export const ourManifest = () => readManifest(packageRoot);

/** The version range with which a folder's own package.json asks for a package. */
export function rangeIn(folder: string, name: string): string | undefined {
  const { dependencies, devDependencies } = readManifest(folder);
  return devDependencies?.[name] ?? dependencies?.[name];
}

/** The same for the app or a monorepo folder above it. */
export function declaredRange(layout: Layout, name: string): string | undefined {
  return foldersToTop(layout)
    .map((folder) => rangeIn(folder, name))
    .find((range) => range !== undefined);
}

/** Hoverweave as a dependency of this repository, which teammates and CI get too. */
export function localHoverweave({ root, repository }: Layout): string | undefined {
  const folder = installedFolder(root, 'hoverweave');
  return folder && isInside(repository, folder) ? folder : undefined;
}

export async function packageManagerOf({ root, repository }: Layout): Promise<PackageManager> {
  const isRepository = existsSync(join(repository, '.git'));
  const detected = await detect({ cwd: root, stopDir: isRepository ? repository : undefined });
  return detected?.agent ?? getUserAgent() ?? 'npm';
}

export function managerCommand(manager: PackageManager, action: Command, ...args: string[]): [string, ...string[]] {
  const resolved = resolveCommand(manager, action, args);
  if (!resolved) throw new Error(`${manager} has no ${action} command`);
  return [resolved.command, ...resolved.args];
}

/** Yarn's Plug'n'Play keeps packages in archives, out of reach of a plain `node` and so of an MCP client. */
export function plugAndPlayFault(layout: Layout): { message: string; fix: string } | undefined {
  if (!foldersToTop(layout).some((folder) => existsSync(join(folder, '.pnp.cjs')))) return undefined;
  return {
    message: "This project uses Yarn Plug'n'Play, and Hoverweave needs a node_modules folder.",
    fix: 'Run: yarn config set nodeLinker node-modules && yarn install',
  };
}

export function isOlder(version: string, than: string): boolean {
  return version.localeCompare(than, 'en', { numeric: true }) < 0;
}
