import type { JSONReportTestResult } from '@playwright/test/reporter';
import type { Verdict } from './verdict.ts';

/** How the messages of a spec's assertions on an answer, and on a scan, begin. */
export const API_LABEL = 'API';
export const ACCESS_LABEL = 'Access control';
export const ACCESSIBILITY_LABEL = 'Accessibility findings';

const WRITTEN =
  /^(?:Error: )?(?:A snapshot doesn't exist at (.+), writing actual|(.+) (?:is re-generated|is not the same|does not match), writing actual)\.$/gm;

/** The baselines that an attempt wrote in place of comparing with them. */
export function baselinesWrittenBy({ stdout = [], errors = [] }: JSONReportTestResult): string[] {
  const printed = stdout.map((entry) => ('text' in entry ? entry.text : ''));
  const said = [...printed, ...errors.map(({ message }) => message)].join('\n');
  return [...new Set([...said.matchAll(WRITTEN)].map(([, missing, changed]) => `${missing ?? changed}`))];
}

export const NEW_BASELINE: Verdict = {
  kind: 'blocked',
  reason: 'A baseline was written, and so nothing was compared. Look at it, commit it, and verify again.',
};

/** The verdict on the failure of a request, a screenshot or a scan. */
export function verdictOfCheck(headline: string, text: string): Verdict | undefined {
  if (/^A snapshot doesn't exist at .*writing actual\.$/.test(headline)) return NEW_BASELINE;
  if (headline.startsWith("A snapshot doesn't exist at ")) {
    const reason =
      'A screenshot has no baseline for this platform and browser. Make it with `hover verify --new-baselines`, look at it, and commit it.';
    return { kind: 'blocked', reason };
  }
  if (/^Cannot find (module|package) '@axe-core\/playwright'/.test(headline))
    return { kind: 'blocked', reason: 'The spec needs axe. Add @axe-core/playwright as a dev dependency.' };
  if (/^callApi: .*(socket hang up|ECONNRESET|Timeout \d+ms|timed out)/.test(headline))
    return { kind: 'bug', reason: 'The API did not answer.' };
  if (headline.startsWith('callApi: {{answer:'))
    return { kind: 'bug', reason: 'An earlier answer of the API lacks a field that the next request needs.' };
  if (new RegExp(`^${API_LABEL} (status$|field )`).test(headline))
    return { kind: 'bug', reason: `The API's answer has the wrong ${headline.slice(API_LABEL.length + 1)}.` };
  if (headline.startsWith(`${ACCESS_LABEL}: `)) return { kind: 'bug', reason: headline };
  if (headline.startsWith(`${ACCESS_LABEL} cannot be checked: `)) return { kind: 'blocked', reason: headline };
  if (headline === ACCESSIBILITY_LABEL) {
    const rules = new Set(text.match(/(?<=^\+ +"(?:serious|critical) )[\w-]+/gm));
    return { kind: 'bug', reason: `It is not accessible: axe finds ${[...rules].join(', ')}.` };
  }
  if (
    /^(Timed out \d+ms waiting for )?expect\(\w+\)\.toHaveScreenshot\(|^Screenshot comparison failed/.test(headline)
  ) {
    if (/Failed to take two consecutive stable screenshots/.test(text))
      return { kind: 'unclear', reason: 'The page keeps changing, so no screenshot could be compared.' };
    const difference = /Expected an image .*?received \d+px by \d+px|\d+ pixels(?= \(ratio)/.exec(text)?.[0];
    if (!difference) return { kind: 'unclear', reason: 'No screenshot could be taken in time.' };
    return { kind: 'bug', reason: `It looks different from its baseline: ${difference.replace(/^E/, 'e')}.` };
  }
  return undefined;
}
