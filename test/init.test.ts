import fs from 'node:fs';
import { createServer } from 'node:http';
import { join } from 'node:path';
import { parse as parseToml } from 'smol-toml';
import { describe, expect, test } from 'vitest';
import { parse as parseYaml } from 'yaml';
import { serveGreeter } from './helpers/greeter.ts';
import { commitAll, hover, listen, mustRun, run } from './helpers/processes.ts';
import { createProject, repoRoot } from './helpers/project.ts';
import { manifest, projectWithHover, SAMPLE_SPEC } from './helpers/set-up-project.ts';

const SERVER = 'node_modules/hoverweave/dist/hover-mcp.js';
const PLAYWRIGHT_TEST = [process.execPath, 'node_modules/@playwright/test/cli.js', 'test'];
const inEditor = (path) => `\${workspaceFolder}${path}`;
const expression = (inner) => `\${{ ${inner} }}`;

describe('Playwright', () => {
  test('the new config runs a spec at once, against HOVER_TARGET when that is set', async () => {
    const app = await serveGreeter();
    const otherUrl = await listen(createServer((_, response) => response.end('Another app')));
    const project = projectWithHover({ '__vibe_tests__/title.spec.ts': SAMPLE_SPEC });
    await project.init('--url', otherUrl);
    expect(await mustRun(project.root, PLAYWRIGHT_TEST, { env: { HOVER_TARGET: app.url } })).toContain('1 passed');
  });

  test('the new config starts the dev script at the port that it names', async () => {
    const probe = createServer();
    const { port } = new URL(await listen(probe));
    probe.close();
    const project = projectWithHover({
      'package.json': manifest({ scripts: { dev: `node server.js --port ${port}` } }),
      'server.js': `import { createServer } from 'node:http';
        createServer((_, response) => response.end('<!doctype html><title>Greeter</title>')).listen(${port}, 'localhost');`,
      '__vibe_tests__/title.spec.ts': SAMPLE_SPEC,
    });
    await project.init();
    expect(project.read('playwright.config.ts')).toContain(`localhost:${port}`);
    expect(await mustRun(project.root, PLAYWRIGHT_TEST)).toContain('1 passed');
  });

  test('an existing config is respected', async () => {
    const config = "export default { testDir: './e2e', use: { testIdAttribute: 'data-qa' } };\n";
    const project = projectWithHover({ 'playwright.config.js': config });
    expect(await project.init()).toContain(`Specs go in ${join('e2e', '__vibe_tests__')}`);
    expect(project.read('playwright.config.js')).toBe(config);
    expect(project.has('playwright.config.ts')).toBe(false);
  });

  test.for([
    [{ 'package-lock.json': '{}' }, 'npm i -D @playwright/test@'],
    [
      { 'pnpm-lock.yaml': '', 'pnpm-workspace.yaml': '' },
      'pnpm add -D --ignore-workspace-root-check @playwright/test@',
    ],
    [{ 'yarn.lock': '' }, 'yarn add -D @playwright/test@'],
    [{ 'package.json': '{ "devDependencies": { "playwright": "1.55.0" } }' }, '@playwright/test@1.55.0'],
  ])('with %j it is installed by "%s"', async ([files, command]) => {
    const project = createProject(files, { playwright: false });
    expect(await mustRun(project.root, hover('init', '--no-install'))).toContain(command);
  });
});

describe('MCP entries', () => {
  test('every agent gets one in its own format, and a second run changes nothing', async () => {
    const project = projectWithHover({ 'package.json': manifest({ devDependencies: { vitest: '*', jest: '*' } }) });
    const args = ['--agent', 'claude,cursor,codex', '--agent', 'gemini,vscode', '--workflow'];
    await project.init(...args);

    const plain = { command: 'node', args: [SERVER] };
    const editor = { type: 'stdio', command: 'node', args: [inEditor(`/${SERVER}`), '--root', inEditor('')] };
    expect(project.json('.mcp.json')).toEqual({ mcpServers: { hover: plain } });
    expect(project.json('.gemini/settings.json')).toEqual({ mcpServers: { hover: plain } });
    expect(project.json('.cursor/mcp.json')).toEqual({ mcpServers: { hover: editor } });
    expect(project.json('.vscode/mcp.json')).toEqual({ servers: { hover: editor } });
    expect(parseToml(project.read('.codex/config.toml')).mcp_servers.hover).toMatchObject(plain);

    await commitAll(project.root);
    expect(await project.init(...args)).toContain('Everything was already in place');
    expect(await mustRun(project.root, ['git', 'status', '--porcelain'])).toBe('');
  });

  test('by default the agents in use get one, also from a subfolder, and their files keep all else', async () => {
    const before = '\uFEFF{\r\n    // Ours\r\n    "servers": {\r\n        "hover": { "url": "http://localhost/mcp" },';
    const project = projectWithHover({ '.vscode/mcp.json': `${before}\r\n    }\r\n}`, 'src/deep/a.ts': '' });
    await mustRun(project.path('src/deep'), hover('init', '--no-install'));
    expect(project.read('.vscode/mcp.json')).toContain(`${before}\r\n        "hover-hover-test-`);
    expect(project.has('.mcp.json')).toBe(false);
    expect(fs.readdirSync(project.path('src/deep'))).toEqual(['a.ts']);
  });

  test('one that would fetch a package is repaired and keeps its other settings', async () => {
    const entry = { command: 'npx', args: ['-y', 'hover-mcp'], env: { HOVER_HEADLESS: '1' } };
    const project = projectWithHover({ '.mcp.json': JSON.stringify({ mcpServers: { tests: entry } }) });
    await project.init();
    expect(project.json('.mcp.json').mcpServers).toEqual({ tests: { ...entry, command: 'node', args: [SERVER] } });
  });

  test('where Hoverweave is no dependency, the entry names this copy and says so', async () => {
    const project = createProject();
    expect(await mustRun(project.root, hover('init', '--no-install'))).toContain('not a dependency of this project');
    expect(JSON.parse(project.read('.mcp.json')).mcpServers.hover.args).toEqual([join(repoRoot, 'dist/hover-mcp.js')]);
  });
});

