import type { Frame, Locator, Page } from '@playwright/test';
import { markSubject, markWithHosts, removeMarks, subjectMark } from './marks.ts';

interface AxeViolation {
  id: string;
  impact?: string | null;
  help: string;
  nodes: { impact?: string | null; html: string; failureSummary?: string }[];
}

/** The part of AxeBuilder that is used here. The spec imports it, so that the other specs run without the package. */
interface AxeScanner {
  options(options: object): unknown;
  include(selector: never): unknown;
  setLegacyMode(): unknown;
  analyze(): Promise<{ violations: AxeViolation[] }>;
}

type AxeClass = new (options: never) => AxeScanner;

/** Axe's way to name an element: a selector for each frame, which is a list where it passes through shadow roots. */
async function axePathTo(subject: Locator): Promise<(string | string[])[]> {
  const through = (count: number) => {
    const selectors = Array.from({ length: count }, (_, index) => `[${subjectMark}="${count - 1 - index}"]`);
    return count === 1 ? selectors.join() : selectors;
  };
  const { frame, depth } = await markSubject(subject);
  const path = [through(depth)];
  for (let inner: Frame | null = frame; inner?.parentFrame(); inner = inner.parentFrame()) {
    path.unshift(through(await (await inner.frameElement()).evaluate(markWithHosts, subjectMark)));
  }
  return path;
}

/** Runs in the page. Text that is still fading in has too little contrast. */
async function animationsEnded() {
  const ending = document.getAnimations().filter(({ effect }) => Number(effect?.getComputedTiming().endTime) <= 3000);
  const limit = new Promise((done) => setTimeout(done, ending.length > 0 ? 3000 : 0));
  await Promise.race([Promise.allSettled(ending.map(({ finished }) => finished)), limit]);
}

function describeViolation({ id, help, impact: worst, nodes }: AxeViolation): string[] {
  const serious = nodes.filter(({ impact }) => /serious|critical/.test(`${impact ?? worst}`));
  const lines = serious.slice(0, 5).map(({ impact, html, failureSummary = '' }) => {
    const element = html.replace(/ (value|data-hover-subject)="[^"]*"/g, '').replace(/\s+/g, ' ');
    // One reason is the cause. Several are the ways to fix it, which the rule's own words sum up.
    const [reason = '', other] = failureSummary.split('\n').filter((line) => line.startsWith('  '));
    return `${impact ?? worst} ${id}: ${help}: ${element}${other ? '' : reason.replace(/^ +/, ' ')}`;
  });
  return serious.length > 5 ? [...lines, `${worst} ${id}: and ${serious.length - 5} more`] : lines;
}

/** What axe finds serious or critical on a page or in an element, a line for each. `except` names rules to leave out. */
export async function seriousFindings(Axe: AxeClass, subject: Page | Locator, except: string[] = []) {
  const page = 'page' in subject ? subject.page() : subject;
  const scanner = new Axe({ page } as never);
  const rules = Object.fromEntries(except.map((rule) => [rule, { enabled: false }]));
  scanner.options({ rules, resultTypes: ['violations'] });
  // The other mode opens a tab, and reads the frames of other sites too.
  scanner.setLegacyMode();
  if ('page' in subject) scanner.include((await axePathTo(subject)) as never);
  try {
    await page.evaluate(animationsEnded);
    const { violations } = await scanner.analyze();
    return violations.flatMap(describeViolation).sort();
  } finally {
    await removeMarks(page, [subjectMark]);
  }
}
