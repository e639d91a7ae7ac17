import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { createServer } from 'node:http';
import { join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { createProject, repoRoot } from './helpers/project.ts';
import { spec, specFiles, verifyJson } from './helpers/verify.ts';

const APP = `function firstVisit() {
  return 'Welcome';
}
function laterVisit() {
  return 'Welcome back';
}
if (location.pathname === '/crash') undefinedFunction();
document.title = location.search ? laterVisit() : firstVisit();
`;

async function startBrowserServer() {
  const cli = join(repoRoot, 'node_modules/playwright-core/cli.js');
  // Without --unsafe it would refuse the path of this machine's browser.
  const child = spawn(process.execPath, [cli, 'run-server', '--host', '127.0.0.1', '--port', '0', '--unsafe']);
  onTestFinished(() => void child.kill());
  const [line] = await once(child.stdout, 'data');
  return { url: /ws:\S+/.exec(line)[0], stop: () => child.kill('SIGKILL') && once(child, 'exit') };
}

test('shards divide a suite on a browser server, with the same verdicts and footprints as here', async () => {
  const project = createProject({
    'app.js': APP,
    // These switches replace ours, as they would on a server without --unsafe. Each navigation then wipes the coverage.
    'playwright.config.js':
      "export default { workers: 1, use: { launchOptions: { args: ['--disable-features=None'] } } };",
    ...specFiles({
      both: spec("await page.goto('/'); await page.goto('/?again'); await expect(page).toHaveTitle('Welcome back');"),
      crash: spec("await page.goto('/crash'); await page.getByRole('button').click({ timeout: 200 });"),
      later: spec("await page.goto('/?again'); await expect(page).toHaveTitle('Welcome back');"),
    }),
  });
  const app = createServer((request, response) => {
    const isScript = request.url === '/app.js';
    response.setHeader('content-type', isScript ? 'text/javascript' : 'text/html');
    response.end(isScript ? project.read('app.js') : '<script src="/app.js"></script>');
  });
  await once(app.listen(0, '127.0.0.1'), 'listening');
  onTestFinished(() => app.close().closeAllConnections());
  const server = await startBrowserServer();
  const env = {
    HOVER_TARGET: `http://127.0.0.1:${app.address().port}`,
    PW_TEST_CONNECT_WS_ENDPOINT: server.url,
    PW_TEST_CONNECT_EXPOSE_NETWORK: '<loopback>',
  };

  const shards = await Promise.all(['1/2', '2/2'].map((shard) => verifyJson(project.root, ['--shard', shard], env)));
  expect(shards.map(({ statuses }) => statuses)).toEqual([{ both: 'passed', crash: 'failed' }, { later: 'passed' }]);
  expect(shards[0].bySlug.crash.verdict).toEqual({ kind: 'bug', reason: expect.stringContaining('undefinedFunction') });

  await verifyJson(project.root, ['both', 'later'], env);
  project.write('app.js', APP.replace("'Welcome'", "'Hello'"));
  await server.stop();
  const { selection, results } = await verifyJson(project.root, ['--changed', 'both', 'later'], env);
  expect(selection.skipped.map(({ slug }) => slug)).toEqual(['later']);
  expect(results).toMatchObject([
    { slug: 'both', verdict: { kind: 'blocked', reason: expect.stringContaining('browser server') } },
  ]);
});
