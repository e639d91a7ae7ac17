// Makes a checkout ready: dependencies, the build and a browser. Each part is skipped when it is up to date.
//   --package  only builds the main package. npm runs that when it packs the repository or installs it from a git URL.
//   --build    builds the add-ons in packages/ too, each with its own dependencies.
//   --all      does everything, and installs the PostgreSQL that the tests start.
import { spawnSync } from 'node:child_process';
import { createHash } from 'node:crypto';
import fs from 'node:fs';
import { basename, dirname, join } from 'node:path';
import { fileURLToPath } from 'node:url';

const BUILD_INPUTS = ['src', 'package.json', 'package-lock.json', 'tsconfig.json', 'tsdown.config.ts'];
// The build empties dist, so a failed build or one started by hand leaves no stamp behind.
const BUILD_STAMP = 'dist/.inputs';
const isRoot = process.getuid?.() === 0;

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

function outdatedPackage(folder) {
  return Object.entries(readJson(join(folder, 'package-lock.json')).packages).find(([path, locked]) => {
    if (!path.includes('node_modules/') || locked.optional || locked.link) return false;
    const manifest = join(folder, path, 'package.json');
    return !fs.existsSync(manifest) || readJson(manifest).version !== locked.version;
  })?.[0];
}

function installDependencies(folder = '.') {
  const outdated = outdatedPackage(folder);
  if (!outdated) return;
  const modules = join(folder, 'node_modules');
  if (fs.lstatSync(modules, { throwIfNoEntry: false })?.isSymbolicLink()) {
    stop(
      `${outdated} does not match package-lock.json, and ${modules} is a link to ${fs.readlinkSync(modules)}.\n` +
        'Installing would empty that folder. Update it where it belongs, or remove the link.',
    );
  }
  // The flags undo settings that an outer `npm install --global` or `npm pack --dry-run` passes down.
  const flags = '--global=false --dry-run=false --include=dev --ignore-scripts --no-audit --no-fund';
  if (!succeeds(`npm ci --prefix ${folder} ${flags}`))
    stop('The dependencies could not be installed. See the output of npm above.');
}

function hashInto(hash, path) {
  hash.update(`${path}\0`);
  if (!fs.statSync(path).isDirectory()) hash.update(fs.readFileSync(path));
  else for (const name of fs.readdirSync(path).sort()) hashInto(hash, join(path, name));
}

function build(folder = '.', paths = BUILD_INPUTS) {
  const hash = createHash('sha256');
  for (const path of paths) hashInto(hash, path);
  const inputs = hash.digest('hex');
  const stamp = join(folder, BUILD_STAMP);
  if (fs.existsSync(stamp) && fs.readFileSync(stamp, 'utf8') === inputs) return;
  if (!succeeds(`npm run bundle --global=false --prefix ${folder}`)) stop('The build failed. See its output above.');
  fs.writeFileSync(stamp, inputs);
}

/** They are no workspaces, or every install of the main package from git would fetch their dependencies. */
function buildAddOns() {
  const folders = fs.readdirSync('packages').map((name) => `packages/${name}`);
  for (const folder of folders.filter((each) => fs.existsSync(join(each, 'package.json')))) {
    installDependencies(folder);
    const own = BUILD_INPUTS.map((input) => join(folder, input)).filter((path) => fs.existsSync(path));
    build(folder, [...BUILD_INPUTS, 'packages/add-on.ts', ...own]);
  }
}

async function installPostgres() {
  const { CONDA_PREFIX, findPostgres } = await import('./postgres.mjs');
  if (findPostgres()) return;
  const debian = 'apt-get update && apt-get install --yes --no-install-recommends postgresql';
  if (isRoot && succeeds(debian, { DEBIAN_FRONTEND: 'noninteractive' }) && findPostgres()) return;
  const conda = `micromamba create --yes --prefix "${CONDA_PREFIX}" --override-channels --channel conda-forge postgresql`;
  if (spawnSync('micromamba', ['--version']).status === 0 && succeeds(conda) && findPostgres()) return;
  const missing = 'PostgreSQL was not found and could not be installed (on Debian: sudo apt-get install postgresql).';
  if (process.env.CI === 'true') stop(missing);
  console.error(`${missing} The tests that need it will be skipped.`);
}

async function installBrowser() {
  const { createJiti } = await import('jiti');
  const { findBrowser } = await createJiti(import.meta.url).import('../src/project/browser-path.ts');
  if (findBrowser()) return;
  const { chromium } = await import('playwright-core');
  if (fs.existsSync(chromium.executablePath())) return;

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

const [mode] = process.argv.slice(2);
const onlyBuilds = mode === '--package' || mode === '--build';
checkNode();
if (mode === '--package') checkGlobalInstall();
// A package manager may have just installed the dependencies its own way, unless the install is a global one.
if (!onlyBuilds || !fs.existsSync('node_modules/tsdown')) installDependencies();
build();
if (mode === '--build' || mode === '--all') buildAddOns();
if (!onlyBuilds) await installBrowser().catch((error) => stop(error.message));
if (mode === '--all') await installPostgres();
