import { createRequire } from 'node:module';
import { dirname, join } from 'node:path';

/** The folder of the installed `hoverweave` package. */
export const packageRoot = dirname(createRequire(import.meta.url).resolve('hoverweave/package.json'));

/** A file that the build put in `dist`. */
export function shippedFile(...path: string[]): string {
  return join(packageRoot, 'dist', ...path);
}
