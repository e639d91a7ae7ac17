import { existsSync } from 'node:fs';
import { basename, resolve } from 'node:path';
import { HoverError } from '../project/errors.ts';
import { isInside, portablePath } from '../project/paths.ts';
import { readPlaywrightSettings } from '../project/playwright-config.ts';
import type { Project } from '../project/project.ts';
import { listSpecs, pickSpecs, type SpecFile, slugOfFile } from '../spec/spec-files.ts';
import { readSidecars } from '../spec/verify.ts';
import { readOverview } from '../wiki/overview.ts';

/** The named specs, or else the drifted ones, or else all. Sign-ins come first, since others depend on them. */
export async function specsToHeal(project: Project, names: string[]): Promise<SpecFile[]> {
  const all = await listSpecs(project);
  const specsDir = portablePath(project.root, (await readPlaywrightSettings(project)).specsDir);
  const elsewhere = names.flatMap((name) => specAt(project, name, all));
  if (all.length + elsewhere.length === 0)
    throw new HoverError(
      `There are no specs in ${specsDir}/. Record a flow and save it first, or give the path of a spec elsewhere in the project.`,
    );
  const drifted = () => readOverview(project.root, { specsDir }).specs.filter(({ state }) => state === 'drifted');
  const wanted = names.length > 0 ? names : drifted().map(({ slug }) => slug);
  const specs = wanted.length > 0 ? pickSpecs(project, [...all, ...elsewhere], wanted) : all;
  const sidecars = await readSidecars(project, specs, []);
  const signsIn = ({ slug }: SpecFile) => Number(sidecars.get(slug)?.signsIn !== undefined);
  return specs.toSorted((a, b) => signsIn(b) - signsIn(a));
}

/** A spec outside the specs folder goes by its path, so that it shares no sidecar with one inside. */
function specAt({ root }: Project, name: string, listed: SpecFile[]): SpecFile[] {
  const file = [resolve(name), resolve(root, name)].find(
    (path) => slugOfFile(path) !== basename(path) && isInside(root, path) && existsSync(path),
  );
  return file && !listed.some((spec) => spec.file === file) ? [{ slug: portablePath(root, file), file }] : [];
}
