import { asLocator, Ivya } from 'ivya';
import { framesAround } from './page/frames.ts';
import { theShell } from './shell.ts';

// Playwright's locator generator is larger than the whole widget, so it is fetched when Fix is first used.
const generator = Ivya.create({ browser: 'chromium', testIdAttribute: 'data-testid' });

const ownLocator = (element: Element) => asLocator('javascript', generator.generateSelectorSimple(element));

theShell().locatorOf = (element) =>
  `page.${[...framesAround(element), element].map(ownLocator).join('.contentFrame().')}`;
