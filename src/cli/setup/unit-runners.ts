import { existsSync } from 'node:fs';
import { basename, join } from 'node:path';
import { SPECS_FOLDER } from '../../project/root.ts';
import { ensureImport, pushInConfig, quoted } from '../edit/config-code.ts';
import { pushInJson } from '../edit/json.ts';
import { readText, shown } from '../edit/text.ts';
import { foldersToTop, type Layout, type Plan } from './layout.ts';
import { rangeIn, readManifest } from './packages.ts';

export interface UnitRunner {
  label: string;
  packageName: string;
  /** Its script, and the arguments that make it print the test files that it collects. */
  listCommand: [string, ...string[]];
  /** The setting, for when it has to be added by hand. */
  setting: string;
  /** The file that holds, or would hold, the settings for a folder. Undefined where it does not run. */
  configIn(folder: string, layout: Layout): string | undefined;
  /** That file's text with the specs excluded, or undefined when it cannot be edited safely. */
  exclude(file: string, text: string | undefined): string | undefined;
}

function findConfig(folder: string, names: string[], extensions: string[]): string | undefined {
  const files = names.flatMap((name) => extensions.map((extension) => join(folder, `${name}.config.${extension}`)));
  return files.find((file) => existsSync(file));
}

const CODE = ['ts', 'mts', 'cts', 'js', 'mjs', 'cjs'];
const GLOB = `**/${SPECS_FOLDER}/**`;
const PATTERN = `/${SPECS_FOLDER}/`;

const NEW_VITEST_CONFIG = `import { configDefaults, defineConfig } from 'vitest/config';

export default defineConfig({
  test: { exclude: [...configDefaults.exclude, '${GLOB}'] },
});
`;

const vitest: UnitRunner = {
  label: 'Vitest',
  packageName: 'vitest',
  listCommand: ['vitest.mjs', 'list', '--filesOnly'],
  setting: `'${GLOB}' to test.exclude`,
  configIn(folder, { repository }) {
    const isUsed =
      rangeIn(folder, 'vitest') || /\bvitest\b/.test(Object.values(readManifest(folder).scripts ?? {}).join());
    if (!isUsed) return findConfig(folder, ['vitest'], CODE);
    // Vitest looks upwards, and a new file here would hide the one that it finds.
    const found = foldersToTop({ root: folder, repository }).map((above) =>
      findConfig(above, ['vitest', 'vite'], CODE),
    );
    return found.find(Boolean) ?? join(folder, 'vitest.config.mjs');
  },
  exclude(file, text) {
    if (text === undefined) return NEW_VITEST_CONFIG;
    const defaults = '...configDefaults.exclude';
    const edited = pushInConfig(file, text, ['test', 'exclude'], quoted(text, GLOB), defaults);
    const needsImport = edited?.includes(defaults) && !text.includes(defaults);
    return edited && needsImport ? ensureImport(file, edited, 'configDefaults', 'vitest/config') : edited;
  },
};

const jest: UnitRunner = {
  label: 'Jest',
  packageName: 'jest',
  listCommand: ['bin/jest.js', '--listTests'],
  setting: `'${PATTERN}' to testPathIgnorePatterns`,
  configIn(folder) {
    const { jest: settings } = readManifest(folder);
    if (typeof settings === 'string') return join(folder, settings);
    const inManifest = rangeIn(folder, 'jest') ? join(folder, 'package.json') : undefined;
    return findConfig(folder, ['jest'], [...CODE, 'json']) ?? inManifest;
  },
  exclude(file, text = '') {
    const key = 'testPathIgnorePatterns';
    if (!file.endsWith('.json'))
      return pushInConfig(file, text, [key], quoted(text, PATTERN), quoted(text, '/node_modules/'));
    return pushInJson(file, text, basename(file) === 'package.json' ? ['jest', key] : [key], PATTERN, [
      '/node_modules/',
    ]);
  },
};

/** The unit test runners that could collect the specs: the app's own, and those of a monorepo above it. */
export function findUnitRunners(layout: Layout) {
  return foldersToTop(layout).flatMap((folder) =>
    [vitest, jest].flatMap((runner) => {
      const file = runner.configIn(folder, layout);
      if (!file) return [];
      const text = readText(file);
      // A script in package.json that names the folder excludes nothing.
      const settings = basename(file) === 'package.json' ? JSON.stringify(readManifest(folder).jest) : text;
      return { runner, folder, file, text, namesSpecs: settings?.includes(SPECS_FOLDER) === true };
    }),
  );
}

export function planUnitRunners(layout: Layout): Plan {
  const plan: Plan = { edits: [], notes: [] };
  for (const { runner, file, text, namesSpecs } of findUnitRunners(layout)) {
    if (namesSpecs || plan.edits.some((edit) => edit.file === file)) continue;
    const edited = runner.exclude(file, text);
    if (edited) plan.edits.push({ file, text: edited, purpose: `keeps ${runner.label} away from the specs` });
    else plan.notes.push(`${shown(file)} is computed, so it was left alone. Add ${runner.setting} there.`);
    if (/\bprojects["']?\s*:/.test(text ?? '')) {
      plan.notes.push(`${shown(file)} lists projects. Add ${runner.setting} in each one that covers this app.`);
    }
  }
  return plan;
}
