import { join } from 'node:path';
import { existingFiles } from '../../project/paths.ts';
import type { PlaywrightSettings } from '../../project/playwright-config.ts';
import type { Project } from '../../project/project.ts';
import { PLAYWRIGHT_CONFIG_FILES, SPECS_FOLDER } from '../../project/root.ts';
import { DEFAULT_TARGET, isLocal } from '../../project/target.ts';
import { formatCode } from '../../spec/format.ts';
import { readText, shown } from '../edit/text.ts';
import type { Plan } from './layout.ts';
import { managerCommand, type PackageManager, readManifest } from './packages.ts';

/** The config is committed and depends on nothing of ours, so it names the usual places on every system. */
const BROWSERS = [
  '/usr/bin/google-chrome',
  '/usr/bin/chromium',
  '/usr/bin/microsoft-edge',
  '/Applications/Google Chrome.app/Contents/MacOS/Google Chrome',
  '/Applications/Chromium.app/Contents/MacOS/Chromium',
  '/Applications/Microsoft Edge.app/Contents/MacOS/Microsoft Edge',
  'C:/Program Files/Google/Chrome/Application/chrome.exe',
  'C:/Program Files (x86)/Microsoft/Edge/Application/msedge.exe',
];

const DEFAULT_PORTS: [RegExp, number][] = [
  [/\b(next|nuxt|nuxi|react-scripts)\b/, 3000],
  [/\bastro\b/, 4321],
  [/\bng serve\b/, 4200],
  [/\b(vite|react-router dev)\b/, 5173],
];

function devScript(root: string): { name: string; command: string } | undefined {
  const { scripts = {} } = readManifest(root);
  const name = ['dev', 'start'].find((candidate) => scripts[candidate]);
  return name ? { name, command: scripts[name] ?? '' } : undefined;
}

/** The address at which the app's own dev script serves it, where that can be told. */
export function guessUrl(root: string): string | undefined {
  const command = devScript(root)?.command ?? '';
  const viteConfig = ['ts', 'mts', 'js', 'mjs']
    .map((extension) => readText(join(root, `vite.config.${extension}`)))
    .join();
  const port =
    /(?:--port[ =]|\s-p |\bPORT=)\s*(\d+)/.exec(command)?.[1] ??
    /\bserver\s*:\s*\{[^{}]*?\bport\s*:\s*(\d+)/.exec(viteConfig)?.[1] ??
    DEFAULT_PORTS.find(([framework]) => framework.test(command))?.[1];
  return port ? `http://localhost:${port}` : undefined;
}

function printConfig(url: string, startCommand: string | undefined): string {
  const webServer = `webServer: baseURL === appURL
    ? { command: ${JSON.stringify(startCommand)}, url: appURL, reuseExistingServer: true }
    : undefined,`;
  return `import { existsSync } from 'node:fs';
import { defineConfig } from '@playwright/test';

const appURL = ${JSON.stringify(url)};
const baseURL = process.env.HOVER_TARGET || appURL;

// With none of these installed, Playwright uses the browser that it downloaded.
const installedBrowsers = ${JSON.stringify(BROWSERS)};
const executablePath = process.env.HOVER_BROWSER || installedBrowsers.find((path) => existsSync(path));

export default defineConfig({
  testDir: './${SPECS_FOLDER}',
  forbidOnly: Boolean(process.env.CI),
  reporter: 'list',
  use: { baseURL },
  projects: [{ name: 'chromium', use: { launchOptions: executablePath ? { executablePath } : {} } }],
  ${startCommand ? webServer : ''}
});
`;
}

export function hasPlaywrightConfig(root: string): boolean {
  return existingFiles(root, PLAYWRIGHT_CONFIG_FILES).length > 0;
}

export async function planPlaywrightConfig(project: Project, manager: PackageManager, url?: string): Promise<Plan> {
  if (hasPlaywrightConfig(project.root)) {
    return { edits: [], notes: url ? ['--url was not used, because the project has its own Playwright config.'] : [] };
  }
  const file = join(project.root, 'playwright.config.ts');
  const script = url && isLocal(url) ? devScript(project.root) : undefined;
  const startCommand = script && managerCommand(manager, 'run', script.name).join(' ');
  const appUrl = url ?? DEFAULT_TARGET;
  const text = await formatCode(project, file, printConfig(appUrl, startCommand));
  const purpose = `tests ${appUrl}${startCommand ? `, started by "${startCommand}"` : ''}`;
  const notes = url ? [] : [`The app's address is a guess. If it is wrong, change appURL in ${shown(file)}.`];
  return { edits: [{ file, text, purpose }], notes };
}

/** What in a project's own config would stop a plain `playwright test` from running the specs. */
export function configFaults({ configFile = '', baseURL, collectsSpecs, specsDir }: PlaywrightSettings) {
  const faults: { message: string; fix: string }[] = [];
  if (!baseURL) {
    const message = `${shown(configFile)} has no baseURL, and specs use relative URLs.`;
    faults.push({ message, fix: "Set use.baseURL to the app's address." });
  }
  if (!collectsSpecs) {
    const message = `${shown(configFile)} passes over the specs in ${shown(specsDir)}.`;
    faults.push({ message, fix: 'Change testMatch or testIgnore so that it collects *.spec.ts there.' });
  }
  return faults;
}
