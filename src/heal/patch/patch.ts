import { readFile } from 'node:fs/promises';
import MagicString from 'magic-string';
import { HoverError } from '../../project/errors.ts';
import { withProjectLock, writeFileSafely } from '../../project/files.ts';
import { portablePath } from '../../project/paths.ts';
import { readPlaywrightSettings } from '../../project/playwright-config.ts';
import type { Project } from '../../project/project.ts';
import { formatCode } from '../../spec/format.ts';
import type { Visit } from '../visit.ts';
import { editsFor } from './edits.ts';
import { insertionsFor } from './insertions.ts';
import type { Source, Sources } from './sources.ts';

/** The new text of each file that changes. */
export type Patch = Map<Source, string>;

export async function patchFor(project: Project, visits: Visit[], sources: Sources): Promise<Patch> {
  const { specsDir } = await readPlaywrightSettings(project);
  const drafts = new Map<Source, MagicString>();
  for (const { source, start, end, text } of [
    ...editsFor(visits, sources),
    ...(await insertionsFor(visits, sources, specsDir)),
  ]) {
    const draft = drafts.get(source) ?? new MagicString(source.text);
    drafts.set(source, start === end ? draft.appendLeft(start, text) : draft.update(start, end, text));
  }
  const patch: Patch = new Map();
  for (const [source, draft] of drafts) patch.set(source, await tidied(project, source, draft.toString()));
  return patch;
}

/** A file that its formatter would leave alone stays that way. In any other, only the repairs change. */
async function tidied(project: Project, { file, text }: Source, patched: string): Promise<string> {
  const format = (code: string) => formatCode(project, file, code).catch(() => undefined);
  const [before, after] = await Promise.all([format(text), format(patched)]);
  return before === text && after ? after : patched;
}

export function writePatch(project: Project, patch: Patch): Promise<void> {
  return withProjectLock(project, async () => {
    for (const { file, text } of patch.keys())
      if ((await readFile(file, 'utf8')) !== text)
        throw new HoverError(
          `${portablePath(project.root, file)} was edited while it was being healed, so nothing was written. Heal it again.`,
        );
    for (const [{ file }, text] of patch) await writeFileSafely(file, text);
  });
}
