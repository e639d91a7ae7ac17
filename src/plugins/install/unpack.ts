import { once } from 'node:events';
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { text } from 'node:stream/consumers';
import spawn from 'cross-spawn';
import { HoverError, messageOf } from '../../project/errors.ts';
import { readPackage, SDK_NAMES } from '../dependencies.ts';
import { printable } from '../home.ts';

/** A name with an optional version, range or tag. Git and URL sources are left out, since npm may build them. */
export const REGISTRY_SPEC = /^(@[\w-][\w.-]*\/)?\w[\w.-]*(@(?!\.)[\w.^~<>=*| +-]+)?$/;

/** Installs one package into an empty folder without running any of its code, and gives the package's own folder. */
export async function unpack(spec: string, into: string, registry: string | undefined): Promise<string> {
  writeFileSync(join(into, 'package.json'), '{ "private": true }\n');
  await npmInstall([spec], into, registry);
  const [name = ''] = Object.keys(readPackage(into).dependencies ?? {});
  const folder = join(into, 'node_modules', name);

  // Peers are installed apart, so that the SDK's name is never fetched for a plugin that does not bring it.
  const { peerDependencies = {}, peerDependenciesMeta = {} } = readPackage(folder);
  const peers = Object.entries(peerDependencies)
    .filter(([peer]) => !SDK_NAMES.includes(peer) && !peerDependenciesMeta[peer]?.optional)
    .map(([peer, range]) => `${peer}@${range || '*'}`)
    .filter((peer) => REGISTRY_SPEC.test(peer));
  if (peers.length > 0) await npmInstall(peers, into, registry);
  return folder;
}

async function npmInstall(specs: string[], prefix: string, registry: string | undefined): Promise<void> {
  const flags = [
    '--ignore-scripts',
    '--legacy-peer-deps',
    '--save',
    '--global=false',
    '--dry-run=false',
    '--no-bin-links',
  ];
  const quiet = ['--no-audit', '--no-fund', '--no-update-notifier', '--loglevel=error'];
  const from = registry ? [`--registry=${registry}`] : [];
  const npm = spawn('npm', ['install', ...flags, ...quiet, ...from, '--prefix', prefix, '--', ...specs], {
    cwd: prefix,
    // Some versions of npm build a git dependency in spite of --ignore-scripts. Without a git there is none to build.
    env: { ...process.env, npm_config_git: join(prefix, 'git-dependencies-are-refused') },
    stdio: ['ignore', 'ignore', 'pipe'],
  });
  const [errors, [code]] = await Promise.all([npm.stderr ? text(npm.stderr) : '', once(npm, 'close')]).catch(
    (error) => {
      throw new HoverError(`npm could not be run: ${messageOf(error)}`);
    },
  );
  if (code === 0) return;
  if (errors.includes('git-dependencies-are-refused'))
    throw new HoverError(
      `${specs.join(', ')} depends on a git repository, which npm may run scripts to build. Install it in a folder yourself, and add that.`,
    );
  const lines = errors
    .replace(/^npm (error|ERR!) ?/gm, '')
    .split('\n')
    .filter((line) => line.trim());
  throw new HoverError(printable(`npm could not install ${specs.join(', ')}:\n${lines.slice(0, 4).join('\n')}`));
}
