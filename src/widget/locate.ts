import { asLocator, Ivya } from 'ivya';
import { theShell } from './shell.ts';

// Playwright's locator generator is larger than the whole widget, so it is fetched when Fix is first used.
const generator = Ivya.create({ browser: 'chromium', testIdAttribute: 'data-testid' });

theShell().locatorOf = (element) => `page.${asLocator('javascript', generator.generateSelectorSimple(element))}`;
