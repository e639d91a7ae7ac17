import { cpSync, existsSync, mkdirSync, mkdtempSync, realpathSync, rmdirSync, rmSync, statSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { basename, dirname, join, resolve } from 'node:path';
import { HoverError, messageOf } from '../../project/errors.ts';
import { readPackage, unlinkSdk } from '../dependencies.ts';
import { Home, printable, shareFolder } from '../home.ts';
import { changeInstalled, type Installed, launchOf, readInstalled, rememberOffer } from '../installed.ts';
import { pluginLog } from '../log.ts';
import { grantsOf, MANIFEST_FILE, type Manifest, readManifest } from '../manifest.ts';
import type { Offer } from '../offer.ts';
import { ToolPlugin } from '../tool-plugin.ts';
import { REGISTRY_SPEC, unpack } from './unpack.ts';

export interface Adding {
  home: Home;
  registry?: string;
  /** Shows what the plugin asks for, and throws unless the user agrees. `before` is what they approved earlier. */
  approve(manifest: Manifest, before?: string[]): Promise<void>;
}

export interface Added {
  manifest: Manifest;
  offer: Offer;
}

const discard = (folder: string) => rmSync(folder, { recursive: true, force: true, maxRetries: 3 });

/** A folder is linked where it is. A tarball or a package from a registry is unpacked in the home folder. */
export async function addPlugin(source: string, adding: Adding): Promise<Added> {
  const path = resolve(source);
  const isName =
    REGISTRY_SPEC.test(source) && !/\.(tgz|tar\.gz)$/.test(source) && !existsSync(join(path, MANIFEST_FILE));
  const found = isName ? undefined : statSync(path, { throwIfNoEntry: false });
  if (found?.isDirectory()) return install({ from: realpathSync(path), folder: realpathSync(path) }, adding);
  if (!isName && !(found && /\.(tgz|tar\.gz)$/.test(path)))
    throw new HoverError(
      `${source} is not a package name, a folder or a .tgz file. For a git repository, clone and build it, then add its folder.`,
    );

  const { packages } = adding.home;
  mkdirSync(packages, { recursive: true });
  const into = mkdtempSync(join(packages, 'plugin-'));
  return undoing(
    () => {
      discard(into);
      removeIfEmpty(packages, adding.home.folder);
    },
    async () => {
      const folder = await unpack(isName ? source : path, into, adding.registry);
      if (!existsSync(join(folder, MANIFEST_FILE)))
        throw new HoverError(`${source} has no ${MANIFEST_FILE}, so it is not a tool plugin.`);
      return install({ from: isName ? source : path, folder, unpackedIn: basename(into) }, adding);
    },
  );
}

/** Asks again about a plugin that is installed, for when its manifest has changed. */
export async function approvePlugin(name: string, adding: Adding): Promise<Added> {
  return install(await findInstalled(adding.home, name), adding);
}

async function install(
  place: Pick<Installed, 'from' | 'folder' | 'unpackedIn'>,
  { home, approve }: Adding,
): Promise<Added> {
  const manifest = await readManifest(place.folder);
  const { name } = manifest;
  const others = await readInstalled(home);
  const rival = others.find((other) => other.name !== name && shareFolder(other.name, name));
  if (rival) throw new HoverError(`${name} would share its data folder with ${rival.name}. Remove that one first.`);
  const old = others.find((other) => other.name === name);
  await approve(manifest, old?.approved);

  const isInUse = others.some((other) => other.folder === place.folder);
  return undoing(
    () => isInUse || unlinkSdk(place.folder),
    async () => {
      const { loaded, offer } = await tryOut(manifest, home);
      const entry = { ...place, name, approved: grantsOf(manifest.asks), approvedAt: new Date().toISOString() };
      mkdirSync(home.dataFolder(name), { recursive: true, mode: 0o700 });
      await rememberOffer(manifest, home, loaded);
      await changeInstalled(home, (all) =>
        all.some((other) => other.name === name)
          ? all.map((other) => (other.name === name ? entry : other))
          : [...all, entry],
      );
      if (old && old.folder !== place.folder) discardCode(old, home);
      return { manifest, offer };
    },
  );
}

/** Loads the plugin once, over a throwaway data folder, to learn that it does load and what it registers. */
async function tryOut(manifest: Manifest, home: Home): Promise<{ loaded: Offer; offer: Offer }> {
  const trial = new Home(mkdtempSync(join(tmpdir(), 'hover-plugin-')));
  const config = home.configFile(manifest.name);
  if (existsSync(config)) cpSync(config, trial.configFile(manifest.name));
  const printed: string[] = [];
  const around = { home: trial, root: process.cwd(), log: pluginLog((line) => printed.push(line)), onChange() {} };
  let loaded: Offer | undefined;
  const onLoaded = async (offer: Offer) => {
    loaded = offer;
  };
  const plugin = new ToolPlugin({ ...launchOf(manifest, around), onLoaded }, around);
  try {
    await plugin.start();
    return { loaded: loaded ?? plugin.offer, offer: plugin.offer };
  } catch (error) {
    const cause = messageOf(error).replaceAll(trial.folder, home.folder);
    const output = printed.slice(-11, -1);
    const advice = /Cannot find (package|module)/.test(cause) ? ['Run npm install in its folder, and build it.'] : [];
    throw new HoverError(printable([...output, `${manifest.name} was not added. ${cause}`, ...advice].join('\n')));
  } finally {
    await plugin.stop();
    discard(trial.folder);
  }
}

/** Takes the work's traces away if it fails, or if the process ends first. */
async function undoing<T>(undo: () => unknown, work: () => Promise<T>): Promise<T> {
  process.once('exit', undo);
  try {
    return await work();
  } catch (error) {
    undo();
    throw error;
  } finally {
    process.off('exit', undo);
  }
}

function removeIfEmpty(...folders: string[]): void {
  try {
    for (const folder of folders) rmdirSync(folder);
  } catch {
    // It holds something else.
  }
}

function discardCode({ folder, unpackedIn }: Installed, home: Home): void {
  if (unpackedIn) discard(join(home.packages, unpackedIn));
  else unlinkSdk(folder);
}

/** By the name in its manifest, or else by its package's name or by what it was added as. */
export async function findInstalled(home: Home, name: string): Promise<Installed> {
  const all = await readInstalled(home);
  const path = existsSync(name) ? realpathSync(name) : resolve(name);
  const found =
    all.find((entry) => entry.name === name) ??
    all.find(({ from, folder }) => from === name || from === path || readPackage(folder).name === name);
  if (found) return found;
  const names = all.map((entry) => entry.name).join(', ');
  throw new HoverError(`No plugin ${name} is installed. ${names ? `There are: ${names}.` : 'There are none.'}`);
}

/** Gives the plugin's name. A linked folder stays where it is, and the plugin's data stays unless `purge` is set. */
export async function removePlugin(home: Home, wanted: string, { purge = false } = {}): Promise<string> {
  const name = await findInstalled(home, wanted).then(
    async (entry) => {
      await changeInstalled(home, (all) => all.filter((other) => other.name !== entry.name));
      discardCode(entry, home);
      rmSync(home.offerFile(entry.name), { force: true });
      return entry.name;
    },
    async (error) => {
      // The data of a plugin that was removed earlier can still be purged.
      const isInUse = (await readInstalled(home)).some((other) => shareFolder(other.name, wanted));
      if (purge && !isInUse && existsSync(home.dataFolder(wanted))) return wanted;
      throw error;
    },
  );
  if (purge) discard(home.dataFolder(name));
  removeIfEmpty(dirname(home.offerFile(name)));
  return name;
}
