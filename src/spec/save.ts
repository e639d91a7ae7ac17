import { randomUUID } from 'node:crypto';
import { rm } from 'node:fs/promises';
import { dirname, join } from 'node:path';
import { HoverError } from '../project/errors.ts';
import { ensureHoverFolder, hoverPath, withProjectLock, writeFileSafely } from '../project/files.ts';
import { portablePath } from '../project/paths.ts';
import { readPlaywrightSettings } from '../project/playwright-config.ts';
import type { Project } from '../project/project.ts';
import { placeBaselines } from './baselines.ts';
import { formatCode } from './format.ts';
import type { PrintedSpec } from './print/spec.ts';
import { type Sidecar, writeSidecar } from './sidecar.ts';
import { listAccounts } from './sign-in.ts';
import { slugOf } from './slug.ts';
import { listSpecs } from './spec-files.ts';
import { buildSupport, SUPPORT_FILE, SUPPORT_IMPORT, type SupportRequest, signInFunctionName } from './support-file.ts';

/** A spec that waits in `.hover/drafts` for its proof. */
export interface Draft {
  slug: string;
  file: string;
  source: string;
  support: SupportRequest;
}

interface Claim {
  slug: string;
  signsIn?: string;
  replace?: boolean;
}

/** The spec whose place one with this slug would take. */
export async function existingSpec(project: Project, slug: string) {
  return (await listSpecs(project)).find(
    (spec) => spec.slug.normalize().toLowerCase() === slug && spec.file.endsWith('.ts'),
  );
}

/** Where a spec will go. Refuses to take the place of a spec or a sign-in without `replace`. */
export async function destinationFor(project: Project, { slug, signsIn, replace }: Claim): Promise<string> {
  const existing = await existingSpec(project, slug);
  if (existing && !replace)
    throw new HoverError(
      `${portablePath(project.root, existing.file)} exists. Choose another name, or pass replace: true to overwrite it.`,
    );
  const isTaken =
    signsIn !== undefined &&
    (await listAccounts(project)).some((account) => signInFunctionName(account) === signInFunctionName(signsIn));
  if (isTaken && !replace)
    throw new HoverError(
      `A sign-in is saved for ${JSON.stringify(signsIn)}. Name another account, or pass replace: true to overwrite it.`,
    );
  return existing?.file ?? join((await readPlaywrightSettings(project)).specsDir, `${slug}.spec.ts`);
}

export async function writeDraft(
  project: Project,
  slug: string,
  destination: string,
  printed: PrintedSpec,
): Promise<Draft> {
  await ensureHoverFolder(project);
  const file = hoverPath(project, 'drafts', randomUUID().slice(0, 8), `${slug}.spec.ts`);
  const [source, support] = await Promise.all([
    formatCode(project, destination, printed.source),
    buildSupport(project, printed.support),
  ]);
  await writeFileSafely(file, source);
  if (support) await writeFileSafely(join(dirname(file), SUPPORT_FILE), support);
  return { slug, file, source, support: printed.support };
}

export async function discardDraft({ file }: Pick<Draft, 'file'>): Promise<void> {
  await rm(dirname(file), { recursive: true, force: true });
}

/** Moves a draft among the specs, with its baselines if it is proven, and gives its path there. */
export function saveDraft(
  project: Project,
  draft: Draft,
  sidecar: Sidecar,
  replace?: boolean,
): Promise<{ file: string; baselines: string[] }> {
  return withProjectLock(project, async () => {
    let baselines: string[] = [];
    const claim = { slug: draft.slug, signsIn: sidecar.signsIn, replace };
    const destination = await place(project, claim, draft, async () => {
      await writeSidecar(project, draft.slug, sidecar);
      if (sidecar.proven) baselines = await placeBaselines(project, draft.file);
    });
    await discardDraft(draft);
    return { file: destination, baselines };
  });
}

/** A spec whose source a plugin wrote. */
export interface WrittenSpec {
  name: string;
  kind: string;
  source: string;
  helpers: string[];
  replace?: boolean;
}

export async function saveWritten(project: Project, { name, kind, source, helpers, replace }: WrittenSpec) {
  const slug = slugOf(name);
  const claim = { slug: `${slug}.${slugOf(kind)}`, replace };
  const formatted = await formatCode(project, await destinationFor(project, claim), source);
  const path = await withProjectLock(project, () => place(project, claim, { source: formatted, support: { helpers } }));
  return { path, slug };
}

/** Writes a spec and its helpers. `before` runs once nothing stands in the way. The caller holds the project lock. */
async function place(
  project: Project,
  claim: Claim,
  spec: Pick<Draft, 'source' | 'support'>,
  before?: () => Promise<void>,
): Promise<string> {
  // Another server may have saved a spec or added a helper while this one was being proven.
  const destination = await destinationFor(project, claim);
  const { specsDir } = await readPlaywrightSettings(project);
  const support = await buildSupport(project, spec.support);
  if (support) await writeFileSafely(join(specsDir, SUPPORT_FILE), support);
  await before?.();
  const upwards = portablePath(dirname(destination), specsDir);
  await writeFileSafely(
    destination,
    upwards ? spec.source.replace(SUPPORT_IMPORT, upwards + SUPPORT_IMPORT.slice(1)) : spec.source,
  );
  return destination;
}
