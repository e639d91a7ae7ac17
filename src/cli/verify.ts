import type { Project } from '../project/project.ts';
import { EXIT, printJson, type SpecFlags, specCommand } from './spec-command.ts';

export const verifyCommand = specCommand('verify', verify)
  .description('run the specs with Playwright and give a verdict on each')
  .argument('[slug...]', 'the specs to run; all of them by default')
  .allowUnknownOption()
  .addHelpText(
    'after',
    '\nOther options, such as --shard 1/4, go to `playwright test`.\nExit code: 0 green, 1 not green, 2 could not run.',
  );

async function verify(project: Project, words: string[], flags: SpecFlags, signal: AbortSignal): Promise<number> {
  const [{ splitArguments }, { describeVerification, verifySpecs }] = await Promise.all([
    import('../spec/run/playwright-args.ts'),
    import('../spec/verify.ts'),
  ]);
  const { options, operands } = splitArguments(words);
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
