import { execFileSync } from 'node:child_process';
import fc from 'fast-check';
import { afterEach, describe, expect, test, vi } from 'vitest';
import { findBrowser, sandboxWanted } from '../src/project/browser-path.ts';
import { ensureHoverFolder, withProjectLock } from '../src/project/files.ts';
import { readPlaywrightSettings } from '../src/project/playwright-config.ts';
import { openProject } from '../src/project/project.ts';
import { isLocal, mayReplay, resolveTarget } from '../src/project/target.ts';
import { readSidecar, writeSidecar } from '../src/spec/sidecar.ts';
import { listSpecs } from '../src/spec/spec-files.ts';
import { createProject } from './helpers/project.ts';

afterEach(() => {
  vi.unstubAllEnvs();
  vi.restoreAllMocks();
});

const open = (files, options) => openProject(createProject(files, options).root);
const settingsOf = async (config, name = 'playwright.config.ts', options = {}) =>
  readPlaywrightSettings(await open({ [name]: config }, options));

describe('the root', () => {
  const workspace = {
    'package.json': '{ "workspaces": ["apps/*"] }',
    'apps/web/package.json': '{}',
    'apps/web/src/a': '',
  };

  test.each([
    ['a subfolder', { 'src/deep/a': '' }, 'src/deep', '.'],
    ['a workspace package', workspace, 'apps/web/src', 'apps/web'],
    ['a monorepo set up at its top', { ...workspace, '.hover/log.md': '' }, 'apps/web/src', '.'],
    [
      'a package set up by itself',
      { ...workspace, '.hover/log.md': '', 'apps/web/.hover/log.md': '' },
      'apps/web/src',
      'apps/web',
    ],
    ['a nested repository', { 'vendor/.git/HEAD': '', 'vendor/src/a': '' }, 'vendor/src', 'vendor'],
  ])('is found from %s', async (_, files, from, root) => {
    const folder = createProject(files);
    expect((await openProject(folder.path(from))).root).toBe(folder.path(root));
  });

  test('is an empty folder itself, whatever the home folder holds', async () => {
    const home = createProject({ '.hover/credentials.json': '{}', 'new/.keep': '' });
    vi.stubEnv('HOME', home.root);
    vi.stubEnv('USERPROFILE', home.root);
    expect(await openProject(home.path('new'))).toEqual({ root: home.path('new'), config: {} });
  });

  test('can be given exactly, and must exist', async () => {
    const folder = createProject({ 'site/a': '' });
    expect((await openProject(folder.path('site'), { exact: true })).root).toBe(folder.path('site'));
    await expect(openProject(folder.path('nope'))).rejects.toThrow('is not a folder');
  });
});

describe('hover.config', () => {
  test.each(['hover.config.ts', 'hover.config.mjs'])('%s imports us without an install', async (name) => {
    const source = `\uFEFFimport { defineConfig } from 'hoverweave';\r
      export default defineConfig({ reset: await 'npm run seed', origins: ['https://id.example.com/login'], sandbox: false });`;
    expect((await open({ [name]: source })).config).toEqual({
      reset: 'npm run seed',
      origins: ['https://id.example.com'],
      sandbox: false,
    });
  });

  test.each([
    ['export default { rest: "x" }', '"rest" is not a setting. Did you mean "reset"?'],
    ['export default { sandbox: "no" }', 'sandbox must be true or false'],
    ['export default { origins: ["id.example.com"] }', 'origins[0] must be an origin'],
    ['export default { reset: () => {} }', 'reset must be a string'],
    ['export const reset = "x"', 'must export its settings as an object'],
    ['export default {\n reset: }', /could not be loaded: .*hover\.config\.ts:2/],
    ['import "not-installed"; export default {}', "could not be loaded: Cannot find module 'not-installed'"],
  ])('%s is explained', async (source, message) => {
    await expect(open({ 'hover.config.ts': source })).rejects.toThrow(message);
  });

  test('under another name is not silently ignored', async () => {
    await expect(open({ 'hover.config.js': '' })).rejects.toThrow('would not be read');
  });
});

