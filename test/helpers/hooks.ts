import { join } from 'node:path';
import { expect } from 'vitest';
import { mustRun, run } from './processes.ts';
import { repoRoot } from './project.ts';

export const SETTINGS = '.claude/settings.json';

/** The command line of the built `hover-hook`. */
export const hoverHook = (...args) => [process.execPath, join(repoRoot, 'dist/hover-hook.cjs'), ...args];

/** Sends a hook one event, as Claude Code would, and gives its answer. */
export async function fire(cwd, command, event = {}, env = {}) {
  const { code, stdout, stderr } = await run(cwd, hoverHook(...command.split(' ')), {
    input: JSON.stringify({ session_id: 'sample', cwd, ...event }),
    env: { CLAUDE_PROJECT_DIR: cwd, ...env },
  });
  expect({ code, stderr }).toEqual({ code: 0, stderr: '' });
  return JSON.parse(stdout);
}

export const git = (cwd, ...args) => mustRun(cwd, ['git', ...args]);

/** The text of `.hover/results.json`, from `{ slug: 'passed' | 'drift' | 'bug' }`. */
export function resultsFile(outcomes) {
  const specs = Object.entries(outcomes).map(([slug, outcome]) => [
    `__vibe_tests__/${slug}.spec.ts`,
    {
      ...(outcome === 'passed' ? { status: outcome } : { status: 'failed', verdict: outcome, reason: `A ${outcome}.` }),
      at: '2026-01-01T00:00:00.000Z',
    },
  ]);
  return JSON.stringify({ version: 1, specs: Object.fromEntries(specs) });
}
