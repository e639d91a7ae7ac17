import { readFileSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { formatCode } from '../src/spec/format.ts';
import { listAccounts } from '../src/spec/sign-in.ts';
import { buildSupport, refreshSupport } from '../src/spec/support-file.ts';
import { createProject, repoRoot } from './helpers/project.ts';
import { runNode } from './helpers/support.ts';

const FILE = '__vibe_tests__/hover-support.ts';
const HELPERS =
  'secret projectFile drag scrollUntil scrollDown answerDialogs settled freshData signedIn callApi pageCredentials steadily seriousFindings'.split(
    ' ',
  );
const tool = (path) => join(repoRoot, 'node_modules', path);
const signIn = (account, body = `await page.goto('/in');`) => ({ helpers: [], signIn: { account, body, helpers: [] } });

function setUp(initial = {}, config = {}) {
  const files = createProject(initial);
  const project = { root: files.root, config };
  async function save(request) {
    files.write(FILE, await buildSupport(project, request));
    return files.read(FILE);
  }
  const install = (name) => symlinkSync(tool(name), files.path(`node_modules/${name}`), 'junction');
  return { files, project, save, install };
}

test('a spec that needs nothing gets no file, and a small need gets a small file', async () => {
  const { project, save } = setUp();
  expect(await buildSupport(project, { helpers: [] })).toBeUndefined();
  const text = await save({ helpers: ['answerDialogs'] });
  expect(text.match(/^(import|export).{20}/gm)).toEqual(['import type { Dialog, Page', 'export function answerDial']);
  expect(await save({ helpers: ['answerDialogs'] })).toBe(text);
  await expect(save({ helpers: ['signInNobody'] })).rejects.toThrow(/has no signInNobody/);
});

test('each helper alone, and all added one by one, pass Biome and strict tsc as ESM and CommonJS', async () => {
  const { files, project, save, install } = setUp({}, { reset: 'npm run "seed"' });
  for (const name of HELPERS) files.write(`alone/${name}.ts`, await buildSupport(project, { helpers: [name] }));
  await save(signIn('alice', `await test.step('Open', () => expect(page).toHaveURL(secret('A')));`));
  for (const name of HELPERS) await save({ helpers: [name] });
  const text = await save(signIn('alice'));
  expect(text).not.toMatch(/waitForTimeout|networkidle|force:\s*true|xpath=|nth-(child|of-type)/);
  expect(text).not.toMatch(/from ['"](?!@playwright\/test['"]|node:)/);
  files.write('alone/all.cts', text);
  files.write(
    '__vibe_tests__/use.spec.ts',
    `import { test } from '@playwright/test';
import { freshData, signedIn, signInAlice } from './hover-support.js';

test.use(freshData);
test.use(signedIn(signInAlice));\n`,
  );

  const { formatter, javascript } = JSON.parse(readFileSync(join(repoRoot, 'biome.json'), 'utf8'));
  files.write('biome.json', JSON.stringify({ formatter, javascript }));
  const compilerOptions = {
    ...{ strict: true, noUncheckedIndexedAccess: true, exactOptionalPropertyTypes: true, noUnusedLocals: true },
    ...{ target: 'es2022', module: 'nodenext', types: ['node'], skipLibCheck: true, noEmit: true },
  };
  files.write('tsconfig.json', JSON.stringify({ compilerOptions }));
  install('@types');
  const run = (...args) => runNode(args, { cwd: files.root });
  const lint = await run(tool('@biomejs/biome/bin/biome'), 'check', '--error-on-warnings', 'alone', '__vibe_tests__');
  expect(lint.code, lint.output).toBe(0);
  expect(await run(tool('typescript/bin/tsc'))).toMatchObject({ code: 0, output: '' });
});

test.each([
  ['LF', (text) => text],
  ['CRLF and a BOM', (text) => `\uFEFF${text.replaceAll('\n', '\r\n')}`],
])("people's edits stay, with %s", async (_, saved) => {
  const own = [
    '// Ünïcode 😀 note\nimport * as os from "node:os"',
    'import {\n  expect, // why\n} from "@playwright/test"',
    '// Ours reads the vault.\nexport const secret = (name: string) =>   os.hostname() + name // trailing',
  ];
  const { save } = setUp({ [FILE]: saved(own.join('\n')) });
  const text = await save({ ...signIn('bob', `expect(secret('A')).toBe('a');`), helpers: ['secret', 'projectFile'] });
  for (const part of own) expect(text).toContain(saved(part).replace('\uFEFF', ''));
  expect(text).not.toMatch(/function (secret|parseEnvText)/);
  expect(text).toBe(saved(text.replace('\uFEFF', '').replaceAll('\r\n', '\n')));
  expect(await save({ helpers: ['projectFile'] })).toBe(text);
});

test('a sign-in is replaced in place, and accounts are listed by their names', async () => {
  const { project, save } = setUp({ [FILE]: 'export const signInByHand = async () => {};\n' });
  for (const account of ['Team admin', '管理者', 'user 1', 'user1']) await save(signIn(account));
  const before = await save(signIn('x */ y'));
  const after = await save(signIn('team-admin', `await page.goto('/new');`));
  expect(after).toBe(before.replace('/in', '/new'));
  expect(await listAccounts(project)).toEqual([
    ...['by-hand', 'Team admin', '管理者', 'user 1', 'user1'],
    expect.stringMatching(/^x-y-/),
  ]);
});

test('settings follow the config', async () => {
  const { files, project, save } = setUp({}, { reset: '/old' });
  await refreshSupport(project);
  expect(files.has(FILE)).toBe(false);
  const before = await save({ helpers: ['freshData'] });
  await refreshSupport({ ...project, config: { reset: 'make seed' } });
  expect(files.read(FILE)).toBe(before.replace("'/old'", "'make seed'"));
});

test.each([
  ['\n\nexport function (', /hover-support.ts has a syntax error on line 3/],
  ['// (support format 2)', /newer Hoverweave/],
  [Buffer.from('// café', 'latin1'), /not UTF-8/],
])('a file that cannot be extended is reported: %s', async (text, message) => {
  await expect(setUp({ [FILE]: text }).save({ helpers: ['drag'] })).rejects.toThrow(message);
});

describe('formatCode', () => {
  const biome = (more) => JSON.stringify({ javascript: { formatter: { semicolons: 'asNeeded' } }, ...more });
  const ours = "if (a) {\n  b('c');\n}\n";
  test.each([
    ['nothing', {}, ours],
    ['Biome', { 'biome.json': biome() }, 'if (a) {\n\tb("c")\n}\n'],
    ['Biome that does not format', { 'biome.json': biome({ formatter: { enabled: false } }) }, ours],
    ['a broken Biome config', { 'biome.json': '{ "nonsense": 1 }' }, ours],
    ['a Prettier config', { '.prettierrc': 'tabWidth: 4' }, 'if (a) {\n    b("c");\n}\n'],
    ['Prettier alone', { 'package.json': '{ "devDependencies": { "prettier": "*" } }' }, 'if (a) {\n  b("c");\n}\n'],
  ])('in a project with %s', async (_, initial, formatted) => {
    const { files, project, install } = setUp(initial);
    for (const name of ['@biomejs', 'prettier']) install(name);
    expect(await formatCode(project, files.path('__vibe_tests__/a.spec.ts'), 'if(a){b("c")}')).toBe(formatted);
  });
});