describe('.hover', () => {
  test('lets git see only the files that are meant to be shared', async () => {
    const shared = ['environments.json', 'hover-map.md', 'log.md', 'memory/a.md', 'specs/a.json'];
    const kept = ['.env', 'active.json', 'drafts/1/specs/a.ts', 'runs/log.md', 'plugin/state.json'];
    const folder = createProject(Object.fromEntries([...shared, ...kept].map((file) => [`.hover/${file}`, ''])));
    folder.write('.hover/.gitignore', '!/team.md\n');
    folder.write('.hover/team.md', '');
    const project = await openProject(folder.root);
    await ensureHoverFolder(project);
    const once = folder.read('.hover/.gitignore');
    await ensureHoverFolder(project);
    expect(folder.read('.hover/.gitignore')).toBe(once);
    execFileSync('git', ['init', '-q'], { cwd: folder.root });
    const seen = execFileSync('git', ['ls-files', '-o', '--exclude-standard'], { cwd: folder.path('.hover') });
    expect(String(seen).trim().split('\n')).toEqual(['.gitignore', ...shared, 'team.md']);
  });

  test('the lock loses no update and is released by a failure', async () => {
    const project = await open();
    await expect(withProjectLock(project, () => Promise.reject(new Error('no')))).rejects.toThrow('no');
    const bump = async () => {
      const count = (await readSidecar(project, 'a'))?.count ?? 0;
      await writeSidecar(project, 'a', { version: 1, name: 'a', proven: true, count: count + 1 });
    };
    await Promise.all(Array.from({ length: 8 }, () => withProjectLock(project, bump)));
    expect((await readSidecar(project, 'a')).count).toBe(8);
  });

  test.each([
    ['{ "version": 2 }', 'Update Hoverweave'],
    ['{ "version": 1, "name": "a", "proven": "yes" }', 'no valid "proven"'],
    ['{\n<<<<<<< HEAD\n}', 'specs/a.json is not valid JSON: invalid symbol on line 2'],
  ])('the sidecar %s is explained', async (text, message) => {
    await expect(readSidecar(await open({ '.hover/specs/a.json': text }), 'a')).rejects.toThrow(message);
  });

  test('specs that share a file name get distinct slugs', async () => {
    const files = ['a.spec.ts', 'e2e/b.spec.ts', 'visual/a.spec.ts', 'hover-support.ts'];
    const project = await open(Object.fromEntries(files.map((file) => [`__vibe_tests__/${file}`, ''])));
    expect((await listSpecs(project)).map(({ slug }) => slug)).toEqual(['a', 'b', 'visual/a']);
  });
});

describe('the target', () => {
  test('follows the precedence', async () => {
    const folder = createProject();
    const project = await openProject(folder.root);
    expect(await resolveTarget(project)).toEqual({ url: 'http://localhost:5173', source: 'default' });
    folder.write('playwright.config.ts', 'export default { use: { baseURL: "http://localhost:1/app/" } }');
    expect(await resolveTarget(project)).toEqual({ url: 'http://localhost:1/app/', source: 'playwright' });
    folder.write('.hover/active.json', '\uFEFF{\r\n"name": "qa", // mine\r\n"url": "http://localhost:2",\r\n}');
    expect(await resolveTarget(project)).toEqual({
      url: 'http://localhost:2',
      source: 'environment',
      environment: 'qa',
    });
    vi.stubEnv('HOVER_TARGET', ' localhost:3 ');
    expect(await resolveTarget(project)).toEqual({ url: 'http://localhost:3', source: 'variable' });
    vi.stubEnv('HOVER_TARGET', 'file:///tmp');
    await expect(resolveTarget(project)).rejects.toThrow('HOVER_TARGET is "file:///tmp". It must be an http');
  });

  test('is local only on loopback', () => {
    const local = ['localhost', 'LOCALHOST:80', 'a.b.localhost', '127.0.0.1', '127.9.8.7', '127.1', '[::1]:3000'];
    const other = [
      'localhost.evil.com',
      'localhost@evil.com',
      'evil.com#.localhost',
      'xlocalhost',
      '127.0.0.1.evil.com',
      '128.0.0.1',
      '0.0.0.0',
      '192.168.0.2',
      '[::2]',
      '',
    ];
    expect([...local, ...other].filter((host) => isLocal(`http://${host}`))).toEqual(local);
    const prefix = fc.constantFrom('localhost.', '127.0.0.1.', 'localhost@', 'localhost:80@');
    const disguised = fc.property(
      prefix,
      fc.domain(),
      (start, domain) => !isLocal(`https://${start}${domain}/localhost`),
    );
    fc.assert(disguised, { seed: 1 });
  });

  test('elsewhere is replayed only where environments.json allows that origin', async () => {
    const environments = [{ url: 'https://qa.example.com/app', allowReplay: true }, { url: 'https://example.com' }];
    const project = await open({
      '.hover/environments.json': JSON.stringify({ environments }),
      '.hover/active.json': '{ "url": "https://example.com", "allowReplay": true }',
    });
    const urls = [
      'https://qa.example.com/x',
      'http://qa.example.com',
      'https://qa.example.com:8443',
      'https://example.com',
    ];
    expect(await Promise.all(urls.map((url) => mayReplay(project, url)))).toEqual([true, false, false, false]);
    const quoted = await open({
      '.hover/environments.json': '{"environments":[{"url":"http://a.test","allowReplay":"false"}]}',
    });
    await expect(mayReplay(quoted, 'http://a.test')).rejects.toThrow('entry 1: "allowReplay" must be true or false');
  });
});

