import { existsSync } from 'node:fs';
import { join } from 'node:path';
import spawn from 'cross-spawn';
import { findBrowser } from '../../project/browser-path.ts';
import { HoverError } from '../../project/errors.ts';
import { installedFolder } from '../../project/paths.ts';
import { findPlaywright } from '../../project/playwright-install.ts';
import { packageRoot } from '../../project/shipped.ts';
import type { Layout } from './layout.ts';
import { declaredRange, managerCommand, ourManifest, type PackageManager, readManifest } from './packages.ts';

export const PLAYWRIGHT = '@playwright/test';

function missingPackages(layout: Layout): string[] {
  const missing: string[] = [];
  if (!declaredRange(layout, PLAYWRIGHT)) {
    // Two versions of Playwright in one project refuse to run each other's tests.
    missing.push(`${PLAYWRIGHT}@${declaredRange(layout, 'playwright') ?? ourManifest().dependencies?.[PLAYWRIGHT]}`);
  }
  // The config and the support file import Node's modules, which must not break the project's own type check.
  if (existsSync(join(layout.root, 'tsconfig.json')) && !declaredRange(layout, '@types/node')) {
    missing.push(`@types/node@${Number.parseInt(process.versions.node, 10)}`);
  }
  return missing;
}

/** The command that gives the project its own Playwright, or undefined when it has all that it needs. */
export function installCommand(layout: Layout, manager: PackageManager): [string, ...string[]] | undefined {
  const missing = missingPackages(layout);
  if (missing.length === 0)
    return installedFolder(layout.root, PLAYWRIGHT) ? undefined : managerCommand(manager, 'install');
  const isWorkspaceRoot = manager.startsWith('pnpm')
    ? existsSync(join(layout.root, 'pnpm-workspace.yaml'))
    : manager === 'yarn' && readManifest(layout.root).workspaces !== undefined;
  return managerCommand(
    manager,
    'add',
    '-D',
    ...(isWorkspaceRoot ? ['--ignore-workspace-root-check'] : []),
    ...missing,
  );
}

/** Runs a command in the user's terminal and gives the reason if it fails. */
function run(cwd: string, [command, ...args]: [string, ...string[]]): string | undefined {
  const { error, status, signal } = spawn.sync(command, args, { cwd, stdio: 'inherit' });
  if (error) return `${command} could not be started`;
  return status === 0 ? undefined : `it ended with ${signal ?? `code ${status}`}`;
}

export function installPackages({ root }: Layout, command: [string, ...string[]]): void {
  console.log(`Running ${command.join(' ')}`);
  const failure = run(root, command);
  if (failure) {
    throw new HoverError(
      `"${command.join(' ')}" failed: ${failure}. The files above are in place. Fix that and run this command again.`,
    );
  }
}

/** Downloads Playwright's Chromium unless the machine has a browser. Says whether there is one now. */
export function ensureBrowser({ root }: Layout): boolean {
  if (findBrowser()) return true;
  // Recording uses our Playwright and proving uses the project's, and each version has its own build of Chromium.
  const folders = new Set([root, packageRoot].map((from) => findPlaywright(from).folder));
  return [...folders].every((folder) => !run(root, [process.execPath, join(folder, 'cli.js'), 'install', 'chromium']));
}
