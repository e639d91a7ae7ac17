import { existsSync } from 'node:fs';
import { join } from 'node:path';
import type { Project } from '../../project/project.ts';
import { readSecrets } from '../../project/secrets.ts';
import { readText, shown } from '../edit/text.ts';
import { ignoredByGit, trackedByGit } from '../setup/git.ts';
import { foldersToIgnore, PLAYWRIGHT_OUTPUT } from '../setup/ignore-rules.ts';
import { initCommandLine, type Layout } from '../setup/layout.ts';
import { secretsReadIn } from '../setup/secret-names.ts';
import { secretsNotPassed, workflowFile } from '../setup/workflow.ts';
import { type Finding, ok, problem, warning } from './finding.ts';

const ENV_FILE = '.hover/.env';

export function checkIgnoreRules(layout: Layout, specsDir: string | undefined): Finding | Finding[] {
  const findings: Finding[] = [];
  const isIgnored = (path: string) => ignoredByGit(layout.root, [path])?.includes(path);
  if (existsSync(join(layout.root, '.hover')) && isIgnored(ENV_FILE) === false) {
    const fix = `Run ${initCommandLine(layout)}, and remove any line of .hover/.gitignore that lets .env through.`;
    findings.push(problem(`Git does not ignore ${ENV_FILE}, where passwords are kept.`, fix));
  }
  const folders = foldersToIgnore(layout);
  if (folders.length > 0)
    findings.push(warning(`Git does not ignore ${folders.join(', ')}.`, `Run: ${initCommandLine(layout)}`));

  const shared = [
    join(layout.root, '.hover', 'specs', 'any.json'),
    ...(specsDir ? [join(specsDir, 'any.spec.ts')] : []),
  ];
  for (const folder of shared.filter(isIgnored).map((file) => shown(join(file, '..')))) {
    const fix = `Remove the rule that this command names: git check-ignore -v "${folder}/any"`;
    findings.push(warning(`Git ignores ${folder}, which teammates and CI need.`, fix));
  }
  return findings.length > 0 ? findings : ok("Secrets and Playwright's output stay out of git.");
}

export function checkCommittedSecrets({ root }: Layout): Finding | Finding[] {
  const inHoverFolder = trackedByGit(root, ['.hover']);
  if (!inHoverFolder) return { status: 'skipped', message: 'This is not a git repository.' };
  const leaked = new Set([
    ...inHoverFolder.filter((file) => file === ENV_FILE),
    // Only our own rules say what is private: a project may ignore all of .hover and add its shared files by force.
    ...(ignoredByGit(root, ['.hover'])?.length ? [] : (ignoredByGit(root, inHoverFolder) ?? [])),
    ...PLAYWRIGHT_OUTPUT.filter((folder) => trackedByGit(root, [folder])?.length),
  ]);
  const paths = [...leaked].map((path) => shown(join(root, path)));
  const findings = paths.map((path) =>
    problem(
      `${path} is in git and can hold passwords.`,
      `Run git rm -r --cached "${path}", and change any password that was pushed.`,
    ),
  );
  if (trackedByGit(root, ['.env'])?.length) {
    const path = shown(join(root, '.env'));
    findings.push(warning(`${path} is in git.`, `If it holds secrets, run git rm --cached "${path}" and change them.`));
  }
  return findings.length > 0 ? findings : ok('None.');
}

export function checkSecrets(layout: Layout, project: Project, specsDir: string): Finding | Finding[] {
  const names = secretsReadIn(specsDir);
  const stored = readSecrets(project);
  const findings: Finding[] = [];
  const unset = names.filter((name) => !stored.has(name) && !process.env[name]);
  if (unset.length > 0) {
    const fix = `Add a line such as ${unset[0]}=… to ${shown(join(layout.root, ENV_FILE))} for each, or set the variables.`;
    findings.push(problem(`The specs read secrets that have no value: ${unset.join(', ')}.`, fix));
  }
  const workflow = readText(workflowFile(layout));
  const notPassed = workflow === undefined ? [] : secretsNotPassed(workflow, names);
  if (notPassed.length > 0) {
    const message = `${shown(workflowFile(layout))} does not pass ${notPassed.join(', ')}.`;
    findings.push(warning(message, `Run: ${initCommandLine(layout, '--workflow --agent none')}`));
  }
  if (findings.length > 0) return findings;
  return ok(names.length > 0 ? `${names.join(', ')}: set.` : 'The specs read none.');
}
