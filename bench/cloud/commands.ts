import { startProject } from '../project.ts';

/** Times each `hover cloud` command against a server that is running. A command that fails throws. */
export async function timeCommands(
  { url, token, driftedSlug, report }: { url: string; token: string; driftedSlug(): Promise<string>; report: object },
  time: (label: string, work: (sample: number) => Promise<unknown>, samples: number) => Promise<void>,
): Promise<void> {
  const { write, hover, close } = await startProject(url);
  const command = (name: string, args = (_sample: number): string[] => [], samples = 3) =>
    time(`\`hover cloud ${name}\``, (sample) => hover('cloud', name, ...args(sample)), samples);
  try {
    write('report.json', JSON.stringify(report));
    await command('login', () => [url, '--token', token]);
    await command('push', (sample) => ['report.json', '--branch', 'main', '--commit', `${sample}`.repeat(40)]);
    await command('status');
    const slug = await driftedSlug();
    await command('dismiss', () => [slug], 1);
    await command('logout', () => [], 1);
  } finally {
    await close();
  }
}
