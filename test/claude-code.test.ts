import { expect, test } from 'vitest';
import { runClaudeCode, scriptedModel } from './helpers/claude-code.ts';
import { GREETER_SPEC, greeterFlow, serveGreeter } from './helpers/greeter.ts';
import { git } from './helpers/hooks.ts';
import { commitAll, hover, mustRun } from './helpers/processes.ts';
import { projectWithHover } from './helpers/set-up-project.ts';

test('Claude Code finds what init set up, and records and stages a spec', { timeout: 300_000 }, async () => {
  const app = await serveGreeter();
  const project = projectWithHover();
  await project.init('--agent', 'claude', '--url', app.url, '--gate');
  await commitAll(project.root);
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
  const staged = await git(project.root, 'diff', '--cached', '--name-only');
  expect(staged.split('\n')).toEqual(expect.arrayContaining([GREETER_SPEC, '.hover/specs/greet-a-visitor.json']));
  await mustRun(project.root, hover('verify'));
});
