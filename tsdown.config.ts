import { defineConfig } from 'tsdown';

export default defineConfig([
  {
    entry: {
      index: 'src/index.ts',
      hover: 'src/cli/hover.ts',
      'hover-mcp': 'src/cli/hover-mcp.ts',
      'read-playwright-config': 'src/project/read-playwright-config.ts',
    },
    platform: 'node',
    target: 'node20.19',
    fixedExtension: false,
    dts: true,
    // Generated support files are assembled from these sources, so they ship as text.
    copy: ['src/support'],
  },
  {
    // What runs inside or beside the project's Playwright. CommonJS loads in every project and through --require.
    entry: ['borrow-playwright', 'reporter', 'watchdog', 'wrap-config'].map((name) => `src/spec/run/${name}.ts`),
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
  { entry: { hud: 'src/page/hud/index.ts' }, platform: 'browser', format: 'iife', minify: true, dts: false },
]);
