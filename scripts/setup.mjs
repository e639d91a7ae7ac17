// Makes a checkout ready: dependencies, the build and a browser. Each part is skipped when it is up to date.
// `--package` stops after the build. npm runs that when it packs the repository or installs it from a git URL.
import { spawnSync } from 'node:child_process';
import { createHash } from 'node:crypto';
import fs from 'node:fs';
import { basename, dirname, join } from 'node:path';
import { fileURLToPath } from 'node:url';

const BUILD_INPUTS = ['src', 'package.json', 'package-lock.json', 'tsconfig.json', 'tsdown.config.ts'];
// The build empties dist, so a failed build or one started by hand leaves no stamp behind.
const BUILD_STAMP = 'dist/.inputs';

process.chdir(dirname(dirname(fileURLToPath(import.meta.url))));

function stop(message) {
  console.error(message);
  process.exit(1);
}

/** Runs a command with its output on stderr, because `npm pack --json` owns stdout. */
function succeeds(command, env = {}) {
  console.error(`> ${command}`);
  return spawnSync(command, { shell: true, stdio: ['ignore', 2, 2], env: { ...process.env, ...env } }).status === 0;
}

const readJson = (file) => JSON.parse(fs.readFileSync(file, 'utf8'));

function checkNode() {
  const wanted = readJson('package.json').engines.node.replace('>=', '');
  if (process.versions.node.localeCompare(wanted, 'en', { numeric: true }) < 0) {
    stop(`Hoverweave needs Node ${wanted} or newer, and this is ${process.versions.node}.`);
  }
}

function outdatedPackage() {
  return Object.entries(readJson('package-lock.json').packages).find(([folder, locked]) => {
    if (!folder.includes('node_modules/') || locked.optional || locked.link) return false;
    const manifest = join(folder, 'package.json');
    return !fs.existsSync(manifest) || readJson(manifest).version !== locked.version;
  })?.[0];
}

function installDependencies() {
  const outdated = outdatedPackage();
  if (!outdated) return;
  if (fs.lstatSync('node_modules', { throwIfNoEntry: false })?.isSymbolicLink()) {
    stop(
      `${outdated} does not match package-lock.json, and node_modules is a link to ${fs.readlinkSync('node_modules')}.\n` +
        'Installing would empty that folder. Update it where it belongs, or remove the link.',
    );
  }
  // The flags undo settings that an outer `npm install --global` or `npm pack --dry-run` passes down.
  const install =
    'npm ci --global=false --prefix . --dry-run=false --include=dev --ignore-scripts --no-audit --no-fund';
  if (!succeeds(install)) stop('The dependencies could not be installed. See the output of npm above.');
}

function hashInto(hash, path) {
  hash.update(`${path}\0`);
  if (!fs.statSync(path).isDirectory()) hash.update(fs.readFileSync(path));
  else for (const name of fs.readdirSync(path).sort()) hashInto(hash, join(path, name));
}

function build() {
  const hash = createHash('sha256');
  for (const input of BUILD_INPUTS) hashInto(hash, input);
  const inputs = hash.digest('hex');
  if (fs.existsSync(BUILD_STAMP) && fs.readFileSync(BUILD_STAMP, 'utf8') === inputs) return;
  if (!succeeds('npm run build --global=false --prefix .')) stop('The build failed. See its output above.');
  fs.writeFileSync(BUILD_STAMP, inputs);
}

async function installBrowser() {
  const { createJiti } = await import('jiti');
  const { findBrowser } = await createJiti(import.meta.url).import('../src/project/browser-path.ts');
  if (findBrowser()) return;
  const { chromium } = await import('playwright-core');
  if (fs.existsSync(chromium.executablePath())) return;

  const isRoot = process.getuid?.() === 0;
  const download = 'node node_modules/playwright-core/cli.js install chromium';
  if (succeeds(download)) {
    // A bare server lacks the libraries that the downloaded browser loads.
    if (isRoot) succeeds('node node_modules/playwright-core/cli.js install-deps chromium');
    return;
  }
  const systemPackage = 'apt-get update && apt-get install --yes --no-install-recommends chromium fonts-liberation';
  if (isRoot && succeeds(systemPackage, { DEBIAN_FRONTEND: 'noninteractive' }) && findBrowser()) return;
  stop(
    'No browser was found, and Playwright could not download one.\n' +
      'Install Chrome, Chromium or Edge (on Debian: sudo apt-get install chromium), or set HOVER_BROWSER to one.',
  );
}

/** Without --install-links, npm would link the global commands to a clone that it then deletes. */
function checkGlobalInstall() {
  const { npm_config_global: global, npm_config_install_links: copies } = process.env;
  if (global === 'true' && copies !== 'true' && basename(process.cwd()).startsWith('git-clone')) {
    stop('To install Hoverweave globally from a git URL, add --install-links to the command.');
  }
}

checkNode();
if (process.argv.includes('--package')) {
  checkGlobalInstall();
  // The package manager has just installed the dependencies its own way, unless the install is a global one.
  if (!fs.existsSync('node_modules/tsdown')) installDependencies();
  build();
} else {
  installDependencies();
  build();
  await installBrowser().catch((error) => stop(error.message));
}
