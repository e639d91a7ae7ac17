import { createRequire } from 'node:module';
import type { UserConfig } from 'tsdown';

const mainPackage = createRequire(new URL('../package.json', import.meta.url));

/** An add-on's build. What it imports from `hoverweave` must be a public export, and is built in. */
export function addOn(config: UserConfig): UserConfig {
  return {
    platform: 'node',
    target: 'node20.19',
    fixedExtension: false,
    dts: false,
    plugins: [
      {
        name: 'main-package',
        resolveId: (source) => (/^hoverweave(\/|$)/.test(source) ? mainPackage.resolve(source) : null),
      },
    ],
    ...config,
  };
}
