import { verdictOfCheck } from './checks.ts';
import { appErrorsOf, errorMark, failureOf, lastFailedAttempt, type ReportedTest } from './report.ts';

export interface Verdict {
  kind: 'drift' | 'bug' | 'flaky' | 'blocked' | 'unclear';
  reason: string;
}

const UNREACHABLE = [
  String.raw`net::ERR_(CONNECTION_(REFUSED|TIMED_OUT)|NAME_NOT_RESOLVED|ADDRESS_UNREACHABLE|INTERNET_DISCONNECTED|PROXY_\w+|TUNNEL_\w+)`,
  'NS_ERROR_(CONNECTION_REFUSED|UNKNOWN_HOST)|Could not connect to|ECONNREFUSED|ENOTFOUND|EAI_AGAIN',
].join('|');

/** Tried on an error's first line only, which an assertion never fills with the page's text. */
const OBSTACLES: [RegExp, string | undefined][] = [
  [/^Missing secret/, undefined],
  [/^The reset "/, undefined],
  [
    /^browserType\.\w+: WebSocket error/,
    'The browser did not start: the browser server is out of reach, or refused us. Check its address and version.',
  ],
  [new RegExp(`^[\\w.]+: .*(${UNREACHABLE})`), 'The app could not be reached. Start it, or check the target.'],
  [/^page\.\w+: net::ERR_(CERT|SSL)_/, "The app's certificate was refused. Trust it, or set ignoreHTTPSErrors."],
  [
    /^browserType\.\w+: .*(doesn't exist|is not found)/i,
    'A browser is not installed. Install it with `playwright install`, or set HOVER_BROWSER.',
  ],
  [
    /^browserType\.\w+:/,
    'The browser did not start. If its sandbox cannot run here, set `sandbox: false` in hover.config.ts.',
  ],
  [/^(Process from|Timed out waiting \d+ms from) \S*webServer/, "The Playwright config's webServer did not start."],
];

/** Worst first: a file whose tests fail in several ways gets the verdict that healing must not paper over. */
export const PRECEDENCE: Verdict['kind'][] = ['bug', 'blocked', 'unclear', 'drift', 'flaky'];

/** Why a spec's tests, as a Playwright JSON report holds them, failed, and the test that shows it. `knownErrors` are no evidence. */
export function verdictOf(
  tests: ReportedTest[],
  knownErrors: string[] = [],
): { verdict: Verdict; test: ReportedTest } | undefined {
  const judged = tests.flatMap((test) => {
    const attempt = lastFailedAttempt(test);
    if (!attempt || test.expectedStatus !== 'passed') return [];
    const repeats = tests.filter(({ id }) => id === test.id);
    const verdict: Verdict = repeats.some(({ results }) => results.some(({ status }) => status === 'passed'))
      ? { kind: 'flaky', reason: 'The same test both failed and passed.' }
      : verdictOfError(
          failureOf(attempt).message,
          appErrorsOf(test, attempt).filter((error) => !knownErrors.includes(errorMark(error))),
        );
    return { verdict, test };
  });
  return judged.sort((a, b) => PRECEDENCE.indexOf(a.verdict.kind) - PRECEDENCE.indexOf(b.verdict.kind))[0];
}

/** The verdict on one error. Reasons quote whole values only, so that secrets in them can still be masked. */
export function verdictOfError(message: string, appErrors: string[] = []): Verdict {
  const text = message.replace(/^\w*Error: /, '');
  const [headline = ''] = text.split('\n');
  const obstacle = OBSTACLES.find(([pattern]) => pattern.test(headline));
  if (obstacle) return { kind: 'blocked', reason: obstacle[1] ?? headline };
  if (appErrors.length > 0) return { kind: 'bug', reason: `The app failed: ${appErrors.at(-1)}` };
  if (/^[\w.]+: net::ERR_(HTTP_RESPONSE_CODE_FAILURE|EMPTY_RESPONSE|TOO_MANY_REDIRECTS)/.test(headline)) {
    return { kind: 'bug', reason: 'The server did not answer with a page.' };
  }
  if (/^(Error: |[\w.]+: (Error: )?)?strict mode violation/m.test(text)) {
    return {
      kind: 'unclear',
      reason: 'A locator matches several elements: a lookalike was added, or an item is doubled.',
    };
  }
  const ofCheck = verdictOfCheck(headline, text);
  if (ofCheck) return ofCheck;
  const matcher = /^(?:Timed out \d+ms waiting for )?expect(?:\.\w+)?\(.*?\)\.((?:\w+\.)*\w+)\(/m.exec(text)?.[1];
  if (matcher) return verdictOfAssertion(matcher, text);
  return (
    verdictOfAction(headline, text) ?? {
      kind: 'unclear',
      reason: 'The error is neither a lost control nor a failed check.',
    }
  );
}

const checkedIn = (text: string) => /^Locator: +(.+)$/m.exec(text)?.[1];
const callLogOf = (text: string) => text.split('\nCall log:\n')[1] ?? '';
const awaitedIn = (log: string) => /waiting for ((?:getBy\w+|locator|frameLocator)\(.*\))/.exec(log)?.[1];

/** The locator that an error is about. */
export function locatorOf(message: string): string | undefined {
  return checkedIn(message) ?? awaitedIn(callLogOf(message));
}

function verdictOfAssertion(matcher: string, text: string): Verdict {
  const locator = checkedIn(text);
  const missing = /^(Error: element\(s\) not found|Received.*: <element\(s\) not found>)$/m.test(text);
  if (!missing)
    return { kind: 'bug', reason: `The outcome is wrong: ${matcher} failed${locator ? ` on ${locator}` : ''}.` };
  if (/(toHaveValues?|toBe(Checked|Enabled|Disabled|Editable|Focused))$/.test(matcher)) {
    return {
      kind: 'unclear',
      reason: `${locator}, whose state is checked, was not found: it moved, or it never appeared.`,
    };
  }
  return { kind: 'bug', reason: `The outcome is missing: ${locator} did not appear.` };
}

function verdictOfAction(headline: string, text: string): Verdict | undefined {
  if (!/timeout (of )?\d+ms exceeded/i.test(headline)) return undefined;
  const log = callLogOf(text);
  const awaited = awaitedIn(log);
  if (/^page\.waitFor(URL|Event|Response|Request)\b/.test(headline) || (awaited && /^\w+\.waitFor/.test(headline))) {
    return { kind: 'bug', reason: `The outcome is missing: ${awaited ?? headline.split(':')[0]} was awaited in vain.` };
  }
  if (!awaited) return undefined;
  if (!/locator resolved to/.test(log)) return { kind: 'drift', reason: `The control ${awaited} was not found.` };
  if (/element is not (enabled|editable)/.test(log))
    return { kind: 'bug', reason: `${awaited} is there but disabled.` };
  const cause = /intercepts pointer events/.test(log) ? 'something covers it' : 'it could not be used';
  return { kind: 'unclear', reason: `${awaited} is there, but ${cause}.` };
}
