import { existsSync, readFileSync } from 'node:fs';
import { dirname, join, resolve } from 'node:path';
import { askGit, runGit } from '../../project/git.ts';
import { foldersUpFrom, isInside, portablePath } from '../../project/paths.ts';
import { SUPPORT_FILE, slugOfFile } from '../../project/spec-names.ts';
import { type HookCall, type HookOutput, tellAgent, tellUser } from '../protocol.ts';
import { brief } from '../text.ts';

/** Stages the spec that `crystallize_spec` says it saved, with all that a fresh clone needs to run it. */
export function stageSpec({ root, input }: HookCall): HookOutput {
  const saved = /^Saved (.+?\.(?:spec|test)\.ts)\b/.exec(textOf(input.tool_response))?.[1];
  const spec = saved && resolve(root, saved);
  const top = askGit(root, ['rev-parse', '--show-toplevel'])?.trim();
  if (!spec || !top || !isInside(top, spec) || !existsSync(spec)) return {};

  const files = [spec, join(root, '.hover', 'specs', `${slugOfFile(spec)}.json`), `${spec}-snapshots`, supportOf(spec)]
    .flatMap((file) => (file && existsSync(file) ? file : []))
    .map((file) => portablePath(root, file));
  const { status, stderr, error } = runGit(root, ['--literal-pathspecs', 'add', '--', ...files]);
  if (status === 0) return tellAgent('PostToolUse', `Hoverweave staged ${files.join(', ')}.`);
  return tellUser(
    `Hoverweave could not stage all of ${files.join(', ')}: ${brief(error?.message ?? stderr.replace(/^hint:.*/gm, ''), 300)}`,
  );
}

function textOf(response: unknown): string {
  if (typeof response === 'string') return response;
  if (Array.isArray(response)) return response.map((part) => part?.text ?? '').join('\n');
  return typeof response === 'object' && response && 'content' in response ? textOf(response.content) : '';
}

function supportOf(spec: string): string | undefined {
  if (!readFileSync(spec, 'utf8').includes(SUPPORT_FILE.replace(/\.ts$/, ''))) return undefined;
  return foldersUpFrom(dirname(spec))
    .map((folder) => join(folder, SUPPORT_FILE))
    .find((file) => existsSync(file));
}
