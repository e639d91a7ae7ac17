import type { Command } from 'commander';
import { HoverError } from '../project/errors.ts';

export async function runProgram(program: Command): Promise<void> {
  try {
    await program.parseAsync();
  } catch (error) {
    if (!(error instanceof HoverError)) throw error;
    console.error(error.message);
    process.exitCode = 1;
  }
}
