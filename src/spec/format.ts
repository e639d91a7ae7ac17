import { execFile } from 'node:child_process';
import { createRequire } from 'node:module';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { promisify } from 'node:util';
import { isRecord, readJson } from '../project/files.ts';
import { existingFiles, foldersUpFrom } from '../project/paths.ts';
import type { Project } from '../project/project.ts';

type Prettier = typeof import('prettier');

/** Babel's TypeScript parser prints the same as the default one, and loads faster. */
const PARSER = 'babel-ts';

/**
 * Formats TypeScript as the project would format it at `destination`. A formatter that is missing, broken or switched
 * off must not stop a save, so our own style is the fallback.
 */
export async function formatCode(project: Project, destination: string, code: string): Promise<string> {
  for (const formatter of [withBiome, withPrettier]) {
    const formatted = await formatter(project, destination, code).catch(() => undefined);
    if (formatted) return formatted;
  }
  const { format } = await import('prettier');
  return format(code, { parser: PARSER, singleQuote: true, printWidth: 120 });
}

async function withBiome(project: Project, destination: string, code: string): Promise<string | undefined> {
  const { root } = project;
  const configs = foldersUpFrom(root).flatMap((folder) => existingFiles(folder, ['biome.json', 'biome.jsonc']));
  if (configs.length === 0 && !(await dependsOn(project, '@biomejs/biome'))) return undefined;
  const args = [resolveFrom(root, '@biomejs/biome/bin/biome'), 'format', `--stdin-file-path=${destination}`];
  const run = promisify(execFile)(process.execPath, args, { cwd: root, timeout: 10_000, maxBuffer: 2 ** 26 });
  run.child.stdin?.on('error', () => {}).end(code); // If Biome quits early, its exit code says so.
  const { stdout, stderr } = await run;
  return /ignored|disabled/.test(stderr) ? undefined : stdout;
}

async function withPrettier(project: Project, destination: string, code: string): Promise<string | undefined> {
  const { root } = project;
  // Prettier is also our own dependency, so being installed does not show that the project uses it.
  const isDependency = await dependsOn(project, 'prettier');
  const prettier: Prettier = isDependency
    ? (await import(pathToFileURL(resolveFrom(root, 'prettier')).href)).default
    : await import('prettier');
  await prettier.clearConfigCache();
  if (!isDependency && !(await prettier.resolveConfigFile(destination))) return undefined;
  const config = await prettier.resolveConfig(destination, { editorconfig: true });
  // Prettier would look for plugins from our working directory, which need not be the project.
  const plugins = config?.plugins?.map((plugin) => (typeof plugin === 'string' ? resolveFrom(root, plugin) : plugin));
  return prettier.format(code, { parser: PARSER, ...config, plugins: plugins ?? [], filepath: destination });
}

function resolveFrom(root: string, specifier: string): string {
  return createRequire(join(root, 'package.json')).resolve(specifier);
}

async function dependsOn(project: Project, name: string): Promise<boolean> {
  const manifest = await readJson(project, join(project.root, 'package.json'));
  const lists = isRecord(manifest) ? [manifest.dependencies, manifest.devDependencies] : [];
  return lists.some((list) => isRecord(list) && name in list);
}
