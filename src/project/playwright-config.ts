import { spawn } from 'node:child_process';
import { readdirSync, statSync } from 'node:fs';
import { basename, join } from 'node:path';
import { stripVTControlCharacters } from 'node:util';
import type { BrowserContextOptions } from 'playwright-core';
import { HoverError } from './errors.ts';
import { existingFiles } from './paths.ts';
import { nodeArgumentsFor } from './playwright-install.ts';
import type { Project } from './project.ts';
import { PLAYWRIGHT_CONFIG_FILES, SPECS_FOLDER } from './root.ts';
import { shippedFile } from './shipped.ts';

export interface PlaywrightSettings {
  configFile?: string;
  baseURL?: string;
  testIdAttribute: string;
  hasWebServer: boolean;
  /** The `url`, or the address of the `port`, of each web server that has one. */
  webServerUrls: string[];
  /** Whether a global setup or a setup project runs first. Either may be what starts the app. */
  hasSetup: boolean;
  /** False when plain `playwright test` would pass over the specs, because of `testMatch` or `testIgnore`. */
  collectsSpecs: boolean;
  /** Whether a project runs in Firefox or WebKit. */
  hasOtherBrowsers?: boolean;
  specsDir: string;
  /** The browser context options that the config sets, except `baseURL` and `storageState`. */
  context: BrowserContextOptions;
}

/** What the reading process answers. `files` are the project's modules that the config loaded. */
export type ConfigReading = { settings: PlaywrightSettings; files: string[] } | { error: string };

const READ_LIMIT_MS = 30_000;

interface Remembered {
  settings: Promise<PlaywrightSettings>;
  files: string[];
  stamp: string;
}
const remembered = new Map<string, Remembered>();

/** Remembered until the config, a module that it imports or a `.env` file beside it changes. */
export async function readPlaywrightSettings({ root }: Project): Promise<PlaywrightSettings> {
  const [configFile] = existingFiles(root, PLAYWRIGHT_CONFIG_FILES);
  if (!configFile) {
    const nothing = { hasWebServer: false, webServerUrls: [], hasSetup: false, context: {} };
    return { ...nothing, testIdAttribute: 'data-testid', collectsSpecs: true, specsDir: join(root, SPECS_FOLDER) };
  }
  const envFiles = readdirSync(root).filter((name) => name.startsWith('.env'));
  const inputs = [configFile, ...envFiles.map((name) => join(root, name))];
  const known = remembered.get(configFile);
  if (known && known.stamp === stampOf(inputs) + stampOf(known.files)) return known.settings;

  const settings = readInOwnProcess(configFile, root).then((reading) => {
    if ('error' in reading) {
      remembered.delete(configFile);
      throw new HoverError(`${basename(configFile)} could not be loaded: ${stripVTControlCharacters(reading.error)}`);
    }
    entry.files = reading.files;
    entry.stamp += stampOf(reading.files);
    return reading.settings;
  });
  const entry: Remembered = { settings, files: [], stamp: stampOf(inputs) };
  remembered.set(configFile, entry);
  return settings;
}

function stampOf(files: string[]): string {
  const stats = files.map((file) => statSync(file, { throwIfNoEntry: false }));
  return stats.map((stat) => `${stat?.ino}:${stat?.ctimeMs}:${stat?.size};`).join('');
}

/** A config may print, change the environment, and load a second Playwright, which throws. None of that reaches us. */
function readInOwnProcess(configFile: string, root: string): Promise<ConfigReading> {
  const command = [...nodeArgumentsFor(root), shippedFile('read-playwright-config.js'), configFile];
  const child = spawn(process.execPath, command, {
    cwd: root,
    stdio: ['ignore', 'ignore', 'pipe', 'ipc'],
    timeout: READ_LIMIT_MS,
    killSignal: 'SIGKILL',
    windowsHide: true,
  });
  let printed = '';
  child.stderr?.setEncoding('utf8').on('data', (text: string) => {
    printed += text;
  });
  return new Promise((resolve) => {
    child.on('message', (reading) => resolve(reading as ConfigReading));
    child.on('error', (error) => resolve({ error: error.message }));
    child.on('close', (code) => {
      const ending = child.killed ? `it did not finish in ${READ_LIMIT_MS / 1000} s.` : `it exited with code ${code}.`;
      resolve({ error: `${ending} ${printed}`.trim() });
    });
  });
}
