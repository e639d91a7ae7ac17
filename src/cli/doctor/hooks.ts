import { existsSync } from 'node:fs';
import { messageOf } from '../../project/errors.ts';
import { portablePath } from '../../project/paths.ts';
import { readText, shown } from '../edit/text.ts';
import {
  BIN,
  type Installed,
  installedIn,
  isGate,
  locate,
  parseSettings,
  settingsFile,
  wantedEntries,
} from '../hooks/entries.ts';
import { binOnPath } from '../setup/bins.ts';
import { foldersToTop, type Layout } from '../setup/layout.ts';
import { type Finding, ok, problem, warning } from './finding.ts';

/** What Claude Code allows a hook that has no `timeout`. */
const USUAL_TIMEOUT = 600;

export function checkHooks(layout: Layout): Finding | Finding[] {
  const findings = foldersToTop(layout).flatMap((workspace) =>
    ['settings.json', 'settings.local.json'].flatMap((name) => checkFile({ ...layout, workspace }, name)),
  );
  return findings.length > 0 ? findings : ok(`None. They are optional, and \`${BIN} install\` adds them.`);
}

function checkFile(layout: Layout, name: string): Finding[] {
  const file = settingsFile(layout.workspace, name);
  const root = portablePath(layout.workspace, layout.root);
  const repair = `run in ${layout.workspace}: ${BIN} install${root && ` --root "${root}"`}`;
  const fix = name === 'settings.json' ? `Install the dependencies, or ${repair}` : `Remove it there, and ${repair}`;
  try {
    const text = readText(file) ?? '';
    if (!text.includes(BIN)) return [];
    const settings = parseSettings(file, text);
    const installed = installedIn(settings, layout);
    if (installed.length === 0) return [];
    const faults = new Set(installed.flatMap((entry) => faultOf(entry, layout) ?? []));
    if (faults.size > 0) return [...faults].map((fault) => problem(`In ${shown(file)}, ${fault}.`, fix));
    if (areDisabled(layout)) return [warning('"disableAllHooks" is true, so none runs.', 'Remove that setting.')];
    const gates = installed.some(isGate) ? 'with' : 'without';
    return [ok(`${installed.length} in ${shown(file)}, ${gates} the gates.`)];
  } catch (error) {
    return [{ status: 'problem', message: messageOf(error) }];
  }
}

function areDisabled({ workspace }: Layout): boolean {
  const files = [settingsFile(workspace), settingsFile(workspace, 'settings.local.json')];
  return files.some((file) => /"disableAllHooks"\s*:\s*true/.test(readText(file) ?? ''));
}

function faultOf(entry: Installed, layout: Layout): string | undefined {
  const { name, program, runner, options, handler } = entry;
  if (runner.some((word) => /^(npx|bunx)$/.test(word)) && !runner.some((word) => /^--no(-install)?$/.test(word)))
    return `a hook could download a stranger's package called ${BIN}`;
  if (program === BIN && runner.length === 0 && !binOnPath(BIN)) return `a hook runs ${BIN}, which is not on the PATH`;
  if (program !== BIN && !existsSync(locate(layout.workspace, program)))
    return `a hook runs ${program}, which does not exist`;

  const wanted = wantedEntries(layout, { ...options, gate: true }).find((each) => each.name === name);
  if (entry.event !== wanted?.event) return `${name} stands under ${entry.event} and belongs under ${wanted?.event}`;
  const tool = wanted.matcher?.split('|')[0];
  if (tool && !matches(entry.matcher, tool)) return `the matcher of ${name} never matches ${tool}`;
  if (!isGate(entry)) return undefined;
  if (handler.if || handler.async)
    return `${name} has "${handler.if ? 'if' : 'async'}", which lets a red suite through`;
  const { timeout = USUAL_TIMEOUT } = entry;
  return timeout < options.seconds
    ? `${name} is cut off after ${timeout} s, before its own limit of ${options.seconds} s`
    : undefined;
}

function matches(matcher: string | undefined, tool: string): boolean {
  if (!matcher || matcher === '*') return true;
  if (/^[\w|, -]+$/.test(matcher)) return matcher.split(/\s*[|,]\s*/).includes(tool);
  try {
    return new RegExp(matcher).test(tool);
  } catch {
    return false;
  }
}
