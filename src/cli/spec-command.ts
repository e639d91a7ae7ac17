import { constants } from 'node:os';
import { Command } from 'commander';
import { HoverError } from '../project/errors.ts';
import type { Project } from '../project/project.ts';

export const EXIT = { green: 0, notGreen: 1, couldNotRun: 2 };

export interface SpecFlags {
  json?: boolean;
  root?: string;
  target?: string;
}

type Work<Flags> = (project: Project, words: string[], flags: Flags, signal: AbortSignal) => Promise<number>;

/** A command that runs specs: it can be cancelled, and tells a red suite from one that could not run. */
export function specCommand<Flags extends SpecFlags>(name: string, work: Work<Flags>): Command {
  return new Command(name)
    .option('--json', 'print the result as JSON')
    .option('--root <folder>', "the project's folder")
    .option('--target <url>', "the app's URL")
    .action(async (words: string[], flags: Flags) => {
      const cancel = new AbortController();
      for (const signal of ['SIGINT', 'SIGTERM'] as const) {
        process.on(signal, () => {
          process.exitCode = 128 + constants.signals[signal];
          cancel.abort(new HoverError('Cancelled.'));
        });
      }
      try {
        const { openProject } = await import('../project/project.ts');
        const project = await openProject(flags.root ?? process.cwd(), { exact: flags.root !== undefined });
        process.exitCode = await work(project, words, flags, cancel.signal);
      } catch (error) {
        if (!(error instanceof HoverError)) throw error;
        if (flags.json) printJson({ version: 1, green: false, results: [], errors: [error.message] });
        console.error(error.message);
        process.exitCode ??= EXIT.couldNotRun;
      }
    });
}

export function printJson(value: object): void {
  console.log(JSON.stringify(value, null, 2));
}
