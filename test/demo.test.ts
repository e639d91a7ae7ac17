import { execFile } from 'node:child_process';
import fs from 'node:fs';
import { join } from 'node:path';
import { stripVTControlCharacters } from 'node:util';
import { expect, test } from 'vitest';
import { accounts } from '../examples/shop/index.ts';
import { createProject, repoRoot } from './helpers/project.ts';

const repoState = () => ({
  examples: fs.readdirSync(join(repoRoot, 'examples'), { recursive: true }),
  written: ['.hover', '__vibe_tests__'].filter((folder) => fs.existsSync(join(repoRoot, folder))),
});

async function runDemo(env = {}) {
  const temp = createProject({}, { playwright: false }).root;
  const before = repoState();
  const { code, output } = await new Promise((resolve) => {
    execFile(
      process.execPath,
      ['node_modules/jiti/lib/jiti-cli.mjs', 'examples/shop/demo/main.ts'],
      { cwd: repoRoot, env: { ...process.env, HOVER_HEADLESS: '1', TMPDIR: temp, TEMP: temp, ...env } },
      (error, stdout, stderr) =>
        resolve({ code: error ? error.code : 0, output: stripVTControlCharacters(stdout + stderr) }),
    );
  });
  expect(fs.readdirSync(temp).filter((name) => name.startsWith('hover-demo-'))).toEqual([]);
  expect(repoState()).toEqual(before);
  return { code, output };
}

test('the demo saves a checkout spec that passes, fails on the seeded total, and heals', async () => {
  const { code, output } = await runDemo();
  expect(code, output).toBe(0);

  const [, spec, afterwards] = output.split(/[┌└]/);
  expect(spec).toContain("'Place order'");
  expect(spec).toMatch(/110\\?\.40/);
  expect(spec, 'the order number differs in every run').not.toMatch(/KC-\d/);
  expect(afterwards).toMatch(
    /Green: 2 passed.*Not green: 1 failed.*Not healed: \S+ \[bug\].*Healed \S+ with 1 repair/s,
  );
  expect(output).not.toContain(accounts.alice.password);
}, 240_000);

test('the demo exits with 1 and says why when an act fails', async () => {
  const { code, output } = await runDemo({ HOVER_BROWSER: join(repoRoot, 'no-such-browser') });
  expect(code, output).toBe(1);
  expect(output).toContain('no-such-browser');
  expect(output).toContain('The demo stopped: browser_navigate failed');
});
