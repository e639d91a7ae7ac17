const belowSpec = ['flow', 'verdict', 'support', 'project', 'wiki', 'browser'];

/** The folders of `src` that each folder may import. `cli`, `vite` and `index.ts` are doors and may import any. */
const mayUse = {
  flow: [],
  verdict: [],
  support: [],
  sdk: [],
  project: ['flow', 'support'],
  wiki: ['project', 'verdict'],
  page: ['flow'],
  browser: ['flow', 'project', 'support'],
  spec: belowSpec,
  heal: [...belowSpec, 'spec'],
  cloud: ['project', 'verdict', 'wiki'],
  tools: [...belowSpec, 'spec', 'heal', 'cloud'],
  plugins: ['tools', 'browser', 'project', 'sdk', 'flow', 'support'],
  service: [...belowSpec, 'spec', 'tools', 'plugins', 'sdk'],
  widget: ['flow', 'page'],
  hooks: ['project', 'wiki', 'verdict', 'cloud'],
};

/** Imports that are allowed in one form only. Page code reaches the browser as a bundle, so Node sees just its types. */
const mayUseOnlyAs = {
  project: { sdk: 'type-only' },
  browser: { page: 'type-only' },
  spec: { page: 'type-only' },
  heal: { page: 'type-only' },
  tools: { page: 'type-only' },
  service: { page: 'type-only' },
  hooks: { spec: 'dynamic-import' },
};

const folders = (names) => `^src/(${names.join('|')})/`;

function rulesFor([folder, allowed]) {
  const from = { path: folders([folder]) };
  const limited = mayUseOnlyAs[folder] ?? {};
  return [
    {
      name: `${folder}-boundary`,
      from,
      to: { path: '^src/', pathNot: folders([folder, ...allowed, ...Object.keys(limited)]) },
    },
    ...Object.entries(limited).map(([other, form]) => ({
      name: `${folder}-uses-${other}-${form}`,
      from,
      to: { path: folders([other]), dependencyTypesNot: [form] },
    })),
  ];
}

export default {
  forbidden: [
    ...Object.entries(mayUse).flatMap(rulesFor),
    {
      name: 'folder-missing-from-this-table',
      from: { path: '^src/[^/]+/', pathNot: folders([...Object.keys(mayUse), 'cli', 'vite']) },
      to: {},
    },
    { name: 'src-stays-inside-src', from: { path: '^src/' }, to: { path: '^(test|examples|bench|scripts|packages)/' } },
    { name: 'add-ons-use-public-exports', from: { path: '^packages/' }, to: { path: '^src/' } },
    { name: 'no-cycles', from: {}, to: { circular: true, viaOnly: { dependencyTypesNot: ['type-only'] } } },
  ].map((rule) => ({ ...rule, severity: 'error' })),
  options: {
    doNotFollow: { path: 'node_modules' },
    exclude: { path: '^packages/[^/]+/(dist|test|node_modules)/' },
    tsPreCompilationDeps: true,
  },
};
