import { execFile } from 'node:child_process';
import { basename, join } from 'node:path';
import { promisify } from 'node:util';
import { messageOf } from '../../project/errors.ts';
import { installedFolder, portablePath } from '../../project/paths.ts';
import type { PlaywrightSettings } from '../../project/playwright-config.ts';
import type { Project } from '../../project/project.ts';
import { SPECS_FOLDER } from '../../project/root.ts';
import { listSpecs } from '../../spec/spec-files.ts';
import { runAdvice, shown } from '../edit/text.ts';
import { AGENT_IDS, AGENTS, type AgentId } from '../setup/agents.ts';
import { installCommand, PLAYWRIGHT } from '../setup/install.ts';
import { foldersToTop, initCommandLine, type Layout } from '../setup/layout.ts';
import { findEntry } from '../setup/mcp-entry.ts';
import {
  declaredRange,
  isOlder,
  managerCommand,
  packageManagerOf,
  plugAndPlayFault,
  readManifest,
} from '../setup/packages.ts';
import { configFaults } from '../setup/playwright-config.ts';
import { findUnitRunners, type UnitRunner } from '../setup/unit-runners.ts';
import { type Finding, ok, problem, warning } from './finding.ts';

/** Saved specs use no newer API than this version has. */
const OLDEST_PLAYWRIGHT = '1.49';

export async function checkPlaywright(layout: Layout): Promise<Finding> {
  const unsupported = plugAndPlayFault(layout);
  if (unsupported) return problem(unsupported.message, unsupported.fix);
  const manager = await packageManagerOf(layout);
  const install = runAdvice(layout.root, installCommand(layout, manager) ?? []);
  const folder = installedFolder(layout.root, PLAYWRIGHT);
  if (!folder) return problem(`${PLAYWRIGHT} is not installed, so the specs cannot run without Hoverweave.`, install);

  const { version = '0' } = readManifest(folder);
  if (isOlder(version, OLDEST_PLAYWRIGHT)) {
    const upgrade = managerCommand(manager, 'add', '-D', `${PLAYWRIGHT}@latest`);
    return problem(
      `${PLAYWRIGHT} is ${version}, and specs need ${OLDEST_PLAYWRIGHT} or newer.`,
      runAdvice(layout.root, upgrade),
    );
  }
  if (declaredRange(layout, PLAYWRIGHT)) return ok(version);
  return warning(`${PLAYWRIGHT} is installed, but package.json does not list it.`, install);
}

export function checkPlaywrightConfig(layout: Layout, settings: PlaywrightSettings): Finding | Finding[] {
  if (!settings.configFile) {
    return warning(
      'There is none, so a plain Playwright run does not know the app.',
      `Run: ${initCommandLine(layout)}`,
    );
  }
  const faults = configFaults(settings).map(({ message, fix }) => warning(message, fix));
  return faults.length > 0 ? faults : ok(`${shown(settings.configFile)}, with specs in ${shown(settings.specsDir)}.`);
}

function checkMcpEntry(layout: Layout, workspace: string, id: AgentId): Finding[] {
  const file = shown(join(workspace, AGENTS[id].file));
  try {
    const entry = findEntry(workspace, layout.root, AGENTS[id]);
    if (!entry) return [];
    if (!entry.fault) return [ok(`"${entry.name}" in ${file}, for ${AGENTS[id].label}.`)];
    const repair = initCommandLine({ ...layout, workspace }, '--agent', id);
    return [
      problem(
        `"${entry.name}" in ${file} ${entry.fault}.`,
        `Install the dependencies, or run in ${workspace}: ${repair}`,
      ),
    ];
  } catch (error) {
    return [{ status: 'problem', message: messageOf(error) }];
  }
}

export function checkMcpEntries(layout: Layout): Finding | Finding[] {
  const findings = foldersToTop(layout).flatMap((workspace) =>
    AGENT_IDS.flatMap((id) => checkMcpEntry(layout, workspace, id)),
  );
  if (findings.length > 0) return findings;
  return warning(
    "No agent's settings in this project start hover-mcp for this app.",
    `Run: ${initCommandLine(layout)}`,
  );
}

/** What the runner itself says that it collects, or undefined when it cannot be asked. */
async function listCollected({ packageName, listCommand: [script, ...args] }: UnitRunner, cwd: string) {
  const home = installedFolder(cwd, packageName);
  // Before 2.1, Vitest has no --filesOnly and would load every test.
  if (!home || isOlder(readManifest(home).version ?? '0', '2.1')) return undefined;
  const listing = promisify(execFile)(process.execPath, [join(home, script), ...args], {
    cwd,
    timeout: 30_000,
    maxBuffer: 2 ** 26,
  });
  return listing.then(
    ({ stdout }) => stdout.replaceAll('\\', '/'),
    () => undefined,
  );
}

export async function checkUnitRunners(layout: Layout, project: Project): Promise<Finding | Finding[]> {
  const runners = findUnitRunners(layout);
  if (runners.length === 0) return ok('Neither Vitest nor Jest is used.');
  const specs = await listSpecs(project);
  const findings = runners.map(async ({ runner, folder, file, namesSpecs }) => {
    const byHand = `add ${runner.setting} in ${shown(file)}`;
    const fix = namesSpecs
      ? `In each project that covers this app, ${byHand}.`
      : `Run ${initCommandLine(layout)}, or ${byHand}.`;
    const collected = specs.length > 0 ? await listCollected(runner, folder) : undefined;
    if (collected === undefined) {
      return namesSpecs
        ? ok(`${shown(file)} keeps ${runner.label} away from the specs.`)
        : warning(`${runner.label} is not told to leave ${SPECS_FOLDER} alone.`, fix);
    }
    const spec = specs.find(({ file: specFile }) => collected.includes(portablePath(folder, specFile)));
    return spec
      ? problem(`${runner.label} collects ${basename(spec.file)}, which only Playwright can run.`, fix)
      : ok(`${runner.label} collects none of the specs.`);
  });
  return Promise.all(findings);
}
