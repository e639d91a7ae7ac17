import { constants } from 'node:os';
import { Command } from 'commander';
import { HoverError } from '../project/errors.ts';

const EXIT = { green: 0, notGreen: 1, couldNotRun: 2 };

interface Flags {
  json?: boolean;
  root?: string;
  target?: string;
}

export const verifyCommand = new Command('verify')
  .description('run the specs with Playwright and give a verdict on each')
  .argument('[slug...]', 'the specs to run; all of them by default')
  .option('--json', 'print the result as JSON')
  .option('--root <folder>', "the project's folder")
  .option('--target <url>', "the app's URL")
  .allowUnknownOption()
  .addHelpText(
    'after',
    '\nOther options, such as --shard 1/4, go to `playwright test`.\nExit code: 0 green, 1 not green, 2 could not run.',
  )
  .action(async (words: string[], flags: Flags) => {
    const cancel = new AbortController();
    for (const name of ['SIGINT', 'SIGTERM'] as const) {
      process.on(name, () => {
        process.exitCode = 128 + constants.signals[name];
        cancel.abort(new HoverError('Cancelled.'));
      });
    }
    try {
      process.exitCode = await verify(words, flags, cancel.signal);
    } catch (error) {
      if (!(error instanceof HoverError)) throw error;
      if (flags.json) printJson({ version: 1, green: false, results: [], errors: [error.message] });
      console.error(error.message);
      process.exitCode ??= EXIT.couldNotRun;
    }
  });

async function verify(words: string[], flags: Flags, signal: AbortSignal): Promise<number> {
  const [{ openProject }, { splitArguments }, { describeVerification, verifySpecs }] = await Promise.all([
    import('../project/project.ts'),
    import('../spec/run/playwright-args.ts'),
    import('../spec/verify.ts'),
  ]);
  const { options, operands } = splitArguments(words);
  const project = await openProject(flags.root ?? process.cwd(), { exact: flags.root !== undefined });
  const verification = await verifySpecs(project, {
    specs: operands,
    target: flags.target,
    askedBy: 'person',
    playwrightArgs: options.flatMap((option) => option.words),
    signal,
    onProgress: ({ done, total, message }) => console.error(`[${done}/${total}] ${message}`),
    onOutput: (text) => (flags.json ? process.stderr : process.stdout).write(text),
  });
  if (flags.json) printJson(verification);
  else console.log(describeVerification(verification, Number.POSITIVE_INFINITY));
  return verification.green || verification.emptyShard ? EXIT.green : EXIT.notGreen;
}

function printJson(value: object): void {
  console.log(JSON.stringify(value, null, 2));
}