test.for([
  [{ '.mcp.json': '{ "mcpServers": { ' }, [], /\.mcp\.json cannot be parsed: .* on line 1/],
  [{ '.codex/config.toml': '[mcp_servers\n' }, [], /config\.toml cannot be parsed: .* on line 1/],
  [{ '.gitignore': Buffer.from('\uFEFFdist\n', 'utf16le') }, [], /\.gitignore cannot be read as UTF-8/],
  [{ 'vitest.config.ts': '\nexport default {' }, [], /vitest\.config\.ts cannot be parsed: .* on line 2/],
  [{ '.pnp.cjs': '' }, [], /nodeLinker node-modules/],
  [{}, ['--root', 'nowhere'], /--root nowhere is not a folder/],
  [{}, ['--url', 'ftp://localhost'], /--url .* must be an http or https URL/],
  [{}, ['--agent', 'emacs'], /Choose from claude, cursor/],
  [{}, ['--shards', '0'], /from 1 to 256/],
])('bad input %# is refused by name, without a stack, and nothing is written', async ([files, args, message]) => {
  const project = projectWithHover(files);
  const before = fs.readdirSync(project.root);
  const { code, stderr } = await run(project.root, hover('init', '--no-install', ...args));
  expect(code).toBe(1);
  expect(stderr).toMatch(message);
  expect(stderr).not.toMatch(/^\s+at /m);
  expect(fs.readdirSync(project.root)).toEqual(before);
});

