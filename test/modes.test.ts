import { countTokens } from 'gpt-tokenizer/encoding/o200k_base';
import { expect, test } from 'vitest';
import { BROWSER_SWITCHES, switchesWith } from '../src/project/browser-switches.ts';
import { connect } from './helpers/mcp.ts';
import { hooksRun, PROBE_FILES, startClub } from './helpers/probe-plugin.ts';
import { createProject } from './helpers/project.ts';

async function start(files = PROBE_FILES) {
  const project = createProject(files);
  const agent = await connect(project.root, { HOVER_TARGET: await startClub() });
  const names = async () => (await agent.client.listTools()).tools.map(({ name }) => name);
  return { project, names, ...agent };
}

const isAlive = (pid) => {
  try {
    return process.kill(pid, 0);
  } catch {
    return false;
  }
};

test("set_mode gives a mode's prompt, and its server's tools through the pipeline", async () => {
  const { project, client, names, ok, fails, call } = await start();
  expect(client.getInstructions()).toContain('PROBE-ALWAYS');
  expect(client.getInstructions()).not.toContain('PROBE-ON');
  expect(await names()).toEqual(expect.arrayContaining(['set_mode', 'vitals']));
  expect(await names()).not.toContain('list_flows');

  const entered = await ok('set_mode', { mode: 'probe' });
  expect(entered).toContain('PROBE-ON');
  expect(entered).toContain("For mcp__playwright__browser_evaluate, use this server's browser_evaluate.");
  expect(entered).toContain("For mcp___sample_probe_flows__list_flows, use this server's list_flows.");
  const flows = JSON.parse(await ok('list_flows', { note: 'hi' }));
  expect(flows).toMatchObject({ FIXED: 'yes', AT_START: 'yes', PROXY: 'set', note: 'hi', leak: '{{env:API_KEY}}' });
  expect(await fails('list_flows', { note: 'no' })).toContain('Blocked list_flows');
  expect(await ok('_sample_probe_flows__lint_map')).toContain('theirs');
  expect(await ok('lint_map')).not.toContain('theirs');

  expect(await fails('crash')).toContain('crash of the plugin @sample/probe failed');
  const { pid } = JSON.parse(await ok('list_flows'));
  expect(pid).not.toBe(flows.pid);

  expect(await ok('set_mode', { mode: null })).not.toContain('PROBE-ON');
  await expect(call('list_flows')).rejects.toThrow('There is no list_flows');
  expect(isAlive(pid)).toBe(false);

  await ok('set_mode', { mode: 'probe' });
  await client.close();
  const twice = ['probe activate', 'probe deactivate', 'probe activate', 'probe deactivate'];
  await expect.poll(() => hooksRun(project)).toEqual(['probe start', ...twice, 'probe shutdown']);
});

test('a mode that fails, conflicts or is unknown leaves the mode as it was', async () => {
  const { project, names, ok, fails } = await start();
  await ok('set_mode', { mode: 'probe' });
  expect(await fails('set_mode', { mode: 'broken' })).toBe(
    '[hover/plugin "broken"] hover:mode:activate failed: No sidecar.\nThe mode is still probe.',
  );
  expect(hooksRun(project).slice(2)).toEqual(['probe deactivate', 'broken deactivate', 'probe activate']);
  expect(await fails('set_mode', { mode: 'dead-server' })).toMatch(
    /server dead .* did not start.*No key.*still probe/s,
  );
  expect(await fails('set_mode', { mode: 'rival' })).toContain('conflicts with probe');
  expect(await fails('set_mode', { mode: 'prob' })).toContain('There are: probe, rival');
  expect(await fails('set_mode', {})).toContain('or null');
  expect(await names()).toContain('list_flows');

  await ok('set_mode', { mode: null });
  expect(await ok('set_mode', { mode: 'rival' })).not.toContain('PROBE-ALWAYS');
  expect(await fails('set_mode', { mode: 'probe' })).toContain('conflicts with rival');

  const wordy = await ok('set_mode', { mode: 'wordy' });
  expect(wordy).toContain('PROBE-ALWAYS');
  expect(wordy).toContain('over its budget');
  expect(wordy).not.toContain('THE-END');
  expect(countTokens(wordy)).toBeLessThan(2100);
});

test('a mode with other flags relaunches the browser, and keeps the page, the sign-in and the recording', async () => {
  const { project, ok, fails } = await start();
  await ok('browser_navigate', { url: '/' });
  await ok('browser_act', { steps: [{ do: 'click', on: 'button "Sign in"' }] });
  await ok('browser_navigate', { url: '/', session: 'guest' });
  async function expectSignedIn(how) {
    const page = await ok('browser_snapshot');
    for (const part of ['/members?tab=2#top', 'Hello who=ada', 'Stored ada ada', how]) expect(page).toContain(part);
  }

  await ok('set_mode', { mode: 'probe' });
  await expectSignedIn('Came probe as Probe');
  expect(await ok('browser_snapshot', { session: 'guest' })).toContain('Hello nobody');
  expect(project.has('.hover/probe-profile/DevToolsActivePort')).toBe(true);

  await ok('set_mode', { mode: null });
  await expectSignedIn('Came direct as Mozilla');
  expect(await fails('set_mode', { mode: 'bad-flags' })).toContain('No mode is on.');
  await expectSignedIn('Came direct as Mozilla');
  expect(await ok('browser_inspect', { what: 'recording' })).toMatch(/2\. Click .*Sign in/);
});

test('set_mode is listed only while a mode exists, and costs at most 45 tokens', async () => {
  const config = (more) => `export default { plugins: [{ apiVersion: 1, name: 'one', ${more} }] };`;
  const { project, client, names } = await start({
    'hover.config.mjs': config("systemPromptAdditions: [{ text: 'NO-MODE' }]"),
  });
  expect(await names()).not.toContain('set_mode');
  expect(client.getInstructions()).toContain('NO-MODE');
  project.write('hover.config.mjs', config("mode: { id: 'security', label: 'Security' }"));
  const { name, description, inputSchema } = (await client.listTools()).tools.find((tool) => tool.name === 'set_mode');
  expect(countTokens(JSON.stringify({ name, description, inputSchema }))).toBeLessThanOrEqual(45);
});

test("a plugin's disabled features join ours, since Chromium reads only the last switch", () => {
  expect(switchesWith(['--mute-audio', '--disable-features=A,B'])).toEqual([
    `${BROWSER_SWITCHES[0]},A,B`,
    ...BROWSER_SWITCHES.slice(1),
    '--mute-audio',
  ]);
});
