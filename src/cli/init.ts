import { Command, InvalidArgumentError } from 'commander';
import { AGENT_IDS, type AgentId } from './setup/agents.ts';

export interface InitOptions {
  root?: string;
  agent?: AgentId[];
  url?: string;
  hooks?: boolean;
  gate?: boolean;
  workflow?: boolean;
  shards?: number;
  install: boolean;
  yes?: boolean;
}

function parseAgents(list: string, earlier: AgentId[] = []): AgentId[] {
  const named = list.split(',').flatMap((name) => {
    const wanted = name.trim().toLowerCase();
    if (wanted === 'none') return [];
    const id = AGENT_IDS.find((known) => known === wanted);
    if (!id) throw new InvalidArgumentError(`Choose from ${AGENT_IDS.join(', ')} and none.`);
    return id;
  });
  return [...new Set([...earlier, ...named])];
}

function parseShards(text: string): number {
  const count = Number(text);
  // GitHub runs at most 256 jobs in a matrix.
  if (!Number.isInteger(count) || count < 1 || count > 256)
    throw new InvalidArgumentError('Give a number from 1 to 256.');
  return count;
}

export const initCommand = new Command('init')
  .description('set this project up: Playwright, your coding agent, ignore rules and, on request, CI')
  .option('--root <folder>', "the app's folder in a monorepo")
  .option(
    '--agent <names>',
    `${AGENT_IDS.join(', ')} or none (default: those the project uses, else claude)`,
    parseAgents,
  )
  .option('--url <url>', "the app's address, for a new Playwright config")
  .option('--hooks', "add Claude Code's hooks")
  .option('--no-hooks', 'do not offer them')
  .option('--gate', 'add the hooks with the gates, which block on red specs')
  .option('--workflow', 'add a GitHub Actions workflow')
  .option('--shards <count>', 'parallel jobs in a new workflow (default: 2)', parseShards)
  .option('--no-install', 'write the files, but install no package or browser')
  .option('-y, --yes', 'ask nothing and take the defaults')
  .action(async (options: InitOptions) => {
    const { setUp } = await import('./setup/set-up.ts');
    await setUp(options);
  });
