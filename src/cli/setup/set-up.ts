import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { checkedUrl } from '../../project/environments.ts';
import { HoverError } from '../../project/errors.ts';
import { ensureHoverFolder } from '../../project/files.ts';
import { readPlaywrightSettings } from '../../project/playwright-config.ts';
import { openProject } from '../../project/project.ts';
import { runAdvice, shown } from '../edit/text.ts';
import { type HookLevel, hasHooks, planHooks } from '../hooks/plan.ts';
import type { InitOptions } from '../init.ts';
import { AGENTS, type AgentId } from './agents.ts';
import { planIgnoreRules } from './ignore-rules.ts';
import { ensureBrowser, installCommand, installPackages } from './install.ts';
import { findLayout, initCommandLine, type Layout, type Plan, writePlans } from './layout.ts';
import { agentsInUse, planMcpEntry } from './mcp-entry.ts';
import { packageManagerOf, plugAndPlayFault } from './packages.ts';
import { configFaults, guessUrl, hasPlaywrightConfig, planPlaywrightConfig } from './playwright-config.ts';
import { planUnitRunners } from './unit-runners.ts';
import { planWorkflow, workflowFile } from './workflow.ts';

interface Choices {
  agents: AgentId[];
  url: string | undefined;
  workflow: boolean;
  hooks: HookLevel | undefined;
}

/** A flag settles its choice. The rest are asked on a terminal, and take their defaults elsewhere. */
async function choose(layout: Layout, options: InitOptions): Promise<Choices> {
  const url = options.url === undefined ? undefined : checkedUrl(options.url, '--url');
  const needsUrl = !url && !hasPlaywrightConfig(layout.root);
  const inUse = agentsInUse(layout);
  const choices: Choices = {
    agents: options.agent ?? (inUse.length > 0 ? inUse : ['claude']),
    url: needsUrl ? guessUrl(layout.root) : url,
    workflow: options.workflow ?? options.shards !== undefined,
    hooks: options.gate ? 'gate' : options.hooks ? 'advise' : options.hooks === false ? 'none' : undefined,
  };
  if (options.yes || process.env.CI || !process.stdin.isTTY || !process.stdout.isTTY) return choices;

  const { askAgents, askHooks, askUrl, askWorkflow } = await import('./questions.ts');
  if (!options.agent) choices.agents = await askAgents(choices.agents);
  if (couldOfferHooks(layout, choices)) choices.hooks = await askHooks();
  if (needsUrl) choices.url = await askUrl(choices.url);
  if (!choices.workflow && !existsSync(workflowFile(layout))) choices.workflow = await askWorkflow();
  return choices;
}

function couldOfferHooks(layout: Layout, { hooks, agents }: Choices): boolean {
  return hooks === undefined && agents.includes('claude') && !hasHooks(layout);
}

function planManifest({ root }: Layout): Plan {
  const file = join(root, 'package.json');
  const edit = { file, text: '{\n  "private": true\n}\n', purpose: 'lists Playwright' };
  return { edits: existsSync(file) ? [] : [edit], notes: [] };
}

export async function setUp(options: InitOptions): Promise<void> {
  const layout = findLayout(options.root);
  const unsupported = plugAndPlayFault(layout);
  if (unsupported) throw new HoverError(`${unsupported.message} ${unsupported.fix}`);
  const project = await openProject(layout.root, { exact: true });
  const choices = await choose(layout, options);
  const manager = await packageManagerOf(layout);

  // Every file is parsed before the first is written, so one that is refused leaves the project as it was.
  const install = installCommand(layout, manager);
  const plans = [
    planManifest(layout),
    await planPlaywrightConfig(project, manager, choices.url),
    ...choices.agents.map((id) => planMcpEntry(layout, AGENTS[id])),
    ...(choices.hooks && choices.hooks !== 'none'
      ? [planHooks(layout, { gate: choices.hooks === 'gate' || undefined })]
      : []),
    planIgnoreRules(layout),
    planUnitRunners(layout),
  ];
  await writePlans(plans);
  await ensureHoverFolder(project);

  const notes: string[] = [];
  if (install && options.install) installPackages(layout, install);
  else if (install) notes.push(`Nothing was installed. ${runAdvice(layout.root, install)}`);
  if (options.install && !ensureBrowser(layout)) {
    notes.push('No browser was found or could be downloaded. Install Chrome, Chromium or Edge, or set HOVER_BROWSER.');
  }

  // The config may import what has just been installed, and the workflow depends on the lockfile.
  const settings = await readPlaywrightSettings(project);
  notes.push(...configFaults(settings).map(({ message, fix }) => `${message} ${fix}`));
  if (choices.workflow) {
    const workflow = await planWorkflow(layout, settings, options.shards);
    await writePlans([workflow]);
    plans.push(workflow);
  }

  if (!install && plans.every(({ edits }) => edits.length === 0)) console.log('Everything was already in place.');
  for (const note of new Set([...plans.flatMap((plan) => plan.notes), ...notes])) console.log(`Note: ${note}`);
  if (couldOfferHooks(layout, choices))
    console.log(`To have Claude Code start each session knowing the suite, run: ${initCommandLine(layout, '--hooks')}`);
  console.log(`Specs go in ${shown(settings.specsDir)}.`);
  if (choices.agents.length > 0) {
    const labels = new Intl.ListFormat('en', { type: 'disjunction' }).format(
      choices.agents.map((id) => AGENTS[id].label),
    );
    console.log(`Next: start ${labels} in ${layout.workspace}, allow the server, and ask it to test your app.`);
  }
}
