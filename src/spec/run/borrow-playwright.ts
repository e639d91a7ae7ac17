// Preloaded where the project has no Playwright, so that its specs and config import ours.
import { borrow } from './borrow.ts';

borrow('@playwright/test', ['@playwright/test', 'playwright/test']);
