import { existsSync } from 'node:fs';
import { copyFile, mkdir, readdir, rm } from 'node:fs/promises';
import { dirname, join, parse } from 'node:path';
import type { JSONReport } from '@playwright/test/reporter';
import { counted } from '../flow/text.ts';
import { hoverPath } from '../project/files.ts';
import { isInside, portablePath } from '../project/paths.ts';
import type { Project } from '../project/project.ts';
import { baselinesWrittenBy } from '../verdict/checks.ts';
import { testsByFile } from '../verdict/index.ts';

const reviewFolder = (project: Project, ...parts: string[]) => hoverPath(project, 'review', ...parts);

/** Where a draft's baselines wait for its proof, each under the whole path that it will have. */
export function stagingFolder(draftFile: string): string {
  return join(dirname(draftFile), 'baselines');
}

async function imagesIn(folder: string): Promise<string[]> {
  const names = existsSync(folder) ? await readdir(folder, { recursive: true }) : [];
  return names.filter((name) => name.endsWith('.png')).sort();
}

async function copy(from: string, to: string): Promise<void> {
  await mkdir(dirname(to), { recursive: true });
  await copyFile(from, to);
}

/** Moves a draft's baselines to their places, and gives their paths from the project's root. */
export async function placeBaselines({ root }: Project, draftFile: string): Promise<string[]> {
  const folder = stagingFolder(draftFile);
  const placed = (await imagesIn(folder)).map(async (name) => {
    const path = join(parse(root).root, name);
    await copy(join(folder, name), path);
    return portablePath(root, path);
  });
  return Promise.all(placed);
}

export function clearReview(project: Project): Promise<void> {
  return rm(reviewFolder(project), { recursive: true, force: true });
}

/** Keeps the screenshots that are new or differ, laid out so that copying `baselines` over the project accepts them. */
export async function keepForReview(project: Project, report: JSONReport): Promise<void> {
  const keep = async (kind: string, image: string | undefined, baseline: string) => {
    if (image && existsSync(image) && isInside(project.root, baseline))
      await copy(image, reviewFolder(project, kind, portablePath(project.root, baseline)));
  };
  for (const attempt of [...testsByFile(report).values()].flat().flatMap(({ results }) => results)) {
    for (const baseline of baselinesWrittenBy(attempt)) await keep('baselines', baseline, baseline);
    for (const { name, path } of attempt.attachments) {
      if (!path || !name.endsWith('-expected.png')) continue;
      const sibling = (kind: string) =>
        attempt.attachments.find((other) => other.name === name.replace(/expected\.png$/, `${kind}.png`))?.path;
      await keep('baselines', sibling('actual'), path);
      await keep('differences', sibling('diff'), path);
    }
  }
}

export async function reviewNotes(project: Project): Promise<string[]> {
  const { length } = await imagesIn(reviewFolder(project, 'baselines'));
  if (length === 0) return [];
  return [
    `.hover/review/ holds ${counted(length, 'new or changed screenshot')} in baselines/, and any changes marked in differences/. If a change is meant, copy what is in baselines/ over the project and commit it.`,
  ];
}
