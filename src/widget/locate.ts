import { asLocator, Ivya } from 'ivya';
import { isCrowded, quickSelector } from './page/crowded.ts';
import { framesAround } from './page/frames.ts';
import { theShell } from './shell.ts';

// Playwright's locator generator is larger than the whole widget, so it is fetched when Fix is first used.
const generator = Ivya.create({ browser: 'chromium', testIdAttribute: 'data-testid' });

function ownLocator(element: Element): string {
  const selector = isCrowded(element) ? quickSelector(generator, element) : generator.generateSelectorSimple(element);
  // A nested locator is printed without its page.
  return asLocator('javascript', selector).replace(/^locator\('[^']*'\)\.filter\(\{ has: /, '$&page.');
}

theShell().locatorOf = (element) =>
  `page.${[...framesAround(element), element].map(ownLocator).join('.contentFrame().')}`;
