import { homedir } from 'node:os';
import { join, resolve } from 'node:path';
import { HoverError } from '../project/errors.ts';
import { isRecord, readJson } from '../project/files.ts';

/** The folder that holds installed plugins and their data. */
export class Home {
  readonly folder: string;

  constructor(folder = process.env.WEAVETAB_HOME || join(homedir(), '.weavetab')) {
    this.folder = resolve(folder);
  }

  /** What is installed, and what the user approved. No plugin can write here. */
  get listFile(): string {
    return join(this.folder, 'plugins.json');
  }

  /** Where plugins from a registry or a tarball are unpacked. */
  get packages(): string {
    return join(this.folder, 'packages');
  }

  dataFolder(plugin: string): string {
    return join(this.folder, 'plugins', folderName(plugin));
  }

  configFile(plugin: string): string {
    return join(this.dataFolder(plugin), 'config.json');
  }

  offerFile(plugin: string): string {
    return join(this.folder, 'cache', `${folderName(plugin)}.json`);
  }
}

/** One path segment that is valid on every system, whatever the name. */
export function folderName(plugin: string): string {
  return plugin.replace(/[^\w.-]|\.$/g, '_').replace(/^(?=$|(con|prn|aux|nul|com\d|lpt\d)(\.|$))/i, '_');
}

/** Whether two plugins would share a data folder, also where file names ignore case. */
export function shareFolder(one: string, other: string): boolean {
  return folderName(one).toLowerCase() === folderName(other).toLowerCase();
}

/** A JSON object that people may edit. A missing file is an empty one. */
export async function readSettings(file: string): Promise<Record<string, unknown>> {
  const value = (await readJson(undefined, file)) ?? {};
  if (isRecord(value)) return value;
  throw new HoverError(`${file} must hold an object, such as { "name": "value" }.`);
}

/** Text from a plugin, with nothing left that a terminal would act on. */
export function printable(text: string): string {
  return text.replace(/[^\P{Cc}\n]|[\u202a-\u202e\u2066-\u2069]/gu, ' ');
}