test('git ignores secrets and output, and rules that exist are not repeated', async () => {
  const project = projectWithHover({ '.gitignore': 'node_modules\r\n*-report' });
  await commitAll(project.root);
  await project.init();
  expect(project.read('.gitignore')).toMatch(/^node_modules\r\n\*-report\r\n\r\n#.*\r\ntest-results\/\r\n$/);
  const paths = ['.hover/.env', '.hover/specs/a.json', 'test-results/a', '__vibe_tests__/a.spec.ts'];
  expect(await mustRun(project.root, ['git', 'check-ignore', ...paths])).toBe('.hover/.env\ntest-results/a\n');
});

describe('unit runners', () => {
  test.for([
    [{}],
    [
      {
        'vite.config.ts': "import { defineConfig } from 'vite'\n\nexport default defineConfig({\n  plugins: [],\n})\n",
      },
    ],
  ])('Vitest with %j still collects unit tests, and no spec', async ([files]) => {
    const tests = { 'src/a.test.ts': '', '__vibe_tests__/b.spec.ts': '', 'node_modules/c/c.test.ts': '' };
    const packageJson = manifest({ devDependencies: { vitest: '*' } });
    const project = projectWithHover({ 'package.json': packageJson, ...tests, ...files }, ['vitest', 'vite']);
    await project.init();
    const list = [process.execPath, 'node_modules/vitest/vitest.mjs', 'list', '--filesOnly'];
    expect((await mustRun(project.root, list)).trim()).toBe('src/a.test.ts');
  });

  test('Jest gets its pattern in package.json or its config, and a computed config gets a note', async () => {
    const inManifest = projectWithHover({ 'package.json': manifest({ devDependencies: { jest: '*' } }) });
    const inConfig = projectWithHover({ 'jest.config.cjs': 'module.exports = { testPathIgnorePatterns: ["/a/"] };' });
    const computed = projectWithHover({ 'jest.config.cjs': 'module.exports = { ...base };' });
    const [, , output] = await Promise.all([inManifest.init(), inConfig.init(), computed.init()]);
    expect(inManifest.json('package.json').jest).toEqual({
      testPathIgnorePatterns: ['/node_modules/', '/__vibe_tests__/'],
    });
    expect(inConfig.read('jest.config.cjs')).toBe(
      'module.exports = { testPathIgnorePatterns: ["/a/", "/__vibe_tests__/"] };',
    );
    expect(computed.read('jest.config.cjs')).toBe('module.exports = { ...base };');
    expect(output).toContain("Add '/__vibe_tests__/' to testPathIgnorePatterns");
  });
});

describe('the workflow', () => {
  test('is sharded, uploads only screenshots, and passes secrets by name as the specs gain them', async () => {
    const project = projectWithHover({
      'package-lock.json': '{}',
      '.hover/.env': 'FIRST=sample-password-1\n',
      '__vibe_tests__/a.spec.ts': "secret('FIRST')",
    });
    await project.init('--workflow', '--shards', '3');
    project.write('__vibe_tests__/b.spec.ts', 'secret("SECOND")');
    await project.init('--workflow');

    const text = project.read('.github/workflows/hover.yml');
    const { strategy, steps } = parseYaml(text).jobs.specs;
    expect(strategy.matrix.shard).toEqual([1, 2, 3]);
    expect(steps.map((step) => step.uses ?? step.run)).toEqual([
      'actions/checkout@v5',
      'actions/setup-node@v5',
      'npm ci',
      'npx --no -- playwright install --with-deps chromium',
      `node node_modules/hoverweave/dist/hover.js verify --new-baselines --shard=${expression('matrix.shard')}/${expression('strategy.job-total')} --report "$RUNNER_TEMP/hover-report.json"`,
      expect.stringContaining('hover.js cloud push "$RUNNER_TEMP/hover-report.json"'),
      'actions/upload-artifact@v4',
    ]);
    expect(steps.at(-1)).toMatchObject({
      if: 'failure()',
      with: { path: '.hover/review', 'include-hidden-files': true },
    });
    expect(steps.at(-3).env).toEqual({
      HOVER_TARGET: expression('vars.HOVER_TARGET'),
      FIRST: expression('secrets.FIRST'),
      SECOND: expression('secrets.SECOND'),
    });
    expect(text).not.toContain('sample-password-1');
  });

  test("pushes Playwright's own report where Hoverweave is no dependency, with the secrets to mask", async () => {
    const project = projectWithHover({ '__vibe_tests__/a.spec.ts': "secret('FIRST')" });
    fs.rmSync(project.path('node_modules/hoverweave'), { recursive: true });
    await project.init('--workflow');
    project.write('__vibe_tests__/b.spec.ts', 'secret("SECOND")');
    await project.init('--workflow');

    const [specs, push] = parseYaml(project.read('.github/workflows/hover.yml')).jobs.specs.steps.slice(-3);
    expect(specs.run).toMatch(/^PLAYWRIGHT_JSON_OUTPUT_NAME="\$RUNNER_TEMP\/hover-report.json" .*--reporter=list,json/);
    expect(push.run).toContain('npx --no -- hover cloud push "$RUNNER_TEMP/hover-report.json"');
    expect(push.env).toMatchObject({ ...specs.env, SECOND: expression('secrets.SECOND') });
    expect(specs.env).not.toHaveProperty('HOVER_INGEST_TOKEN');
  });
});

test('in a monorepo each app gets its config, entry and workflow, and the top gets the exclusion', async () => {
  const project = projectWithHover({
    'package.json': manifest({ packageManager: 'pnpm@10.0.0', devDependencies: { jest: '*' } }),
    'pnpm-lock.yaml': '',
    'apps/web/package.json': '{}',
    'apps/back office/package.json': '{}',
  });
  await commitAll(project.root);
  await project.init('--root', 'apps/web', '--workflow');
  await project.init('--root', 'apps/back office/');

  expect(project.json('.mcp.json').mcpServers).toEqual({
    hover: { command: 'node', args: [SERVER, '--root', 'apps/web'] },
    'hover-back-office': { command: 'node', args: [SERVER, '--root', 'apps/back office'] },
  });
  expect(['.', 'apps/web', 'apps/back office'].map((app) => project.has(`${app}/playwright.config.ts`))).toEqual([
    false,
    true,
    true,
  ]);
  expect(project.json('package.json').jest.testPathIgnorePatterns).toEqual(['/node_modules/', '/__vibe_tests__/']);
  const { defaults, steps } = parseYaml(project.read('.github/workflows/hover-apps-web.yml')).jobs.specs;
  expect(defaults.run['working-directory']).toBe('apps/web');
  expect(steps).toContainEqual({ run: 'pnpm i --frozen-lockfile', 'working-directory': '.' });
  expect(steps.at(-1).with.path).toBe('apps/web/.hover/review');
  expect(steps.at(-3).run).toContain('node ../../node_modules/hoverweave/dist/hover.js verify');
});
