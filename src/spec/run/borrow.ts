import Module from 'node:module';
import { pathToFileURL } from 'node:url';
import { isMainThread } from 'node:worker_threads';

/** Makes `names` resolve to our copy of a package, for every file but the package's own. */
export function borrow(lent: string, names = [lent]): void {
  const commonJs = Module as unknown as { _resolveFilename(name: string, ...rest: unknown[]): string };
  const resolveFilename = commonJs._resolveFilename;
  const ours = Module.createRequire(import.meta.url).resolve(lent);
  commonJs._resolveFilename = (name, parent, ...rest) => {
    const fromItself = (parent as Module | undefined)?.filename === ours;
    return names.includes(name) && !fromItself ? ours : resolveFilename.call(Module, name, parent, ...rest);
  };

  const ownFiles = JSON.stringify(`/node_modules/${lent.split('/')[0]}/`);
  const hook = `export const resolve = (name, context, next) =>
    ${JSON.stringify(names)}.includes(name) && !context.parentURL?.includes(${ownFiles})
      ? next(${JSON.stringify(lent)}, { ...context, parentURL: ${JSON.stringify(pathToFileURL(ours).href)} })
      : next(name, context);`;
  if (isMainThread) Module.register(`data:text/javascript,${encodeURIComponent(hook)}`);
}
