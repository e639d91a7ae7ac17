import { Command, InvalidArgumentError } from 'commander';
import { GATE_SECONDS } from '../hooks/options.ts';
import { runProgram } from '../project/program.ts';
import { shown } from './edit/text.ts';
import { settingsFile } from './hooks/entries.ts';
import { type HookChoices, planHooks, planRemoval } from './hooks/plan.ts';
import { findLayout, writePlans } from './setup/layout.ts';

const ROOT_OPTION = ['--root <folder>', "the app's folder in a monorepo"] as const;
const RELOAD = 'Restart Claude Code, or start a new session, for this to take effect.';
const HOOKS = `
Claude Code runs these, with the event as JSON on stdin:
  session-start      tells the agent the environment, the pending guards and the red specs
  user-prompt        suggests a guard when the prompt asks for new behaviour
  stop               shows you what is wrong in the test wiki
  stop --verify      gate: runs the specs and keeps the agent working while they are red
  push-gate          gate: denies a git push while specs are red or drifted
  stage-spec         gate: stages a newly saved spec with its sidecar`;

function parseSeconds(text: string): number {
  if (/^[1-9]\d*$/.test(text) && Number(text) <= 86_400) return Number(text);
  throw new InvalidArgumentError('Give whole seconds, from 1 to 86400.');
}

async function install({ root, ...choices }: HookChoices & { root?: string }): Promise<void> {
  const layout = findLayout(root);
  const plan = planHooks(layout, choices);
  await writePlans([plan]);
  if (plan.edits.length === 0) console.log(`The hooks are already in ${shown(settingsFile(layout.workspace))}.`);
  for (const note of plan.notes) console.log(`Note: ${note}`);
  if (choices.gate === undefined) {
    console.log(
      plan.gate
        ? 'The gates stay on. --no-gate removes them.'
        : 'With --gate, the agent also cannot finish or push while specs are red.',
    );
  }
  if (plan.edits.length > 0) console.log(RELOAD);
}

async function uninstall({ root }: { root?: string }): Promise<void> {
  const layout = findLayout(root);
  const plan = planRemoval(layout);
  await writePlans([plan]);
  console.log(plan.edits.length > 0 ? RELOAD : `${shown(settingsFile(layout.workspace))} has no hook for this app.`);
}

/** The part of `hover-hook` that people type. */
export function runSetup(): Promise<void> {
  const program = new Command('hover-hook')
    .description("Hoverweave's hooks for Claude Code")
    .addHelpText('after', HOOKS);
  program
    .command('install')
    .description('add the hooks to .claude/settings.json')
    .option('--gate', 'also add the three gates')
    .option('--no-gate', 'remove the gates and keep the rest')
    .option('--timeout <seconds>', `how long a gate may run the specs (default: ${GATE_SECONDS})`, parseSeconds)
    .option(...ROOT_OPTION)
    .action(install);
  program
    .command('uninstall')
    .description('take them out again')
    .option(...ROOT_OPTION)
    .action(uninstall);
  return runProgram(program);
}
