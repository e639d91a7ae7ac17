#!/usr/bin/env node
import { createRequire } from 'node:module';
import { Command } from 'commander';
import { runProgram } from '../project/program.ts';
import { pluginCommand, scaffoldCommand } from './plugin.ts';

const { version } = createRequire(import.meta.url)('hoverweave/package.json');
const program = new Command('weavetab')
  .description('Serves MCP on stdio, as hover-mcp does, and manages tool plugins.')
  .version(version)
  .enablePositionalOptions()
  .option('--root <folder>', "the project's folder")
  .addCommand(pluginCommand)
  .addCommand(scaffoldCommand())
  .helpCommand(true)
  .allowExcessArguments()
  .action(async ({ root }: { root?: string }, command: Command) => {
    const [word] = command.args;
    if (word)
      command.error(`There is no command "${word}". There are: plugin, init. Without one, weavetab serves MCP.`);
    (await import('./serve.ts')).serve(root);
  });

await runProgram(program);
