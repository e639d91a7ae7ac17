#!/usr/bin/env node
import { readFileSync } from 'node:fs';
import { Command, InvalidArgumentError } from 'commander';
import { runProgram, serverUrl } from 'hoverweave/cloud';

const { version, description } = JSON.parse(readFileSync(new URL('../package.json', import.meta.url), 'utf8'));

const wholeNumber = (least: number, most: number) => (value: string) => {
  if (/^\d+$/.test(value) && Number(value) >= least && Number(value) <= most) return Number(value);
  throw new InvalidArgumentError(`It must be a whole number from ${least} to ${most}.`);
};

function address(value: string): string {
  const url = serverUrl(value, '--url');
  if (url.length > 250) throw new InvalidArgumentError('It must have at most 250 characters.');
  return url;
}

const command = (name: string, summary: string) =>
  new Command(name)
    .description(summary)
    .option('--data <folder>', 'where the SQLite database is kept; not used with DATABASE_URL', 'hover-cloud-data');

const adminCommand = (name: string, summary: string) =>
  command(name, summary).option('--json', 'print the result as JSON');

const issuing = (name: string, summary: string) =>
  adminCommand(name, summary)
    .argument('<owner/name>')
    .option('--push-only', 'the token can send reports and read nothing')
    .option(
      '--url <address>',
      "the server's address as clients reach it; they then send the token nowhere else",
      address,
    )
    .option('--name <label>', 'who or what the token is for');

const admin = () => import('./cli/admin.ts');

const program = new Command('hover-cloud')
  .description(description)
  .version(version)
  .addCommand(
    command('serve', 'start the server')
      .option('--port <number>', '0 takes any free one', wholeNumber(0, 65_535), 4780)
      .option('--host <address>', 'such as 0.0.0.0, to be reached from other machines', '127.0.0.1')
      .option('--pushes-per-minute <count>', 'for each token', wholeNumber(1, 1_000_000), 3000)
      .action(async (flags) => (await import('./cli/serve.ts')).serve(flags)),
  )
  .addCommand(
    new Command('project')
      .description('add, list and remove projects')
      .addCommand(
        issuing('add', 'add a project if it is new, and print a token for it').action(async (name, flags) =>
          (await admin()).addProject(name, flags),
        ),
      )
      .addCommand(
        adminCommand('list', 'list the projects').action(async (flags) => (await admin()).listProjects(flags)),
      )
      .addCommand(
        adminCommand('remove', 'delete a project with its runs and tokens')
          .argument('<owner/name>')
          .option('--yes', 'really do it')
          .action(async (name, flags) => (await admin()).removeProject(name, flags)),
      ),
  )
  .addCommand(
    new Command('token')
      .description("add, list and revoke a project's tokens")
      .addCommand(
        issuing('add', 'print a new token').action(async (name, flags) => (await admin()).addToken(name, flags)),
      )
      .addCommand(
        adminCommand('list', 'list the tokens, without their secret part')
          .argument('[owner/name]')
          .action(async (name, flags) => (await admin()).listTokens(name, flags)),
      )
      .addCommand(
        adminCommand('revoke', 'end a token and its dashboard sessions at once')
          .argument('<id>', 'from `token list`, or the token itself')
          .action(async (id, flags) => (await admin()).revokeToken(id, flags)),
      ),
  )
  .addCommand(
    adminCommand('prune', 'delete old runs, except those that the drift queue shows')
      .requiredOption('--days <count>', 'how many days to keep', wholeNumber(1, 100_000))
      .action(async (flags) => (await admin()).prune(flags)),
  );

await runProgram(program);
