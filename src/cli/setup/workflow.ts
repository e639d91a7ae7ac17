import { existsSync } from 'node:fs';
import { join, posix } from 'node:path';
import { portablePath } from '../../project/paths.ts';
import type { PlaywrightSettings } from '../../project/playwright-config.ts';
import { SPECS_FOLDER } from '../../project/root.ts';
import { lineEndOf, readText, shown } from '../edit/text.ts';
import { foldersToTop, type Layout, type Plan } from './layout.ts';
import { localHoverweave, managerCommand, type PackageManager, packageManagerOf, readManifest } from './packages.ts';
import { secretsReadIn } from './secret-names.ts';

const SECRETS_COMMENT = '# Secrets that the specs read. `hover init --workflow` adds new ones below this line.';
const REPORT = '"$RUNNER_TEMP/hover-report.json"';
const LOCKFILES = ['package-lock.json', 'npm-shrinkwrap.json', 'pnpm-lock.yaml', 'yarn.lock', 'bun.lock', 'bun.lockb'];

const REVIEW_STEP = [
  '# Screenshots that have no Linux baseline, or differ from it, fail the job. Look at them here, and commit those that are right.',
  '- uses: actions/upload-artifact@v4',
  '  if: failure()',
  '  with:',
  '    include-hidden-files: true',
  '    if-no-files-found: ignore',
  '    retention-days: 7',
];

const expression = (inner: string) => `\${{ ${inner} }}`;
const secretLine = (name: string) => `${name}: ${expression(`secrets.${name}`)}`;
/** A YAML string. Quotes also keep a folder called `1.0` or `null` a string. */
const scalar = (text: string) => JSON.stringify(text);

/** Each app of a monorepo has its own. */
export function workflowFile({ root, repository }: Layout): string {
  const app = portablePath(repository, root).replace(/[^\p{L}\p{N}]+/gu, '-');
  return join(repository, '.github', 'workflows', app ? `hover-${app}.yml` : 'hover.yml');
}

export function secretsNotPassed(workflow: string, names: string[]): string[] {
  return names.filter((name) => !new RegExp(`^\\s*["']?${name}["']?\\s*:`, 'm').test(workflow));
}

function setUpSteps(layout: Layout, manager: PackageManager): string[] {
  const folders = foldersToTop(layout);
  const pathOf = (file: string) => scalar(portablePath(layout.repository, file) || '.');
  const nearest = (names: string[]) =>
    folders.flatMap((folder) => names.map((name) => join(folder, name))).find((file) => existsSync(file));
  const lockfile = nearest(LOCKFILES);
  const nodeFile = nearest(['.nvmrc', '.node-version']);
  const pinnedIn = folders.find((folder) => readManifest(folder).packageManager);

  const pnpmVersion = pinnedIn ? `package_json_file: ${pathOf(join(pinnedIn, 'package.json'))}` : 'version: 10';
  const managerSetUp: Partial<Record<PackageManager, string[]>> = {
    pnpm: ['- uses: pnpm/action-setup@v4', '  with:', `    ${pnpmVersion}`],
    'yarn@berry': ['- run: npm install --global --force corepack && corepack enable'],
    bun: ['- uses: oven-sh/setup-bun@v2'],
  };
  return [
    '- uses: actions/checkout@v5',
    '  with:',
    '    persist-credentials: false',
    '- uses: actions/setup-node@v5',
    '  with:',
    nodeFile ? `    node-version-file: ${pathOf(nodeFile)}` : '    node-version: lts/*',
    '    package-manager-cache: false',
    ...(managerSetUp[manager] ?? []),
    `- run: ${managerCommand(manager, lockfile ? 'frozen' : 'install').join(' ')}`,
    `  working-directory: ${pathOf(lockfile ? join(lockfile, '..') : layout.root)}`,
  ];
}

/** `hover verify` masks its report, so the step needs the specs' secrets only for one of Playwright's own. */
function pushSteps(hover: string, secrets: string[]): string[] {
  return [
    '# Sends the results to your team server, once the secret HOVER_INGEST_TOKEN and the variable HOVER_CLOUD_URL are set.',
    `- run: if [ -n "$HOVER_INGEST_TOKEN" ] && [ -f ${REPORT} ]; then ${hover} cloud push ${REPORT}; fi`,
    `  if: ${expression('!cancelled()')}`,
    '  env:',
    `    HOVER_TARGET: ${expression('vars.HOVER_TARGET')}`,
    `    HOVER_CLOUD_URL: ${expression('vars.HOVER_CLOUD_URL')}`,
    `    ${secretLine('HOVER_INGEST_TOKEN')}`,
    ...secrets,
  ];
}

