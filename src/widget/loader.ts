import { WIDGET_TAG } from '../flow/gesture.ts';
import type { WidgetLink } from '../flow/widget-protocol.ts';
import { shield } from './page/shield.ts';
import { SHELL_KEY, type Shell } from './shell.ts';

// Only what has to come before the app's own scripts is here. The rest is fetched once the page has been drawn.

const KEPT_ERRORS = 10;
const PAINT_PATIENCE = 2000;

function start(link: WidgetLink): void {
  const host = document.createElement(WIDGET_TAG);
  // Playwright's locators reach into open roots, and must never find our "Save" beside the app's.
  const root = host.attachShadow({ mode: link.inHoverBrowser ? 'closed' : 'open' });
  const shell: Shell = { link, host, root, errors: [] };
  Object.defineProperty(window, SHELL_KEY, { value: shell });
  shield(host, root);

  const remember = (error: unknown) => {
    const text = error instanceof Error ? (error.stack ?? error.message) : String(error);
    shell.errors = [...shell.errors.slice(1 - KEPT_ERRORS), text];
  };
  addEventListener('error', (event) => remember(event.error ?? event.message));
  addEventListener('unhandledrejection', (event) => remember(event.reason));

  const load = () => untilPainted().then(() => link.load('panel'));
  if (document.readyState === 'loading') addEventListener('DOMContentLoaded', load, { once: true });
  else void load();
}

/** An app that has crashed never paints, and needs the widget all the more. */
function untilPainted(): Promise<unknown> {
  return new Promise((painted) => {
    const observer = new PerformanceObserver(
      (list) => list.getEntriesByName('first-contentful-paint').length > 0 && painted(undefined),
    );
    observer.observe({ type: 'paint', buffered: true });
    // Not a timer, which Hoverweave would count as the page's work.
    AbortSignal.timeout(PAINT_PATIENCE).addEventListener('abort', painted);
  });
}

const link: WidgetLink | undefined = Reflect.get(window, '__HOVER_LINK__');
if (link && !(SHELL_KEY in window) && (link.inHoverBrowser || !navigator.webdriver)) start(link);
