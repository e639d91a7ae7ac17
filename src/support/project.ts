import { existsSync } from 'node:fs';
import { basename, dirname, join, resolve } from 'node:path';
import { fileURLToPath } from 'node:url';
import { parseEnvText, readEnvText } from './env-file.ts';
import { pathToRoot } from './settings.ts';

/** Read from the stack, because neither `import.meta` nor `__dirname` works in both ESM and CommonJS. */
function ownFolder(): string {
  const { prepareStackTrace } = Error;
  Error.prepareStackTrace = (_, [caller]) => caller?.getFileName();
  const file = String(new Error().stack);
  Error.prepareStackTrace = prepareStackTrace;
  return dirname(file.startsWith('file:') ? fileURLToPath(file) : file);
}

export function projectRoot(): string {
  const folder = ownFolder();
  const isDraft = basename(dirname(folder)) === 'drafts' && basename(resolve(folder, '../..')) === '.hover';
  return resolve(folder, isDraft ? '../../..' : pathToRoot);
}

/** The absolute path of a file in the project, whatever the working directory. */
export function projectFile(path: string): string {
  const file = resolve(projectRoot(), path);
  if (!existsSync(file)) throw new Error(`Missing file ${path}: nothing is at ${file}. Is it committed?`);
  return file;
}

/** A value from the environment, or else from the project's `.hover/.env`. */
export function secret(name: string): string {
  const file = join(projectRoot(), '.hover', '.env');
  // CI systems pass a secret that was never set as an empty variable.
  const value = process.env[name] || parseEnvText(readEnvText(file)).get(name);
  if (!value) throw new Error(`Missing secret ${name}. Set it in the environment, or add ${name}=… to ${file}.`);
  return value;
}