describe('the Playwright config', () => {
  test('is read from the desktop Chromium project, even with no Playwright installed', async () => {
    const config = `import { defineConfig, devices } from '@playwright/test';
      console.log('noise'); process.env.FROM_CONFIG = '1';
      export default defineConfig({ testDir: './e2e', use: { locale: 'de-DE', trace: 'on' },
        webServer: { command: 'x', port: 4100 },
        projects: [
          { name: 'setup', testMatch: /setup/ },
          { name: 'firefox', use: devices['Desktop Firefox'] },
          { name: 'phone', use: devices['Pixel 5'] },
          { name: 'chromium', dependencies: ['setup'], use: { ...devices['Desktop Chrome'], testIdAttribute: 'data-qa' } },
        ] });`;
    const settings = await settingsOf(config, 'playwright.config.ts', { playwright: false });
    expect(settings).toMatchObject({
      baseURL: 'http://localhost:4100',
      testIdAttribute: 'data-qa',
      hasWebServer: true,
    });
    expect(settings.specsDir).toMatch(/e2e.__vibe_tests__$/);
    expect(settings.context).toMatchObject({
      locale: 'de-DE',
      isMobile: false,
      viewport: { width: 1280, height: 720 },
    });
    expect(settings.context).not.toHaveProperty('trace');
    expect(process.env.FROM_CONFIG).toBeUndefined();
  });

  test.each([
    [
      'playwright.config.cjs',
      `module.exports = require('@playwright/test').defineConfig({ use: { locale: 'fr' } }, { testDir: __dirname })`,
    ],
    [
      'playwright.config.mjs',
      `import * as pw from '@playwright/test'; export default pw.defineConfig({ testDir: '__vibe_tests__', use: { locale: await 'fr' } })`,
    ],
    [
      'playwright.config.ts',
      `import path from 'node:path'; import base, { expect } from '@playwright/test'; base.extend({}); expect.extend({}); export default { testDir: path.resolve('.'), use: { contextOptions: { locale: 'fr' } } }`,
    ],
  ])('%s is read', async (name, config) => {
    const settings = await settingsOf(config, name);
    expect(settings.context).toEqual({ locale: 'fr' });
    expect(settings.specsDir).toBe(settings.configFile.replace(name, '__vibe_tests__'));
  });

  test('is read again only when it or a module of its own changes', async () => {
    const folder = createProject({
      'playwright.config.ts': `import { port } from './port.js'; export default { use: { baseURL: 'http://localhost:' + port } }`,
      'port.ts': 'export const port = 1;',
    });
    const project = await openProject(folder.root);
    expect(await readPlaywrightSettings(project)).toBe(await readPlaywrightSettings(project));
    folder.write('port.ts', 'export const port = 22;');
    expect((await readPlaywrightSettings(project)).baseURL).toBe('http://localhost:22');
    folder.write('playwright.config.ts', 'throw new Error("BASE_URL is not set")');
    await expect(readPlaywrightSettings(project)).rejects.toThrow(
      'playwright.config.ts could not be loaded: BASE_URL is not set',
    );
  });
});

test('HOVER_BROWSER wins, and must be executable', () => {
  vi.stubEnv('HOVER_BROWSER', process.execPath);
  expect(findBrowser()).toBe(process.execPath);
  vi.stubEnv('HOVER_BROWSER', import.meta.dirname);
  expect(findBrowser).toThrow('not an executable file');
});

test.skipIf(!process.getuid)('the sandbox is on except as root or by the config', () => {
  const uid = vi.spyOn(process, 'getuid').mockReturnValue(1000);
  expect([{}, { sandbox: false }].map((config) => sandboxWanted({ config }))).toEqual([true, false]);
  uid.mockReturnValue(0);
  expect(sandboxWanted({ config: { sandbox: true } })).toBe(false);
});
