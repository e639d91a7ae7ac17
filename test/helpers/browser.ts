import { findBrowser } from '../../src/project/browser-path.ts';
import { BROWSER_SWITCHES } from '../../src/project/browser-switches.ts';

/** For the browsers that tests start themselves. The switches halve the cost of each context. */
export const launchOptions = { executablePath: findBrowser(), args: BROWSER_SWITCHES };
