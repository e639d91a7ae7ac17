import { confirm, isCancel, multiselect, select, text } from '@clack/prompts';
import { checkedUrl } from '../../project/environments.ts';
import { HoverError, messageOf } from '../../project/errors.ts';
import { DEFAULT_TARGET } from '../../project/target.ts';
import type { HookLevel } from '../hooks/plan.ts';
import { AGENT_IDS, AGENTS, type AgentId } from './agents.ts';

function answered<T>(answer: T): Exclude<T, symbol> {
  if (isCancel(answer)) throw new HoverError('Cancelled. Nothing was changed.');
  return answer as Exclude<T, symbol>;
}

export async function askAgents(initialValues: AgentId[]): Promise<AgentId[]> {
  const options = AGENT_IDS.map((id) => ({ value: id, label: AGENTS[id].label, hint: AGENTS[id].file }));
  return answered(
    await multiselect({ message: 'Which coding agents do you use?', options, initialValues, required: false }),
  );
}

export async function askHooks(): Promise<HookLevel> {
  const options: { value: HookLevel; label: string; hint?: string }[] = [
    { value: 'advise', label: 'Yes', hint: 'it starts each session knowing the suite; nothing is blocked' },
    { value: 'gate', label: 'Yes, with gates', hint: 'it also cannot finish or push while specs are red' },
    { value: 'none', label: 'No' },
  ];
  return answered(await select({ message: 'Add hooks to Claude Code?', options }));
}

const urlFrom = (typed: string | undefined) => (typed ? checkedUrl(typed, 'The address') : undefined);

export async function askUrl(initialValue: string | undefined): Promise<string | undefined> {
  function validate(typed: string | undefined) {
    try {
      urlFrom(typed);
      return undefined;
    } catch (error) {
      return messageOf(error);
    }
  }
  const message = 'Where does your app run in development?';
  return urlFrom(answered(await text({ message, initialValue, placeholder: DEFAULT_TARGET, validate })));
}

export async function askWorkflow(): Promise<boolean> {
  return answered(await confirm({ message: 'Run the specs in GitHub Actions?', initialValue: false }));
}
