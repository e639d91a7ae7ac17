import type { JSONReport } from '@playwright/test/reporter';
import type { Project } from '../project/project.ts';
import { EXIT, printJson, type SpecFlags, specCommand } from './spec-command.ts';

interface VerifyFlags extends SpecFlags {
  changed?: boolean;
  newBaselines?: boolean;
  report?: string;
}

export const verifyCommand = specCommand('verify', verify)
  .description('run the specs with Playwright and give a verdict on each')
  .argument('[slug...]', 'the specs to run; all of them by default')
  .option('--changed', 'skip the specs that no edit since their last pass can affect')
  .option('--new-baselines', 'write the screenshot baselines that this platform lacks; not green until run again')
  .option('--report <file>', 'also write a Playwright JSON report without secrets, for `hover cloud push`')
  .allowUnknownOption()
  .addHelpText(
    'after',
    '\nOther options, such as --shard 1/4, go to `playwright test`.\nExit code: 0 green, 1 not green, 2 could not run.',
  );

async function verify(project: Project, words: string[], flags: VerifyFlags, signal: AbortSignal): Promise<number> {
  // Another process reads the config while the rest loads. An error in it is raised where it is needed.
  (await import('../project/playwright-config.ts')).readPlaywrightSettings(project).catch(() => {});
  const [{ splitArguments }, { describeVerification, verifySpecs }] = await Promise.all([
    import('../spec/run/playwright-args.ts'),
    import('../spec/verify.ts'),
  ]);
  const { options, operands } = splitArguments(words);
  const reports: JSONReport[] = [];
  const verification = await verifySpecs(project, {
    specs: operands,
    changed: flags.changed,
    target: flags.target,
    askedBy: 'person',
    newBaselines: flags.newBaselines,
    playwrightArgs: options.flatMap((option) => option.words),
    signal,
    onReport: (report) => flags.report && reports.push(report),
    onProgress: ({ done, total, message }) => console.error(`[${done}/${total}] ${message}`),
    onOutput: (text) => (flags.json ? process.stderr : process.stdout).write(text),
  });
  if (flags.report) {
    const { writeReport } = await import('./cloud/write-report.ts');
    const shard = options.find(({ name }) => name === '--shard')?.value;
    await writeReport(project, flags.report, { reports, verification, shard });
  }
  if (flags.json) printJson(verification);
  else console.log(describeVerification(verification, Number.POSITIVE_INFINITY));
  return verification.green || verification.emptyShard ? EXIT.green : EXIT.notGreen;
}
