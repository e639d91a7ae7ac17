import { Command, InvalidArgumentError, Option } from 'commander';

export interface CloudFlags {
  root?: string;
  json?: boolean;
}

const command = (name: string, description: string) =>
  new Command(name).description(description).option('--root <folder>', "the project's folder");

function count(value: string): number {
  if (!/^\d{1,2}$/.test(value)) throw new InvalidArgumentError('It must be a whole number from 0 to 99.');
  return Number(value);
}

export const cloudCommand = new Command('cloud')
  .description("connect to your team's server, and send it CI results")
  .addCommand(
    command('login', 'check a token with the server, and keep both in ~/.hover/credentials.json')
      .argument('[url]', "the server's address")
      .option('--url <url>', 'the same')
      .option('--token <token>', 'otherwise it is read from standard input, or asked for')
      .action(async (url, flags) => (await import('./cloud/login.ts')).login(url, flags)),
  )
  .addCommand(
    command('logout', "forget this project's token")
      .option('--all', "forget every project's")
      .action(async (flags) => (await import('./cloud/login.ts')).logout(flags)),
  )
  .addCommand(
    command('status', "show the team project, this branch's last run and the drift queue")
      .option('--json', 'print them as JSON')
      .addHelpText('after', '\nExit code: 0 connected, 1 not.')
      .action(async (flags) => (await import('./cloud/status.ts')).status(flags)),
  )
  .addCommand(
    command('push', 'send a Playwright JSON report, with the business map and without secrets')
      .argument('<report.json...>', 'from `hover verify --report` or `playwright test --reporter=json`')
      .option('--commit <sha>', 'otherwise from the CI service or git')
      .option('--branch <name>', 'otherwise from the CI service or git')
      .option('--environment <name>', 'otherwise the environment that is the target, or "default"')
      .addOption(new Option('--env <name>').hideHelp())
      .option('--ci-url <url>', "the CI job's page")
      .option('--job <id>', 'any text that the shards of one job share')
      .option('--retries <count>', 'how often to try again', count, 4)
      .option('--json', "print the server's receipt as JSON")
      .action(async (files, flags) => (await import('./cloud/push.ts')).push(files, flags)),
  )
  .addCommand(
    command('dismiss', 'take a spec off the drift queue until it drifts again')
      .argument('<slug>')
      .option('--branch <name>', 'only there')
      .option('--environment <name>', 'only there')
      .action(async (slug, flags) => (await import('./cloud/status.ts')).dismiss(slug, flags)),
  );
