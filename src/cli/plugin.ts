import { Command } from 'commander';

const actions = () => import('./plugin/actions.ts');
const YES = ['-y, --yes', 'approve its permissions without asking'] as const;

/** A function, because the command stands in two places. */
export function scaffoldCommand(): Command {
  return new Command('init')
    .description('make a new plugin, with a build and a test')
    .argument('<name>', 'its name, which is also its folder')
    .action(async (name) => (await actions()).init(name));
}

export const pluginCommand = new Command('plugin')
  .description('add, list and remove tool plugins')
  .enablePositionalOptions()
  .addCommand(scaffoldCommand());

pluginCommand
  .command('add')
  .description('install a plugin, or replace it with another version')
  .argument('<source>', 'an npm package name, a folder or a .tgz file')
  .option(...YES)
  .option('--registry <url>', "another registry than npm's configured one")
  .action(async (source, options) => (await actions()).add(source, options));

pluginCommand
  .command('list')
  .alias('ls')
  .description('show the installed plugins')
  .option('--json', 'print them as JSON')
  .action(async (options) => (await actions()).list(options));

pluginCommand
  .command('approve')
  .description('approve a plugin again after its manifest has changed')
  .argument('<name>')
  .option(...YES)
  .action(async (name, options) => (await actions()).approve(name, options));

pluginCommand
  .command('rm')
  .alias('remove')
  .description('remove a plugin and keep its data')
  .argument('<name>')
  .option('--purge', 'delete its data and settings too')
  .option('-y, --yes', 'has no effect, since nothing is asked')
  .action(async (name, options) => (await actions()).remove(name, options));

pluginCommand
  .command('run')
  .description("run one of a plugin's commands")
  .argument('<name>')
  .argument('<command>')
  .argument('[args...]')
  .passThroughOptions()
  .action(async (name, command, args) => (await actions()).run(name, command, args));
