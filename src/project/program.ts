import { HoverError } from './errors.ts';

/** Runs a command line. A failure that the user can act on is printed without a stack. */
export async function runProgram(program: { parseAsync(): Promise<unknown> }): Promise<void> {
  try {
    await program.parseAsync();
  } catch (error) {
    if (!(error instanceof HoverError)) throw error;
    console.error(error.message);
    process.exitCode = 1;
  }
}
