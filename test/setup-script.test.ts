import fs from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { run } from './helpers/processes.ts';
import { createProject, repoRoot } from './helpers/project.ts';

test('set-up never installs through a linked node_modules', async () => {
  const copies = ['package.json', 'package-lock.json', 'scripts/setup.mjs'].map((file) => [
    file,
    fs.readFileSync(join(repoRoot, file)),
  ]);
  const checkout = createProject({ ...Object.fromEntries(copies), 'shared/kept/index.js': '' }, { playwright: false });
  fs.symlinkSync(checkout.path('shared'), checkout.path('node_modules'), 'junction');

  const { code, stderr } = await run(checkout.root, [process.execPath, 'scripts/setup.mjs']);
  expect(stderr).toContain('node_modules is a link');
  expect(code).toBe(1);
  expect(fs.readdirSync(checkout.path('shared'))).toEqual(['kept']);
});
