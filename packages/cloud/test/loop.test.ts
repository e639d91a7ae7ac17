import fs from 'node:fs';
import { join } from 'node:path';
import { chromium } from 'playwright-core';
import { expect, onTestFinished, test } from 'vitest';
import { findBrowser } from '../../../src/project/browser-path.ts';
import { healingStage } from '../../../test/helpers/heal.ts';
import { fire } from '../../../test/helpers/hooks.ts';
import { commitAll, hover, mustRun } from '../../../test/helpers/processes.ts';
import { createProject, repoRoot } from '../../../test/helpers/project.ts';
import { homeOf } from './helpers/home.ts';
import { skipsPostgres, startPostgres } from './helpers/postgres.ts';
import { clientOf, createCloud } from './helpers/server.ts';

const HEAL = '/mcp__hover__heal save-a-note';
const form = (label) => `<h1>Notes</h1><button id="save" onclick="say('Note saved')">${label}</button>`;

async function team(databaseUrl, root) {
  const cloud = createCloud(databaseUrl);
  onTestFinished(cloud.remove);
  const { token } = await cloud.addProject('acme/notes');
  const { url } = await cloud.serve();
  const env = { ...homeOf().env, HOVER_CLOUD_URL: url, HOVER_CLOUD_TOKEN: token };
  // A teammate's checkout, which knows of no result but through the server.
  const teammate = createProject({ '.hover/hover-map.md': '' }, { playwright: false });
  return {
    api: clientOf(url, token),
    push: (file) => mustRun(root, hover('cloud', 'push', file), { env }),
    orientation: async () =>
      (await fire(teammate.root, 'session-start', {}, env)).hookSpecificOutput?.additionalContext,
  };
}

test('the whole loop: drift, red run, push, the hook names it, heal, green run, closed', {
  timeout: 300_000,
}, async () => {
  const config = 'export default { use: { actionTimeout: 3000 } };\n';
  const stage = await healingStage(
    form('Save note'),
    { 'playwright.config.js': config, '.gitignore': 'node_modules\n*.report\n' },
    { HOVER_BROWSER: findBrowser() ?? chromium.executablePath() },
  );
  const { root } = stage.project;
  const postgres = skipsPostgres ? undefined : await startPostgres();
  onTestFinished(() => postgres?.stop());
  const urls = ['', ...(postgres ? [(await postgres.createDatabase()).url] : [])];
  const teams = await Promise.all(urls.map((url) => team(url, root)));
  await stage.record('Save a note', [{ do: 'click', on: 'button "Save note"' }]);
  await commitAll(root);

  stage.change(form('Save this note'));
  expect((await stage.cli('verify', '--report', 'red.report')).code).toBe(1);
  for (const { push, orientation } of teams) {
    expect(await push('red.report')).toContain(`Drifted: ${HEAL}`);
    await expect.poll(orientation).toMatch(new RegExp(`acme/notes[^]*${HEAL} .*Save note`));
  }

  await stage.ok('heal_spec', { slug: 'save-a-note' });
  expect((await stage.cli('verify', '--report', 'green.report')).code).toBe(0);
  for (const { push, orientation, api } of teams) {
    expect(await push('green.report')).toContain('No longer drifted: save-a-note');
    expect(await push('red.report')).toContain('nothing changed');
    await expect.poll(orientation).toContain('No spec is drifted in CI');
    expect((await api.get('/heal-requests?status=all')).requests).toMatchObject([{ status: 'closed', closedBy: 2 }]);
    expect((await api.get('/flaky')).specs).toEqual([]);
  }
});

test('the server installs from its tarball without the main package, and runs', { timeout: 300_000 }, async () => {
  const project = createProject({}, { playwright: false });
  // Its own scripts would rebuild this repository under other tests.
  const pack = ['npm', 'pack', '--json', '--ignore-scripts', join(repoRoot, 'packages/cloud')];
  const [{ filename }] = JSON.parse(await mustRun(project.root, pack));
  await mustRun(project.root, ['npm', 'install', '--prefer-offline', '--no-audit', '--no-fund', `./${filename}`]);
  expect(fs.readdirSync(project.path('node_modules')).filter((name) => name.startsWith('hover'))).toEqual([
    'hoverweave-cloud',
  ]);

  const cloud = createCloud('', fs.realpathSync(project.path('node_modules/.bin/hover-cloud')));
  onTestFinished(cloud.remove);
  const [{ url }, { token }] = await Promise.all([cloud.serve(), cloud.addProject('acme/shop')]);
  expect(await (await clientOf(url, token).request('/')).text()).toContain('No runs yet');
});
