import { HoverError, messageOf } from '../../project/errors.ts';
import { readPlaywrightSettings } from '../../project/playwright-config.ts';
import { openProject } from '../../project/project.ts';
import { findLayout } from '../setup/layout.ts';
import type { Finding } from './finding.ts';
import { checkHooks } from './hooks.ts';
import { checkCommittedSecrets, checkIgnoreRules, checkSecrets } from './privacy.ts';
import { checkBrowser, checkNode, checkTarget } from './runtime.ts';
import { checkMcpEntries, checkPlaywright, checkPlaywrightConfig, checkUnitRunners } from './tooling.ts';

type NamedFinding = { check: string } & Finding;

export async function examine(rootOption: string | undefined): Promise<NamedFinding[]> {
  const layout = findLayout(rootOption);
  // Broken settings are reported once, and the checks that can do without them still run.
  const opening = openProject(layout.root, { exact: true });
  const project = await opening.catch(() => ({ root: layout.root, config: {} }));
  const reading = readPlaywrightSettings(project);
  const settings = await reading.catch(() => undefined);
  const skipped: Finding = { status: 'skipped', message: 'Needs a Playwright config that loads.' };

  const checks: Record<string, () => Finding | Finding[] | Promise<Finding | Finding[]>> = {
    Node: () => checkNode(process.versions.node),
    Browser: () => checkBrowser(project),
    Playwright: () => checkPlaywright(layout),
    'Playwright config': async () => checkPlaywrightConfig(layout, await reading),
    Settings: () => opening.then(() => ({ status: 'ok', message: 'Valid.' })),
    App: () => (settings ? checkTarget(project, settings) : skipped),
    'MCP entry': () => checkMcpEntries(layout),
    Hooks: () => checkHooks(layout),
    'Ignore rules': () => checkIgnoreRules(layout, settings?.specsDir),
    'Committed secrets': () => checkCommittedSecrets(layout),
    Secrets: () => (settings ? checkSecrets(layout, project, settings.specsDir) : skipped),
    'Unit tests': () => (settings ? checkUnitRunners(layout, project) : skipped),
  };
  const findings = Object.entries(checks).map(async ([check, run]): Promise<NamedFinding[]> => {
    try {
      return [await run()].flat().map((finding) => ({ check, ...finding }));
    } catch (error) {
      // A HoverError already says what to do.
      const message = error instanceof HoverError ? error.message : `Could not be checked: ${messageOf(error)}`;
      return [{ check, status: 'problem', message }];
    }
  });
  return (await Promise.all(findings)).flat();
}

export function describeFindings(findings: NamedFinding[]): string {
  const width = Math.max(...findings.map(({ check }) => check.length));
  const lines = findings.map((finding) => {
    const head = `${finding.status.padEnd(8)} ${finding.check.padEnd(width)}  `;
    const text = 'fix' in finding ? `${finding.message}\nFix: ${finding.fix}` : finding.message;
    return head + text.replaceAll('\n', `\n${' '.repeat(head.length)}`);
  });
  const count = (status: Finding['status']) => {
    const total = findings.filter((finding) => finding.status === status).length;
    return `${total} ${status}${total === 1 ? '' : 's'}`;
  };
  return `${lines.join('\n')}\n\n${count('problem')}, ${count('warning')}`;
}
