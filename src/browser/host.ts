import { createRequire } from 'node:module';
import type { Browser, BrowserContext } from 'playwright-core';
import { findBrowser, sandboxWanted } from '../project/browser-path.ts';
import { switchesWith } from '../project/browser-switches.ts';
import { HoverError, messageOf } from '../project/errors.ts';
import { readPlaywrightSettings } from '../project/playwright-config.ts';
import type { Project } from '../project/project.ts';
import { shippedFile } from '../project/shipped.ts';
import { playwrightReason } from './errors.ts';
import { registerSightingEngine } from './sighting.ts';

export interface LaunchFlags {
  args: string[];
  userDataDir?: string;
}

/** The one browser of a process. It starts when first needed, and again after a crash. */
export class BrowserHost {
  /** For the next launch. */
  flags: LaunchFlags = { args: [] };
  #browser?: Promise<Browser>;

  /** A clean context, set up as the project's specs will be. */
  async newContext(project: Project, baseURL: string): Promise<BrowserContext> {
    const [{ browser }, settings] = await Promise.all([this.start(project), readPlaywrightSettings(project)]);
    // Playwright's runner defaults to this locale; its library takes the machine's.
    return this.prepare(project, await browser.newContext({ locale: 'en-US', ...settings.context, baseURL }));
  }

  /** Makes the pages that a context opens from now on readable. */
  async prepare(project: Project, context: BrowserContext): Promise<BrowserContext> {
    const [{ playwright }, { testIdAttribute }] = await Promise.all([
      this.start(project),
      readPlaywrightSettings(project),
    ]);
    playwright.selectors.setTestIdAttribute(testIdAttribute);
    await context.addInitScript({ path: shippedFile('page.iife.js') });
    return context;
  }

  async start(project: Project) {
    // An import would first scan its megabytes of CommonJS for the names of exports.
    const playwright: typeof import('playwright-core') = createRequire(import.meta.url)('playwright-core');
    this.#browser ??= launch(playwright, project, this.flags).then(
      (browser) => browser.on('disconnected', () => this.#forget()),
      (error) => {
        this.#forget();
        throw error;
      },
    );
    return { playwright, browser: await this.#browser };
  }

  async close(): Promise<void> {
    await this.#browser?.then((browser) => browser.close()).catch(() => {});
  }

  #forget(): void {
    this.#browser = undefined;
  }
}

export function isHeadless(): boolean {
  const { HOVER_HEADLESS, DISPLAY, WAYLAND_DISPLAY, CI } = process.env;
  if (HOVER_HEADLESS) return !/^(0|false|no)$/i.test(HOVER_HEADLESS.trim());
  return process.platform === 'linux' ? !DISPLAY && !WAYLAND_DISPLAY : !!CI;
}

/** Playwright talks to it over a pipe, so it exits when this process does, however that ends. */
async function launch(
  { chromium, selectors }: typeof import('playwright-core'),
  project: Project,
  flags: LaunchFlags,
): Promise<Browser> {
  const executablePath = findBrowser();
  await registerSightingEngine(selectors);
  const signals = { handleSIGINT: false, handleSIGTERM: false, handleSIGHUP: false };
  try {
    const chromiumSandbox = sandboxWanted(project);
    const options = {
      executablePath,
      args: switchesWith(flags.args),
      headless: isHeadless(),
      chromiumSandbox,
      timeout: 30_000,
      ...signals,
    };
    if (!flags.userDataDir) return await chromium.launch(options);
    const profile = await chromium.launchPersistentContext(flags.userDataDir, options);
    if (!options.headless) await minimise(profile).catch(() => {});
    return profile.browser() as Browser;
  } catch (error) {
    throw new HoverError(launchAdvice(error, executablePath), { cause: error });
  }
}

/** A profile opens with a blank window that nothing uses. To close it would end the browser. */
async function minimise(profile: BrowserContext): Promise<void> {
  for (const page of profile.pages()) {
    const devtools = await profile.newCDPSession(page);
    const { windowId } = await devtools.send('Browser.getWindowForTarget');
    await devtools.send('Browser.setWindowBounds', { windowId, bounds: { windowState: 'minimized' } });
  }
}

function launchAdvice(error: unknown, executable: string | undefined): string {
  const text = messageOf(error);
  if (/Executable doesn't exist/.test(text))
    return 'No browser was found. Install Chrome, Chromium or Edge, run `npx playwright install chromium`, or set HOVER_BROWSER to an executable.';
  if (/No usable sandbox|sandboxing failed/i.test(text))
    return 'The browser cannot start its sandbox on this machine. Allow user namespaces, or set `sandbox: false` in hover.config.ts.';
  if (/XServer|X server|DISPLAY/.test(text)) return 'The browser found no display. Set HOVER_HEADLESS=1.';
  return `${executable ?? 'The browser'} did not start: ${playwrightReason(error)} Run \`hover doctor\`, or set HOVER_BROWSER to another browser.`;
}
