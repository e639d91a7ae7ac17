import { addOn } from '../add-on.ts';

export default [
  addOn({ entry: ['src/index.ts', 'src/mcp.ts'], deps: { onlyBundle: [] } }),
  addOn({
    entry: { widget: 'src/widget/index.ts' },
    platform: 'browser',
    format: 'iife',
    outputOptions: { entryFileNames: '[name].js' },
  }),
  // Its types name those of the project's own Hoverweave.
  addOn({
    entry: 'src/index.ts',
    dts: { emitDtsOnly: true, oxc: true },
    deps: { neverBundle: [/^hoverweave/] },
    plugins: [],
  }),
];
