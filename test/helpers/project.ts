import fs from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import { onTestFinished } from 'vitest';

export const repoRoot = join(import.meta.dirname, '../..');

/** A throwaway project that is removed when the test ends. `playwright: false` leaves Playwright uninstalled. */
export function createProject(files = {}, { playwright = true, atEnd = onTestFinished } = {}) {
  const root = fs.realpathSync(fs.mkdtempSync(join(tmpdir(), 'hover-test-')));
  atEnd(() => fs.rmSync(root, { recursive: true, force: true, maxRetries: 3 }));
  const project = {
    root,
    path: (file) => join(root, file),
    has: (file) => fs.existsSync(join(root, file)),
    read: (file) => fs.readFileSync(join(root, file), 'utf8'),
    write(file, content) {
      fs.mkdirSync(dirname(join(root, file)), { recursive: true });
      fs.writeFileSync(join(root, file), content);
    },
  };
  const all = { 'package.json': '{ "private": true, "type": "module" }\n', ...files };
  for (const [file, content] of Object.entries(all)) project.write(file, content);
  if (playwright) {
    fs.mkdirSync(join(root, 'node_modules/@playwright'), { recursive: true });
    fs.symlinkSync(
      join(repoRoot, 'node_modules/@playwright/test'),
      join(root, 'node_modules/@playwright/test'),
      'junction',
    );
  }
  return project;
}
