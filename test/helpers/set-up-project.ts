import fs from 'node:fs';
import { dirname, join } from 'node:path';
import { hover, mustRun } from './processes.ts';
import { createProject, repoRoot } from './project.ts';

export const SAMPLE_SPEC = `import { expect, test } from '@playwright/test';

test('has its title', async ({ page }) => {
  await page.goto('/');
  await expect(page).toHaveTitle('Greeter');
});
`;

export function manifest({ devDependencies = {}, ...rest } = {}) {
  const all = {
    private: true,
    type: 'module',
    devDependencies: { '@playwright/test': '*', ...devDependencies },
    ...rest,
  };
  return `${JSON.stringify(all, null, 2)}\n`;
}

/** A project with Hoverweave and Playwright linked in as its dependencies, and `init` to run `hover init` in it. */
export function projectWithHover(files = {}, linked = []) {
  const project = createProject({ 'package.json': manifest(), ...files });
  const link = (name, target) => {
    const path = project.path(`node_modules/${name}`);
    fs.mkdirSync(dirname(path), { recursive: true });
    fs.symlinkSync(target, path, 'junction');
  };
  link('hoverweave', repoRoot);
  for (const name of linked) link(name, join(repoRoot, 'node_modules', name));
  return {
    ...project,
    json: (file) => JSON.parse(project.read(file)),
    init: (...args) => mustRun(project.root, hover('init', '--no-install', ...args)),
  };
}
