import type { Check } from '../../flow/check.ts';
import { clip } from '../../flow/text.ts';
import { HoverError, messageOf } from '../../project/errors.ts';
import { seriousFindings } from '../../support/accessibility.ts';
import type { Driver } from '../driver.ts';
import { PageError, playwrightReason } from '../errors.ts';

const MOST_SHOWN = 20;

/** Scans the page or the element with our own copy of axe, and throws what is serious. */
export async function assertAccessible(driver: Driver, check: Check, mask: (text: string) => string): Promise<void> {
  const { AxeBuilder } = await import('@axe-core/playwright');
  const scanning = seriousFindings(AxeBuilder, driver.subjectOf(check), check.except);
  const findings = await driver.tabs.attend(scanning).catch((error) => {
    if (error instanceof HoverError) throw error;
    const rule = /unknown rule `([^`]+)`/.exec(messageOf(error))?.[1];
    if (rule) throw new HoverError(`axe has no rule ${rule}. For accessible, value lists the rules to leave out.`);
    throw new PageError('The page could not be scanned.', [playwrightReason(error)]);
  });
  if (findings.length === 0) return;
  const more = findings.length > MOST_SHOWN ? [`and ${findings.length - MOST_SHOWN} more`] : [];
  throw new PageError(
    'Expected it to be accessible, and axe finds what is shown below. Fix the app. To leave out a rule that the user accepts, name it in value.',
    [...findings.slice(0, MOST_SHOWN).map((finding) => clip(mask(finding), 420)), ...more],
  );
}
