import { defineConfig, type UserConfig } from 'tsdown';

/** What `hover-hook` loads only on demand. It is built with the rest, and stays out of that bin's small bundle. */
const hookExtras = { 'hook-setup': 'src/cli/hook-setup.ts', 'hook-gates': 'src/hooks/gates/index.ts' };

/** The libraries that are built into `dist`, and the file of each that has to go with it. */
const bundledLicences = {
  '@modelcontextprotocol/server': 'LICENSE',
  '@opentelemetry/api': 'LICENSE',
  ivya: 'LICENCE',
  birpc: 'LICENSE',
  preact: 'LICENSE',
  zod: 'LICENSE',
  'zod-to-json-schema': 'LICENSE',
};

export default defineConfig([
  {
    entry: {
      index: 'src/index.ts',
      testing: 'src/plugins/testing.ts',
      'plugin-kit': 'src/plugin-kit.ts',
      verdict: 'src/verdict/index.ts',
      map: 'src/wiki/map/index.ts',
      cloud: 'src/cloud/index.ts',
      hover: 'src/cli/hover.ts',
      ...hookExtras,
      reporter: 'src/cli/reporter.ts',
      'read-playwright-config': 'src/project/read-playwright-config.ts',
    },
    platform: 'node',
    target: 'node20.19',
    fixedExtension: false,
    dts: true,
    // Generated support files are assembled from these sources, so they ship as text.
    copy: [
      'src/support',
      ...Object.entries(bundledLicences).map(([name, file]) => ({
        from: `node_modules/${name}/${file}`,
        to: `dist/licences/${name}`,
      })),
    ],
  },
  {
    // CommonJS, because starting Node's ES module loader takes longer than a hook's own work.
    entry: { 'hover-hook': 'src/cli/hover-hook.ts' },
    platform: 'node',
    target: 'node20.19',
    format: 'cjs',
    checks: { legacyCjs: false },
    dts: false,
    minify: true,
    outputOptions: { chunkFileNames: 'hook-[name].cjs' },
    plugins: [
      {
        name: 'hook-extras',
        resolveId(source) {
          const [name] = Object.entries(hookExtras).find(([, file]) => file.endsWith(source.slice(1))) ?? [];
          return name ? { id: `./${name}.js`, external: true } : null;
        },
      },
    ],
  },
  {
    // What runs inside or beside the project's Playwright. CommonJS loads in every project and through --require.
    entry: Object.fromEntries([
      ...['borrow-axe', 'borrow-playwright', 'reporter', 'reset-data', 'watchdog', 'wrap-config'].map((name) => [
        name,
        `src/spec/run/${name}.ts`,
      ]),
      ...['heal-worker', 'overlay'].map((name) => [name, `src/heal/runner/${name}.ts`]),
    ]),
    outDir: 'dist/run',
    platform: 'node',
    target: 'node20.19',
    format: 'cjs',
    checks: { legacyCjs: false },
    dts: false,
  },
  {
    entry: { page: 'src/page/agent.ts' },
    platform: 'browser',
    format: 'iife',
    minify: true,
    dts: false,
    deps: { onlyBundle: ['ivya'] },
  },
  {
    // Built apart, so that all a server needs to start is one file, not the dozens that it would share with `hover`.
    entry: { 'hover-mcp': 'src/cli/hover-mcp.ts', weavetab: 'src/cli/weavetab.ts' },
    platform: 'node',
    target: 'node20.19',
    fixedExtension: false,
    dts: false,
    deps: { alwaysBundle: [/^(zod|@modelcontextprotocol\/(server|core))(\/|$)/], onlyBundle: false },
    outputOptions: {
      chunkFileNames: 'mcp-[name]-[hash].js',
      codeSplitting: {
        groups: [{ name: 'start', tags: ['$initial'], test: /^(?!.*cli[\\/](hover-mcp|weavetab|plugin)\.ts)/ }],
      },
    },
  },
  {
    // The SDK as a package of its own, which plugins are given under the name @weavetab/sdk.
    entry: 'src/sdk/index.ts',
    outDir: 'dist/sdk',
    platform: 'neutral',
    dts: true,
    copy: ['src/plugins/install/sdk-package/*', 'schema/plugin.json'],
  },
  {
    // An installed plugin's process may read this folder and nothing else of ours, so it holds all that it needs.
    entry: 'src/plugins/guest/main.ts',
    outDir: 'dist/guest',
    platform: 'node',
    target: 'node20.19',
    dts: false,
    deps: { alwaysBundle: [/^(birpc|zod)/], onlyBundle: ['birpc', 'zod', 'zod-to-json-schema'] },
  },
  { entry: { link: 'src/page/link/index.ts' }, platform: 'browser', format: 'iife', minify: true, dts: false },
  { entry: { recorder: 'src/page/recorder/index.ts' }, platform: 'browser', format: 'iife', minify: true, dts: false },
  ...['loader.ts', 'panel.tsx', 'locate.ts'].map(
    (file): UserConfig => ({
      entry: `src/widget/${file}`,
      outDir: 'dist/widget',
      tsconfig: 'src/widget/tsconfig.json',
      platform: 'browser',
      format: 'iife',
      minify: true,
      dts: false,
      outputOptions: { entryFileNames: '[name].js' },
      deps: { onlyBundle: false },
    }),
  ),
  { entry: { hud: 'src/page/hud/index.ts' }, platform: 'browser', format: 'iife', minify: true, dts: false },
]);
