// The process that evaluates a project's Playwright config and sends its settings to the parent.
import { readFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import { join, sep } from 'node:path';
import type { PlaywrightTestConfig } from '@playwright/test';
import { createJiti } from 'jiti';
import { messageOf } from './errors.ts';
import type { ConfigReading, PlaywrightSettings } from './playwright-config.ts';
import { findPlaywright } from './playwright-install.ts';
import {
  browserOf,
  collects,
  configOf,
  mainProject,
  projectsOf,
  specsDirOf,
  withoutUndefined,
} from './playwright-projects.ts';

const CONTEXT_OPTIONS = [
  'acceptDownloads',
  'bypassCSP',
  'clientCertificates',
  'colorScheme',
  'contrast',
  'deviceScaleFactor',
  'extraHTTPHeaders',
  'forcedColors',
  'geolocation',
  'hasTouch',
  'httpCredentials',
  'ignoreHTTPSErrors',
  'isMobile',
  'javaScriptEnabled',
  'locale',
  'offline',
  'permissions',
  'proxy',
  'reducedMotion',
  'screen',
  'serviceWorkers',
  'timezoneId',
  'userAgent',
  'viewport',
];

const root = process.cwd();
const require = createRequire(import.meta.url);

/** Playwright is slow to load, so it is loaded only when the config needs more of it than `defineConfig(one)`. */
function lazyPlaywright(): object {
  const real = () => require(findPlaywright(root).folder);
  const defineConfig = (...configs: unknown[]) => (configs.length === 1 ? configs[0] : real().defineConfig(...configs));
  const known: Record<PropertyKey, unknown> = { defineConfig, __esModule: true };
  return new Proxy(known, {
    get(_, key) {
      if (key === 'then') return undefined;
      return key === 'default' ? real() : (known[key] ?? real()[key]);
    },
    ownKeys: () => Object.keys(real()),
    getOwnPropertyDescriptor: (_, key) => ({ value: real()[key], enumerable: true, configurable: true }),
  });
}

async function evaluate(configFile: string): Promise<PlaywrightTestConfig> {
  const playwright = lazyPlaywright();
  const jiti = createJiti(configFile, {
    virtualModules: { '@playwright/test': playwright, 'playwright/test': playwright },
    interopDefault: false,
    tsconfigPaths: true,
  });
  const source = readFileSync(configFile, 'utf8');
  return configOf(await jiti.evalModule(source, { filename: configFile, async: true, forceTranspile: true }));
}

function settingsOf(config: PlaywrightTestConfig, configFile: string): PlaywrightSettings {
  const main = mainProject(projectsOf(config, root), root);
  const specsDir = specsDirOf(main, root);
  const servers = [main.webServer ?? [], config.webServer ?? []].flat();
  // Playwright takes the base URL from a web server only when that is a single one with a `port`.
  const implied = [main.webServer, config.webServer].find((server) => server && 'port' in server && server.port);
  const addressOf = ({ url, port }: (typeof servers)[number]) => url ?? (port ? `http://localhost:${port}` : undefined);
  const options = Object.entries({ ...main.use.contextOptions, ...withoutUndefined(main.use) });
  return {
    configFile,
    baseURL: main.use.baseURL ?? [implied ?? []].flat().map(addressOf)[0],
    testIdAttribute: main.use.testIdAttribute ?? 'data-testid',
    hasWebServer: servers.length > 0,
    webServerUrls: servers.flatMap((server) => addressOf(server) ?? []),
    hasSetup: Boolean(config.globalSetup?.length || main.dependencies?.length),
    collectsSpecs: collects(main, join(specsDir, 'any.spec.ts')),
    hasOtherBrowsers: projectsOf(config, root).some((project) => browserOf(project) !== 'chromium'),
    specsDir,
    context: Object.fromEntries(options.filter(([name]) => CONTEXT_OPTIONS.includes(name))),
  };
}

async function read(configFile: string): Promise<ConfigReading> {
  try {
    const settings = settingsOf(await evaluate(configFile), configFile);
    return { settings, files: Object.keys(require.cache).filter((file) => !file.includes(`${sep}node_modules${sep}`)) };
  } catch (error) {
    return { error: messageOf(error).split('\nRequire stack')[0]?.replace(/\s+/g, ' ').trim() ?? '' };
  }
}

process.on('disconnect', () => process.exit());
process.send?.(await read(process.argv[2] as string), () => process.exit());
