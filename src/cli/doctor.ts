import { Command } from 'commander';

export const doctorCommand = new Command('doctor')
  .description('say what is wrong with this project or machine, and how to fix it')
  .option('--root <folder>', "the app's folder in a monorepo")
  .option('--json', 'print the findings as JSON')
  .action(async (options: { root?: string; json?: boolean }) => {
    const { examine, describeFindings } = await import('./doctor/examine.ts');
    const findings = await examine(options.root);
    const healthy = findings.every(({ status }) => status !== 'problem');
    console.log(options.json ? JSON.stringify({ version: 1, healthy, findings }, null, 2) : describeFindings(findings));
    if (!healthy) process.exitCode = 1;
  });
