import { Command } from 'commander';

export interface WikiFlags {
  root?: string;
  json?: boolean;
}

const command = (name: string, description: string) =>
  new Command(name).description(description).option('--root <folder>', "the project's folder");

export const statusCommand = command('status', 'show the business map with coverage and the last verdicts')
  .option('--all', 'list every line of a large map, not only those that need work')
  .option('--json', 'print it as JSON')
  .action(async (flags) => (await import('./wiki/status.ts')).status(flags));

export const lintCommand = command('lint', 'check the wiki in .hover against the specs, without running them')
  .option('--json', 'print the findings as JSON')
  .addHelpText('after', '\nExit code: 1 if there is an error or a warning, else 0.')
  .action(async (flags) => (await import('./wiki/lint.ts')).lint(flags));

export const envCommand = new Command('env')
  .description('keep the places where the app runs, and choose one')
  .addCommand(
    command('list', 'list the environments and their accounts')
      .option('--json', 'print them as JSON')
      .action(async (flags) => (await import('./wiki/env-list.ts')).list(flags)),
    { isDefault: true },
  )
  .addCommand(
    command('add', 'add an environment, or change the one with this name')
      .argument('<name>')
      .argument('[url]', "the app's address; needed for a new one")
      .option('--account <label[=email]>', 'an account there; may be repeated', (next, all: string[] = []) => [
        ...all,
        next,
      ])
      .option('--allow-replay', "let agents and hooks repeat flows' effects there")
      .option('--no-allow-replay', 'take that back')
      .option('--use', 'make it the active one')
      .action(async (name, url, flags) => (await import('./wiki/env-edit.ts')).add(name, url, flags)),
  )
  .addCommand(
    command('use', 'make an environment the target on this machine')
      .argument('[name]')
      .option('--none', "go back to the Playwright config's baseURL")
      .action(async (name, flags) => (await import('./wiki/env-edit.ts')).use(name, flags)),
  );
