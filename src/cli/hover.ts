#!/usr/bin/env node
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { Command } from 'commander';
import { runProgram } from '../project/program.ts';
import { packageRoot } from '../project/shipped.ts';
import { cloudCommand } from './cloud.ts';
import { doctorCommand } from './doctor.ts';
import { healCommand } from './heal.ts';
import { initCommand } from './init.ts';
import { openCommand } from './open.ts';
import { pluginCommand } from './plugin.ts';
import { verifyCommand } from './verify.ts';
import { envCommand, lintCommand, statusCommand } from './wiki.ts';

// Each of these modules only declares its options and imports the rest in its action, which keeps --help quick.
const commands = [
  initCommand,
  openCommand,
  verifyCommand,
  healCommand,
  statusCommand,
  lintCommand,
  envCommand,
  cloudCommand,
  pluginCommand,
  doctorCommand,
];

const { version, description } = JSON.parse(readFileSync(join(packageRoot, 'package.json'), 'utf8'));
const program = new Command('hover').description(description).version(version).enablePositionalOptions();
for (const command of commands) program.addCommand(command);

await runProgram(program);
