import { expect, onTestFinished, test } from 'vitest';
import { claudeCodeEnv, scriptedModel } from './helpers/claude-code.ts';
import { PROBE_FILES } from './helpers/probe-plugin.ts';
import { connectWidget, freePort, socketAddress, startVite, viteProject } from './helpers/service.ts';
import { launchOwnBrowser } from './helpers/widget.ts';

async function start(turns, files = {}, env = {}, plugins = undefined) {
  const model = await scriptedModel(turns);
  const project = viteProject(files, plugins);
  const url = (await startVite(project, { ...(await claudeCodeEnv(model)), ...env })).url();
  const widget = await connectWidget(url);
  const event = (kind) => widget.next('event', (each) => each.kind === kind);
  async function send(text, sessionId) {
    widget.messages.length = 0;
    widget.send('command', { text, sessionId, url: `${url}/` });
    const end = await event('session_end');
    const events = widget.messages.flatMap(({ type, payload }) => (type === 'event' ? [payload] : []));
    return { end, events, sessionId: events.find(({ kind }) => kind === 'session_start')?.sessionId };
  }
  return { model, project, url, widget, event, send };
}

const toolsIn = (request) => request.tools.map(({ name }) => name);

test('a prompt typed in the widget drives the page, and a follow-up gets the mode that is on by then', async () => {
  const hook = { hooks: { UserPromptSubmit: [{ hooks: [{ type: 'command', command: 'echo PROJECT-HOOK' }] }] } };
  const paused = [];
  const [{ model, url, widget, event }, browser] = await Promise.all([
    start(
      [
        { tool: 'mcp__hover__browser_navigate', input: { url: '/', fresh: true } },
        { tool: 'mcp__hover__browser_act', input: { steps: [{ do: 'click', on: 'button "Add"' }] } },
        () => new Promise((play) => paused.push(play)),
        { tool: 'mcp__playwright__browser_evaluate', input: { function: '() => navigator.userAgent' } },
        { tool: 'mcp___sample_probe_flows__list_flows' },
        { text: 'Probed.' },
      ],
      { ...PROBE_FILES, '.claude/settings.json': JSON.stringify(hook), 'notes.txt': 'FILE-CONTENT' },
    ),
    launchOwnBrowser(),
  ]);
  onTestFinished(() => browser.close());
  const page = await browser.newPage();
  page.setDefaultTimeout(90_000);
  await page.goto(url);
  await page.getByRole('button', { name: 'Open Hoverweave' }).click();
  await page.getByLabel('Prompt').fill('Add one. See @notes.txt and use the key swordfish-9000');
  await page.getByRole('button', { name: 'Send' }).click();

  // The model has not ended its turn, so all this has been streamed.
  const call = (text) => page.locator('.call.done', { hasText: text });
  await call('Click button "Add"').getByText('Count 1').waitFor({ state: 'attached' });
  await page.getByRole('tab', { name: 'Steps 2' }).waitFor();
  expect(await page.getByRole('button', { name: 'Stop' }).isEnabled()).toBe(true);
  expect(await page.locator('.mode-btn').isDisabled()).toBe(true);
  await expect.poll(() => paused.length).toBe(1);
  paused[0]({ text: 'It counts.' });
  await page.getByText(/Done · 3 turns · \$0\.0/).waitFor();
  expect(
    toolsIn(model.requests[0]).filter((name) => !name.startsWith('mcp__hover__') || name.endsWith('set_mode')),
  ).toEqual([]);
  expect(JSON.stringify(model.requests[0].system)).toContain('PROBE-ALWAYS');
  expect(JSON.stringify(model.requests)).not.toMatch(/PROBE-ON|PROJECT-HOOK|FILE-CONTENT|swordfish/);

  await page.reload();
  await page.locator('.mode-btn').click();
  await page.getByRole('menuitemradio', { name: 'Probing' }).click();
  // The browser is still being relaunched, and the prompt waits for that.
  await page.getByPlaceholder('Ask a follow-up').fill('Now probe it.');
  await page.keyboard.press('Enter');
  await page.locator('.ending').nth(1).waitFor();
  expect(await page.locator('.said').allTextContents()).toEqual(['It counts.', 'Probed.']);
  expect(await call('Run a script').locator('pre').textContent()).toBe('"Probe"');
  const flows = await call('List flows').locator('pre').textContent();
  expect(JSON.parse(flows)).toMatchObject({ PROXY: 'set', leak: '{{env:API_KEY}}' });
  expect(JSON.stringify(model.requests[3].system)).toMatch(/PROBE-ON.*use mcp__hover__browser_evaluate/);
  expect(JSON.stringify(model.requests[3].messages)).toContain('It counts.');

  // Another widget has followed along. Both runs took three turns of the same size.
  expect(await widget.next('agent')).toEqual({ name: 'Claude Code', available: true });
  const [first, second] = [await event('session_end'), await event('session_end')];
  expect(first.costUsd).toBeGreaterThan(0);
  expect(second.costUsd).toBeCloseTo(first.costUsd, 8);
}, 240_000);

test('during a run the mode stays and a second prompt is refused, and after Stop the conversation goes on', async () => {
  const port = await freePort();
  const turns = [() => new Promise(() => {}), { text: 'Back.' }, { text: 'New.' }];
  const { model, url, widget, event, send } = await start(turns, PROBE_FILES, {}, `hover({ port: ${port} })`);
  widget.send('command', { text: 'Take your time.' });
  const { sessionId } = await event('session_start');
  await expect.poll(() => model.requests.length).toBe(1);
  // The agent's tools are for the agent alone: the page's token does not open them.
  const headers = { authorization: `Bearer ${(await socketAddress(url)).searchParams.get('token')}` };
  expect((await fetch(`http://127.0.0.1:${port}/mcp/hover`, { method: 'POST', headers })).status).toBe(403);
  widget.send('command', { text: 'And this.' });
  expect((await widget.next('error')).message).toContain('still at work');
  expect(await widget.setMode('rival')).toMatchObject({ current: null });
  expect((await widget.next('error')).message).toContain('during a run');
  widget.send('cancel');
  expect(await event('session_end')).toEqual({ kind: 'session_end', isError: false, cancelled: true });

  expect((await send('Go on.', sessionId)).end.isError).toBe(false);
  expect(JSON.stringify(model.requests[1].messages)).toContain('Take your time.');
  expect((await send('/help', 'not-ours')).sessionId).not.toBe(sessionId);
});

test('maxBudgetUsd holds for each prompt, and stops one that passes it', async () => {
  const busy = Array(8).fill({ tool: 'mcp__hover__lint_map' });
  const turns = [{ text: 'One.' }, { text: 'Two.' }, { text: 'Three.' }, ...busy];
  // A scripted turn costs $0.000012.
  const { send } = await start(turns, {}, {}, 'hover({ port: 0, maxBudgetUsd: 0.00003 })');
  const { sessionId } = await send('First');
  for (const text of ['Second', 'Third']) expect((await send(text, sessionId)).end.isError).toBe(false);
  expect((await send('Keep going', sessionId)).end).toMatchObject({
    isError: true,
    summary: 'The run reached maxBudgetUsd.',
  });
});

test.each([
  ['has no key', [], { ANTHROPIC_API_KEY: undefined }],
  ['is refused by the model', Array(12).fill({ status: 401 }), {}],
])('an agent that %s gets a plain message', async (_, turns, env) => {
  const { send } = await start(turns, {}, env);
  expect((await send('Hello')).end).toMatchObject({ isError: true, summary: expect.stringContaining('not signed in') });
});
