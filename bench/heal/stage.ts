import { join } from 'node:path';
import { build, type Rolldown } from 'vite';
import { Driver } from '../../src/browser/driver.ts';
import type { BrowserHost } from '../../src/browser/host.ts';
import { settle } from '../../src/browser/settle.ts';
import { watchStreams } from '../../src/heal/scene.ts';
import type { Project } from '../../src/project/project.ts';
import type { App } from './types.ts';

const PATIENCE = 120_000;

async function pageScript(): Promise<string> {
  const [bundle] = (await build({
    configFile: false,
    logLevel: 'error',
    build: {
      write: false,
      lib: { entry: join(import.meta.dirname, 'page/index.ts'), formats: ['iife'], name: 'page' },
    },
  })) as [Rolldown.RolldownOutput];
  return bundle.output[0].code;
}

/** Starts an app, and yields once on each of its screens. */
export async function* screensOf(app: App, host: BrowserHost, project: Project): AsyncGenerator<[string, Driver]> {
  const server = await app.start();
  let driver: Driver | undefined;
  try {
    driver = await Driver.open(host, project, server.url, 'benchrun');
    const { tabs } = driver;
    const { page } = tabs.current;
    await tabs.context.addInitScript(await pageScript());
    watchStreams(page);
    page.setDefaultTimeout(PATIENCE);
    page.setDefaultNavigationTimeout(PATIENCE);
    await tabs.context.route(/^https?:\/\/(?!127\.0\.0\.1:)/, (route) => route.abort());
    tabs.autoAnswer = (dialog) => {
      void dialog.accept();
      return true;
    };
    for (const [name, open] of Object.entries(app.screens)) {
      await open(page);
      await page.mouse.move(0, 0);
      await settle(tabs, tabs.current);
      await driver.look();
      yield [name, driver];
    }
  } finally {
    await driver?.close();
    await server.close();
  }
}
