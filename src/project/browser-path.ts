import { accessSync, constants, readFileSync, realpathSync, statSync } from 'node:fs';
import { homedir } from 'node:os';
import { basename, delimiter, join, resolve } from 'node:path';
import { HoverError } from './errors.ts';
import type { Project } from './project.ts';

const COMMANDS = ['google-chrome-stable', 'google-chrome', 'chromium', 'chromium-browser', 'microsoft-edge'];
const MAC_APPS = ['Google Chrome', 'Chromium', 'Microsoft Edge'];
const WINDOWS_APPS = [
  'Google/Chrome/Application/chrome.exe',
  'Chromium/Application/chrome.exe',
  'Microsoft/Edge/Application/msedge.exe',
];

/** `HOVER_BROWSER`, else an installed Chrome, Chromium or Edge. Undefined means Playwright's own browser. */
export function findBrowser(): string | undefined {
  const chosen = process.env.HOVER_BROWSER?.trim();
  if (!chosen) return installPlaces().find((path) => isExecutable(path) && !isSnap(path));
  const found = [resolve(chosen), ...onPath(chosen)].find(isExecutable);
  if (found) return found;
  throw new HoverError(
    `HOVER_BROWSER is "${chosen}", which is not an executable file. Point it at Chrome, Chromium or Edge, or unset it.`,
  );
}

/** Chromium refuses to start its sandbox as root. */
export function sandboxWanted(project: Project): boolean {
  return process.getuid?.() !== 0 && project.config.sandbox !== false;
}

function installPlaces(): string[] {
  if (process.platform === 'darwin') {
    const folders = ['/Applications', join(homedir(), 'Applications')];
    return MAC_APPS.flatMap((app) => folders.map((folder) => join(folder, `${app}.app/Contents/MacOS`, app)));
  }
  if (process.platform === 'win32') {
    const folders = ['LOCALAPPDATA', 'PROGRAMFILES', 'PROGRAMFILES(X86)'].flatMap((name) => process.env[name] ?? []);
    return WINDOWS_APPS.flatMap((app) => folders.map((folder) => join(folder, app)));
  }
  return COMMANDS.flatMap((command) => [...onPath(command), join('/usr/bin', command)]);
}

export function onPath(command: string): string[] {
  return (process.env.PATH ?? '')
    .split(delimiter)
    .filter(Boolean)
    .map((folder) => resolve(folder, command));
}

export function isExecutable(path: string): boolean {
  try {
    accessSync(path, constants.X_OK);
    return statSync(path).isFile();
  } catch {
    return false;
  }
}

/** A snap has a private temporary folder, so its downloads never reach Playwright. Ubuntu's launcher script is one too. */
function isSnap(path: string): boolean {
  if (basename(realpathSync(path)) === 'snap') return true;
  return statSync(path).size < 16_384 && readFileSync(path, 'utf8').includes('/snap/bin/');
}
