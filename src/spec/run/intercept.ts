// Runs inside Playwright: adds steps of ours to its public methods.
import type { Browser, BrowserContext, BrowserType } from '@playwright/test';

type Owner<Name extends string, Result> = Record<Name, (...args: never[]) => Promise<Result>>;

export function after<Name extends string, Result>(
  owner: Owner<Name, Result>,
  name: Name,
  observe: (result: Result) => unknown,
): void {
  const original = owner[name].bind(owner);
  owner[name] = async (...args) => {
    const result = await original(...args);
    await observe(result);
    return result;
  };
}

export function before<Name extends string>(owner: Owner<Name, unknown>, name: Name, prepare: () => unknown): void {
  const original = owner[name].bind(owner);
  owner[name] = async (...args) => {
    await prepare();
    return original(...args);
  };
}

/** Shows each new context to `watch` before its maker gets it, on a browser here or on a server. */
export function onContexts(browserType: BrowserType, watch: (context: BrowserContext) => unknown): void {
  for (const name of ['launch', 'connect', 'connectOverCDP'] as const)
    after(browserType, name, (browser: Browser) => after(browser, 'newContext', watch));
  after(browserType, 'launchPersistentContext', watch);
}
