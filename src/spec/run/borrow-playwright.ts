// Preloaded where the project has no Playwright, so that its specs and config import ours.
import Module from 'node:module';
import { pathToFileURL } from 'node:url';
import { isMainThread } from 'node:worker_threads';

const NAMES = ['@playwright/test', 'playwright/test'];

const commonJs = Module as unknown as { _resolveFilename(name: string, ...rest: unknown[]): string };
const resolveFilename = commonJs._resolveFilename;
const ours = Module.createRequire(import.meta.url).resolve('@playwright/test');
commonJs._resolveFilename = (name, parent, ...rest) => {
  const fromPlaywrightItself = (parent as Module | undefined)?.filename === ours;
  return NAMES.includes(name) && !fromPlaywrightItself ? ours : resolveFilename.call(Module, name, parent, ...rest);
};

const hook = `export const resolve = (name, context, next) =>
  ${JSON.stringify(NAMES)}.includes(name) && !context.parentURL?.includes('/node_modules/@playwright/')
    ? next('@playwright/test', { ...context, parentURL: ${JSON.stringify(pathToFileURL(ours).href)} })
    : next(name, context);`;
if (isMainThread) Module.register(`data:text/javascript,${encodeURIComponent(hook)}`);