function printWorkflow(
  layout: Layout,
  manager: PackageManager,
  options: { shards: number; secrets: string[]; allBrowsers: boolean },
) {
  const app = portablePath(layout.repository, layout.root);
  const playwright = (...args: string[]) => managerCommand(manager, 'execute-local', 'playwright', ...args).join(' ');
  const shard = `--shard=${expression('matrix.shard')}/${expression('strategy.job-total')}`;
  const hoverweave = localHoverweave(layout);
  const hover = hoverweave && `node ${portablePath(layout.root, hoverweave)}/dist/hover.js`;
  const runSpecs = hover
    ? `${hover} verify --new-baselines ${shard} --report ${REPORT}`
    : `PLAYWRIGHT_JSON_OUTPUT_NAME=${REPORT} ${playwright('test', SPECS_FOLDER, shard, '--reporter=list,json', '--fail-on-flaky-tests')}`;
  const secrets = [SECRETS_COMMENT, ...options.secrets.map(secretLine)].map((line) => `    ${line}`);
  const steps = [
    ...setUpSteps(layout, manager),
    `- run: ${playwright('install', '--with-deps', ...(options.allBrowsers ? [] : ['chromium']))}`,
    "# No trace or report of Playwright's is uploaded: it writes typed passwords into them.",
    `- run: ${runSpecs}`,
    '  env:',
    `    HOVER_TARGET: ${expression('vars.HOVER_TARGET')}`,
    ...secrets,
    ...(hover
      ? pushSteps(hover, [])
      : ['# The next step needs Hoverweave as a dependency.', ...pushSteps('npx --no -- hover', secrets)]),
    ...REVIEW_STEP,
    `    name: screenshots-${expression('matrix.shard')}`,
    `    path: ${scalar(posix.join(app, hoverweave ? '.hover/review' : '**/*-snapshots/*-linux.png'))}`,
  ];
  return `name: ${scalar(app ? `Specs (${app})` : 'Specs')}

on:
  push:
    branches: [main, master]
  pull_request:
  workflow_dispatch:

permissions:
  contents: read

jobs:
  specs:
    runs-on: ubuntu-latest
    timeout-minutes: 30
    strategy:
      fail-fast: false
      matrix:
        shard: [${Array.from({ length: options.shards }, (_, index) => index + 1).join(', ')}]
    defaults:
      run:
        working-directory: ${scalar(app || '.')}
    steps:
${steps.map((line) => `      ${line}`).join('\n')}
`;
}

function addSecrets(file: string, text: string, missing: string[]): Plan {
  if (missing.length === 0) return { edits: [], notes: [] };
  const lines = text.split(lineEndOf(text));
  const isPlace = (line: string) => line.trim() === SECRETS_COMMENT;
  if (!lines.some(isPlace))
    return { edits: [], notes: [`Add to the env of ${shown(file)}: ${missing.map(secretLine).join(', ')}`] };
  const longer = lines.flatMap((line) =>
    isPlace(line) ? [line, ...missing.map((name) => line.replace(/#.*/, () => secretLine(name)))] : line,
  );
  return { edits: [{ file, text: longer.join(lineEndOf(text)), purpose: `passes ${missing.join(', ')}` }], notes: [] };
}

/** A workflow that exists belongs to the user, and only gains the secrets that it does not pass yet. */
export async function planWorkflow(layout: Layout, settings: PlaywrightSettings, shards = 2): Promise<Plan> {
  const file = workflowFile(layout);
  const { specsDir, configFile, hasWebServer } = settings;
  const existing = readText(file);
  const secrets = secretsNotPassed(existing ?? '', secretsReadIn(specsDir));
  const notes = secrets.length > 0 ? [`Add these repository secrets on GitHub: ${secrets.join(', ')}.`] : [];
  if (existing !== undefined) {
    const plan = addSecrets(file, existing, secrets);
    return { ...plan, notes: [...plan.notes, ...notes] };
  }
  if (!hasWebServer) {
    notes.push(
      'CI has no app to test yet. Add a webServer to the Playwright config, or set the repository variable HOVER_TARGET.',
    );
  }
  const allBrowsers = /firefox|webkit|safari|iphone|ipad/i.test((configFile && readText(configFile)) ?? '');
  const text = printWorkflow(layout, await packageManagerOf(layout), { shards, secrets, allBrowsers });
  return { edits: [{ file, text, purpose: 'runs the specs in GitHub Actions' }], notes };
}
