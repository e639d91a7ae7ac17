import { expect, test } from 'vitest';
import { runClaudeCode, scriptedModel } from './helpers/claude-code.ts';
import { GREETER_SPEC, greeterFlow, serveGreeter } from './helpers/greeter.ts';
import { hover, mustRun } from './helpers/processes.ts';
import { projectWithHover } from './helpers/set-up-project.ts';

test('Claude Code finds the server that init set up and records a spec', { timeout: 300_000 }, async () => {
  const app = await serveGreeter();
  const project = projectWithHover();
  await project.init('--agent', 'claude', '--url', app.url);
  const calls = greeterFlow.map(({ name, input }) => ({ tool: `mcp__hover__${name}`, input }));
  const model = await scriptedModel([...calls, { text: 'Saved.' }]);

  const session = await runClaudeCode(project.root, {
    model,
    prompt: 'Record a greeting.',
    args: ['--tools', '', '--allowedTools', 'mcp__hover'],
    env: { HOVER_HEADLESS: '1', HOVER_BROWSER: process.env.HOVER_BROWSER },
  });

  expect(session.init.mcp_servers).toMatchObject([{ name: 'hover', status: 'connected' }]);
  expect(session.toolResults).toMatchObject(calls.map(() => ({ isError: false })));
  expect(session.result).toMatchObject({ is_error: false, result: 'Saved.' });
  expect(model.requests[0].tools.map(({ name }) => name)).toEqual(
    expect.arrayContaining(calls.map(({ tool }) => tool)),
  );
  expect(JSON.stringify(model.requests[2].messages)).toContain('Hello, Sample');
  expect(project.read(GREETER_SPEC)).toContain('Hello, Sample');
  await mustRun(project.root, hover('verify'));
});
