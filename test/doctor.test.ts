import fs from 'node:fs';
import { createServer } from 'node:http';
import { expect, test } from 'vitest';
import { checkNode } from '../src/cli/doctor/runtime.ts';
import { serveGreeter } from './helpers/greeter.ts';
import { commitAll, hover, listen, run } from './helpers/processes.ts';
import { createProject } from './helpers/project.ts';
import { manifest, projectWithHover, SAMPLE_SPEC } from './helpers/set-up-project.ts';

/** The exit code, and all that is not fine as `{ check: 'status: message fix' }`. */
async function doctor(project, env, ...args) {
  const { code, stdout } = await run(project.root, hover('doctor', '--json', ...args), { env });
  const faults = {};
  for (const { check, status, message, fix = '' } of JSON.parse(stdout).findings) {
    if (status !== 'ok') faults[check] = `${faults[check] ?? ''}${status}: ${message} ${fix}\n`;
  }
  return { code, faults };
}

const matching = (patterns) =>
  Object.fromEntries(Object.entries(patterns).map(([check, pattern]) => [check, expect.stringMatching(pattern)]));

const withVitest = { 'package.json': manifest({ devDependencies: { vitest: '*' } }) };

test('an app that init has just set up is healthy', async () => {
  const app = await serveGreeter();
  const project = projectWithHover(
    { ...withVitest, 'web/package.json': '{}', 'web/__vibe_tests__/a.spec.ts': SAMPLE_SPEC },
    ['vitest'],
  );
  await project.init('--root', 'web', '--url', app.url, '--agent', 'claude,codex,vscode', '--workflow');
  await commitAll(project.root);
  const { code, stdout } = await run(project.path('web'), hover('doctor'));
  expect(stdout).toContain('0 problems, 0 warnings');
  expect(stdout).toContain('Vitest collects none of the specs');
  expect(stdout.match(/^ok +MCP entry/gm)).toHaveLength(3);
  expect(code).toBe(0);
});

test('a project that was never set up is told what is missing', async () => {
  const app = await serveGreeter();
  const { code, faults } = await doctor(createProject({}, { playwright: false }), { HOVER_TARGET: app.url });
  expect(faults).toEqual(
    matching({
      Playwright: /^problem: .*not installed.*npm i -D @playwright\/test@/,
      'Playwright config': /^warning: There is none.*hover init/,
      'MCP entry': /^warning: .*hover init/,
      'Ignore rules': /^warning: .*test-results/,
      'Committed secrets': /^skipped/,
    }),
  );
  expect(code).toBe(1);
});

test('each fault is named with its fix, and one does not hide another', async () => {
  const target = await listen(createServer((request) => request.socket.destroy()));
  const project = projectWithHover(
    {
      ...withVitest,
      'playwright.config.js': 'export default {};',
      'hover.config.mjs': 'export default { reset: 5 };',
      '.mcp.json': JSON.stringify({ mcpServers: { hover: { command: 'node', args: ['gone/hover-mcp.js'] } } }),
      '.cursor/mcp.json': JSON.stringify({ mcpServers: { hover: { command: 'npx', args: ['hover-mcp'] } } }),
      '.gemini/settings.json': '{',
      '.gitignore': 'node_modules\n__vibe_tests__\n',
      '.hover/.env': 'STORED=sample-password-1\n',
      '.env': 'A=1',
      '.github/workflows/hover.yml': 'env:\n  STORED: x\n',
      'test-results/a/error-context.md': '',
      '__vibe_tests__/a.spec.ts': "secret('STORED'); secret('LOST'); secret('EXPORTED');",
    },
    ['vitest'],
  );
  await commitAll(project.root);
  // Node is a program that exists and is no browser.
  const { code, faults } = await doctor(project, {
    HOVER_TARGET: target,
    HOVER_BROWSER: process.execPath,
    EXPORTED: 'a',
  });
  expect(faults).toEqual(
    matching({
      Browser: /^problem: .*does not start.*HOVER_BROWSER/,
      'Playwright config': /^warning: .*no baseURL/,
      Settings: /^problem: .*hover\.config\.mjs.*reset/s,
      App: /^problem: .*from HOVER_TARGET\) does not answer.*Start the app/,
      'MCP entry':
        /does not exist.*--agent claude\n.*stranger's package.*--agent cursor\n.*settings\.json cannot be parsed/,
      'Ignore rules': /^problem: Git does not ignore \.hover\/\.env.*\n.*test-results.*\n.*Git ignores __vibe_tests__/,
      'Committed secrets':
        /^problem: .*git rm -r --cached "\.hover.\.env".*\nproblem: test-results .*\nwarning: \.env is in git/,
      Secrets: /^problem: .*no value: LOST\..*\nwarning: .*does not pass EXPORTED, LOST\./,
      'Unit tests': /^problem: Vitest collects a\.spec\.ts.*hover init/,
    }),
  );
  expect(JSON.stringify(faults)).not.toContain('sample-password-1');
  expect(code).toBe(1);
});

test('a Playwright config that does not load and an old Playwright are problems', async () => {
  const app = await serveGreeter();
  const project = projectWithHover({ 'playwright.config.js': "throw new Error('sample failure');" });
  const broken = await doctor(project, { HOVER_TARGET: app.url });
  expect(broken.faults).toMatchObject(
    matching({ 'Playwright config': /^problem: .*sample failure/s, App: /^skipped/ }),
  );

  fs.rmSync(project.path('playwright.config.js'));
  fs.unlinkSync(project.path('node_modules/@playwright/test'));
  project.write('node_modules/@playwright/test/package.json', '{ "version": "1.9.0" }');
  expect((await doctor(project, { HOVER_TARGET: app.url })).faults.Playwright).toMatch(/^problem: .*1\.9\.0.*1\.49/);
});

test('Node is compared by number', () => {
  const statuses = ['18.20.0', '20.9.0', '20.19.0', '100.0.0'].map((version) => checkNode(version).status);
  expect(statuses).toEqual(['problem', 'problem', 'ok', 'ok']);
});
