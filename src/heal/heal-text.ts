import { counted } from '../flow/text.ts';
import { excerpt } from '../spec/verify-text.ts';
import type { Healing } from './heal.ts';
import type { Repair } from './repairs.ts';

/** The summary is in our own words. The details quote the spec and the page. */
export function describeHealing(
  { slug, outcome, repairs, verdict, failure }: Healing,
  dryRun = false,
): { summary: string; details: string[] } {
  const diff = repairs.flatMap(describeRepair);
  if (outcome === 'passes') return { summary: `${slug} passes as it is. There is nothing to heal.`, details: [] };
  if (outcome === 'healed') {
    const done = dryRun ? `Would heal ${slug}` : `Healed ${slug}`;
    const summary = `${done} with ${counted(repairs.length, 'repair')}. It passed under Playwright with every assertion kept${dryRun ? '; nothing was written' : ''}.`;
    return { summary, details: diff };
  }
  const place = failure?.file && `${failure.file}${failure.line ? `:${failure.line}` : ''}`;
  const where = [failure?.step && `step ${JSON.stringify(failure.step)}`, place].filter(Boolean).join(', ');
  const message = failure && !verdict?.reason.includes(failure.message) ? excerpt(failure.message) : [];
  return {
    summary: `Not healed: ${slug} [${verdict?.kind}]. No file was changed.`,
    details: [
      ...(where ? [`at ${where}${failure?.locator && message.length === 0 ? `: ${failure.locator}` : ''}`] : []),
      verdict?.reason ?? '',
      ...message.map((line) => `| ${line}`),
      ...(diff.length > 0 ? ['Repairs that were found, and not written:', ...diff] : []),
    ],
  };
}

function describeRepair({ file, line, from, to, evidence }: Repair): string[] {
  return [`${file}:${line} (${evidence.join('; ')})`, ...(from ? [`- ${from}`] : []), ...to.map((text) => `+ ${text}`)];
}
