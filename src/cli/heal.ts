import type { Healing } from '../heal/index.ts';
import type { Project } from '../project/project.ts';
import { EXIT, printJson, type SpecFlags, specCommand } from './spec-command.ts';

interface Flags extends SpecFlags {
  dryRun?: boolean;
}

export const healCommand = specCommand('heal', heal)
  .description('repair the locators of specs whose controls have moved')
  .argument('[slug...]', 'the specs to heal; by default those that last ran as drifted, or else all')
  .option('--dry-run', 'show and prove the repairs, and write nothing')
  .addHelpText('after', '\nExit code: 0 all pass or are healed, 1 some are not healed, 2 could not run.');

async function heal(project: Project, slugs: string[], flags: Flags, signal: AbortSignal): Promise<number> {
  const [{ BrowserHost }, healer] = await Promise.all([import('../browser/host.ts'), import('../heal/index.ts')]);
  const specs = await healer.specsToHeal(project, slugs);
  process.env.HOVER_HEADLESS ??= '1';
  const host = new BrowserHost();
  const results: Healing[] = [];
  try {
    for (const [index, spec] of specs.entries()) {
      console.error(`[${index + 1}/${specs.length}] ${spec.slug}`);
      const options = { askedBy: 'person', target: flags.target, dryRun: flags.dryRun } as const;
      const run = await healer.healSpec({ project, host, signal }, spec, options);
      await run.stop?.scene.driver.close();
      results.push(run.healing);
      if (flags.json) continue;
      const { summary, details } = healer.describeHealing(run.healing, flags.dryRun);
      const candidates = run.healing.candidates.map(
        ({ element, objection }) => `? ${element}${objection ? `: ${objection}` : ''}`,
      );
      console.log([summary, ...details, ...candidates].join('\n  '));
    }
  } finally {
    await host.close();
  }
  const green = results.every(({ outcome }) => outcome !== 'refused');
  if (flags.json) printJson({ version: 1, green, dryRun: !!flags.dryRun, results, errors: [] });
  return green ? EXIT.green : EXIT.notGreen;
}
