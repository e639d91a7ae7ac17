import { statSync } from 'node:fs';
import { join } from 'node:path';
import { z } from 'zod';
import { HoverError, messageOf } from '../project/errors.ts';
import { readJson, withFileLock, writeFileSafely } from '../project/files.ts';
import { linkSdk } from './dependencies.ts';
import type { Home } from './home.ts';
import { grantsOf, MANIFEST_FILE, type Manifest, readManifest } from './manifest.ts';
import { type Offer, offerSchema } from './offer.ts';
import { inOwnProcess } from './own-process.ts';
import { Grants } from './permissions.ts';
import type { PluginRecord } from './record.ts';
import { type Launch, type Surroundings, ToolPlugin } from './tool-plugin.ts';

const entrySchema = z.object({
  name: z.string(),
  /** What the user typed, or the real path of a linked folder. */
  from: z.string(),
  folder: z.string(),
  /** The folder under `packages` that holds it and its dependencies. A linked folder has none. */
  unpackedIn: z
    .string()
    .regex(/^[\w-]+$/)
    .optional(),
  approved: z.array(z.string()),
  approvedAt: z.string(),
});
const listSchema = z.object({ version: z.literal(1), plugins: z.array(entrySchema) });
const cacheSchema = z.object({ version: z.literal(1), stamp: z.string(), offer: offerSchema });

export type Installed = z.infer<typeof entrySchema>;

export async function readInstalled(home: Home): Promise<Installed[]> {
  const parsed = listSchema.safeParse((await readJson(undefined, home.listFile)) ?? { version: 1, plugins: [] });
  if (parsed.success) return parsed.data.plugins;
  throw new HoverError(
    `${home.listFile} is damaged, or from a newer Hoverweave. Mend it, or delete it and add your plugins again.\n${z.prettifyError(parsed.error)}`,
  );
}

export function changeInstalled(home: Home, change: (plugins: Installed[]) => Installed[]): Promise<void> {
  return withFileLock(home.listFile, async () => {
    const plugins = change(await readInstalled(home));
    await writeFileSafely(home.listFile, `${JSON.stringify({ version: 1, plugins }, null, 2)}\n`);
  });
}

/** The manifest as it is now, provided that it asks for nothing beyond what was approved. */
async function approvedManifest({ name, folder, approved }: Installed): Promise<Manifest> {
  const manifest = await readManifest(folder);
  if (manifest.name !== name)
    throw new HoverError(`Its manifest now names it ${manifest.name}. Remove it and add it again.`);
  const granted = new Grants(name, approved);
  const more = grantsOf(manifest.asks).filter((grant) => !granted.covers(grant));
  if (more.length === 0) return manifest;
  throw new HoverError(
    `It now asks for more than was approved: ${more.join(', ')}. Run \`weavetab plugin approve ${name}\`.`,
  );
}

export function launchOf(manifest: Manifest, around: Surroundings, current = async () => manifest): Launch {
  const { name } = manifest;
  const grants = new Grants(name, grantsOf(manifest.asks));
  const confinement = { grants, dataFolder: around.home.dataFolder(name), root: around.root };
  return {
    grants,
    async open() {
      const now = await current();
      linkSdk(now.folder);
      return inOwnProcess(now, { ...confinement, log: (text) => around.log(name, text) });
    },
  };
}

/** Changes when what the plugin registers may have. */
function stampOf({ name, folder, entry }: Manifest, home: Home): string {
  const stats = [join(folder, MANIFEST_FILE), entry, home.configFile(name)].map((file) =>
    statSync(file, { throwIfNoEntry: false }),
  );
  return [folder, ...stats.map((stat) => `${stat?.mtimeMs}/${stat?.size}`)].join(' ');
}

export function rememberOffer(
  manifest: Manifest,
  home: Home,
  offer: Offer,
  stamp = stampOf(manifest, home),
): Promise<void> {
  return writeFileSafely(home.offerFile(manifest.name), JSON.stringify({ version: 1, stamp, offer }));
}

/** Starts the plugin only when what it offered last time may be out of date. */
export async function loadInstalled(entry: Installed, around: Surroundings): Promise<PluginRecord> {
  const { name } = entry;
  const { home } = around;
  const cache = cacheSchema.safeParse(await readJson(undefined, home.offerFile(name)).catch(() => {})).data;
  let manifest: Manifest;
  try {
    manifest = await approvedManifest(entry);
  } catch (error) {
    around.log(name, `It is off. ${messageOf(error)}`);
    return { name, source: 'installed', off: messageOf(error), lastOffer: cache?.offer };
  }
  const stamp = stampOf(manifest, home);
  const isFresh = cache?.stamp === stamp;
  const tools = new ToolPlugin(
    {
      ...launchOf(manifest, around, () => approvedManifest(entry)),
      knownOffer: cache?.offer,
      async onLoaded(offer) {
        if (isFresh && JSON.stringify(offer) === JSON.stringify(cache.offer)) return;
        // A home folder that cannot be written only makes the next start slower.
        await rememberOffer(manifest, home, offer, stamp).catch(() => {});
      },
    },
    around,
  );
  if (!isFresh) await tools.warmUp();
  return { name, version: manifest.version, source: 'installed', tools };
}
