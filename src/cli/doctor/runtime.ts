import { existsSync } from 'node:fs';
import { chromium, request } from 'playwright-core';
import { findBrowser, sandboxWanted } from '../../project/browser-path.ts';
import { messageOf } from '../../project/errors.ts';
import type { PlaywrightSettings } from '../../project/playwright-config.ts';
import type { Project } from '../../project/project.ts';
import { resolveTarget } from '../../project/target.ts';
import { isOlder, ourManifest } from '../setup/packages.ts';
import { type Finding, ok, problem, warning } from './finding.ts';

const firstLine = (error: unknown) => messageOf(error).replace(/^\w+\.\w+: |\n[\s\S]*/g, '');

export function checkNode(version: string): Finding {
  const wanted = ourManifest().engines?.node?.replace('>=', '') ?? '';
  return isOlder(version, wanted)
    ? problem(`Node ${version} is too old.`, `Install Node ${wanted} or newer.`)
    : ok(version);
}

function launchFix(log: string): string {
  const library = /error while loading shared libraries: ([^:\s]+)/.exec(log)?.[1];
  if (library || /missing dependencies/.test(log)) {
    return `Install ${library ?? 'the libraries that it needs'}. On Debian or Ubuntu: npx --no -- playwright install-deps chromium`;
  }
  if (/No usable sandbox|sandboxing failed/i.test(log)) {
    return 'This system gives the browser no sandbox. Install Chrome from its package, which brings one, or set sandbox: false in hover.config.ts.';
  }
  return 'Reinstall it, or set HOVER_BROWSER to another Chrome, Chromium or Edge.';
}

export async function checkBrowser(project: Project): Promise<Finding> {
  const executablePath = findBrowser();
  const path = executablePath ?? chromium.executablePath();
  if (!existsSync(path)) {
    return problem('No browser was found.', 'Install Chrome, Chromium or Edge, or run hover init to download one.');
  }
  try {
    const browser = await chromium.launch({ executablePath, chromiumSandbox: sandboxWanted(project), timeout: 30_000 });
    try {
      await browser.newPage();
      return ok(`${path} (${browser.version()})`);
    } finally {
      await browser.close();
    }
  } catch (error) {
    return problem(`${path} does not start: ${firstLine(error)}`, launchFix(messageOf(error)));
  }
}

const SOURCES = {
  variable: 'from HOVER_TARGET',
  environment: 'from the active environment',
  playwright: 'from the Playwright config',
  default: 'the default',
};

export async function checkTarget(project: Project, settings: PlaywrightSettings): Promise<Finding> {
  const { url, source } = await resolveTarget(project);
  const target = `${url.replace(/\/\/[^/]*@/, '//')} (${SOURCES[source]})`;
  const client = await request.newContext({ ignoreHTTPSErrors: settings.context.ignoreHTTPSErrors });
  try {
    const status = (await client.get(url, { maxRedirects: 0, timeout: 10_000 })).status();
    if (status >= 500) return problem(`${target} answers with status ${status}.`, "See the app's log.");
    if (status === 404)
      return warning(`${target} answers with status 404.`, 'Check that this is your app and not its API.');
    return ok(`${target} answers.`);
  } catch (error) {
    const message = `${target} does not answer: ${firstLine(error)}`;
    if (/certificate/i.test(message)) return problem(message, 'Set use.ignoreHTTPSErrors in the Playwright config.');
    return settings.hasWebServer && source === 'playwright'
      ? warning(message, 'Playwright starts the app to run specs. Start it yourself before you record.')
      : problem(message, 'Start the app, or set HOVER_TARGET or use.baseURL in the Playwright config to its address.');
  } finally {
    await client.dispose();
  }
}
