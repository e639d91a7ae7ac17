import { resolve } from 'node:path';
import type { LaunchFlags } from '../../browser/host.ts';
import type { ChromeProxy, HoverPluginManifest } from '../../sdk/mode-plugin.ts';

type Scoped = { activeInModes?: string[] };

/** Either of two modes may be the one that names the other. */
export function conflict(one: HoverPluginManifest, other: HoverPluginManifest): boolean {
  const names = ({ mode }: HoverPluginManifest, { mode: named }: HoverPluginManifest) =>
    !!named && !!mode?.conflictsWith?.includes(named.id);
  return one !== other && (names(one, other) || names(other, one));
}

/** The parts of one kind that count while `owner`'s mode is on, or while none is. */
export function activeParts<Part extends Scoped>(
  manifests: HoverPluginManifest[],
  owner: HoverPluginManifest | undefined,
  partsOf: (manifest: HoverPluginManifest) => Part[] | Part | undefined,
): { plugin: string; part: Part }[] {
  return manifests
    .filter((manifest) => !owner || !conflict(owner, manifest))
    .flatMap((manifest) =>
      ([partsOf(manifest) ?? []].flat() as Part[])
        .filter(({ activeInModes = [manifest.mode?.id ?? '*'] }) =>
          activeInModes.some((id) => id === '*' || id === owner?.mode?.id),
        )
        .map((part) => ({ plugin: manifest.name, part })),
    );
}

/** `proxy` is what a hook set, which wins over a manifest's. Null means none. */
export function launchFlags(
  base: LaunchFlags,
  all: NonNullable<HoverPluginManifest['chromeFlags']>[],
  devRoot: string,
  proxy: ChromeProxy | null | undefined,
): LaunchFlags {
  const last = <Key extends 'proxy' | 'cdpPort' | 'userDataDir'>(key: Key) =>
    all.findLast((flags) => flags[key] !== undefined)?.[key];
  const [via, cdpPort, userDataDir] = [
    proxy === undefined ? last('proxy') : proxy,
    last('cdpPort'),
    last('userDataDir'),
  ];
  const args = [
    ...base.args,
    ...(cdpPort === undefined ? [] : [`--remote-debugging-port=${cdpPort}`]),
    ...(via ? proxySwitches(via) : []),
    ...all.flatMap((flags) => flags.args ?? []),
  ];
  return { args, ...(userDataDir && { userDataDir: resolve(devRoot, userDataDir) }) };
}

function proxySwitches({ port, spki }: ChromeProxy): string[] {
  return [
    `--proxy-server=127.0.0.1:${port}`,
    `--ignore-certificate-errors-spki-list=${spki}`,
    // Chromium would otherwise reach a local app without the proxy.
    '--proxy-bypass-list=<-loopback>',
  ];
}
