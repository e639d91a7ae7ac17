import { createServer } from 'node:http';
import { expect, test } from 'vitest';
import { runClaudeCode, scriptedModel } from './helpers/claude-code.ts';
import { git, hoverHook, resultsFile } from './helpers/hooks.ts';
import { commitAll, listen, mustRun } from './helpers/processes.ts';
import { createProject } from './helpers/project.ts';
import { projectWithHover } from './helpers/set-up-project.ts';
import { quickSpec, specFiles } from './helpers/verify.ts';

const SLOW = { timeout: 300_000 };
const bash = (command) => ({ tool: 'Bash', input: { command } });
const sent = (model, at) => JSON.stringify(model.requests[at]);
const notices = ({ events }) => JSON.stringify(events.filter(({ type }) => type === 'system'));

/** A gated project whose app serves the file `total.txt`, and whose one spec wants it to be 5. */
async function gatedShop(total) {
  const project = projectWithHover({
    'total.txt': total,
    '.gitignore': 'node_modules\n',
    ...specFiles({ totals: quickSpec(`expect((await (await request.get('/')).text()).trim()).toBe('5');`) }),
  });
  const url = await listen(createServer((_, response) => response.end(project.read('total.txt'))));
  await mustRun(project.root, hoverHook('install', '--gate'));
  await commitAll(project.root);
  const play = async (turns) => {
    const model = await scriptedModel(turns);
    const options = { model, prompt: 'Go on.', args: ['--allowedTools', 'Bash'], env: { HOVER_TARGET: url } };
    return { model, session: await runClaudeCode(project.root, options) };
  };
  return { ...project, play };
}

test('the orientation and the nudge reach the model, and the health report only the user', SLOW, async () => {
  const project = projectWithHover({
    '.hover/active.json': '{ "name": "preview", "url": "https://preview.example.test" }',
    '.hover/results.json': resultsFile({ checkout: 'drift' }),
    ...specFiles({ checkout: quickSpec() }),
  });
  await mustRun(project.root, hoverHook('install'));
  const model = await scriptedModel([{ text: 'On it.' }, { text: 'Because.' }]);

  const session = await runClaudeCode(project.root, { model, prompt: 'add dark mode' });
  expect(sent(model, 0)).toContain('Environment: preview, https://preview.example.test');
  expect(sent(model, 0)).toContain('/mcp__hover__heal checkout');
  expect(sent(model, 0)).toContain('/mcp__hover__guard');
  expect(notices(session)).toContain('checkout.spec.ts is on no line');
  expect(model.requests).toHaveLength(1);

  await runClaudeCode(project.root, { model, prompt: 'why does the build fail on the login page?' });
  expect(sent(model, 1)).not.toContain('/mcp__hover__guard');
});

test('the Stop gate blocks on a seeded bug and lets go once it is fixed', SLOW, async () => {
  const project = await gatedShop('5');
  const { model, session } = await project.play([
    bash('echo 6 > total.txt'),
    { text: 'Done.' },
    bash('echo 5 > total.txt'),
    { text: 'Fixed.' },
  ]);
  expect(sent(model, 1)).not.toContain('is red');
  expect(sent(model, 2)).toContain('1 spec is red: totals');
  expect(model.requests).toHaveLength(4);
  expect(session.result).toMatchObject({ is_error: false, result: 'Fixed.' });
  expect(notices(session)).not.toContain('NOT green');
});

test('an agent that keeps calling tools and fixes nothing is let go, and the user is told', SLOW, async () => {
  const project = await gatedShop('6');
  const tries = Array.from({ length: 8 }, (_, at) => [bash(`echo ${at} > attempt.js`), { text: `Try ${at + 1}.` }]);
  const { session } = await project.play(tries.flat());
  expect(session.result.result).toBe('Try 4.');
  expect(notices(session)).toContain('NOT green. 1 spec is red: totals');
});

test('a push is denied while a spec is red, and goes through once it is green', SLOW, async () => {
  const project = await gatedShop('6');
  const remote = createProject({}, { playwright: false }).path('remote.git');
  await git(project.root, 'init', '--quiet', '--bare', remote);
  await git(project.root, 'remote', 'add', 'origin', remote);
  await git(project.root, 'config', 'alias.ship', 'push origin');
  const { session } = await project.play([
    bash('git -C . ship HEAD:refs/heads/red'),
    bash('echo 5 > total.txt'),
    bash('git push origin HEAD:refs/heads/green'),
    { text: 'Pushed.' },
  ]);
  expect(session.toolResults).toMatchObject([
    { isError: true, text: expect.stringMatching(/denied this push.*totals/s) },
    { isError: false },
    { isError: false },
  ]);
  expect(await git(remote, 'for-each-ref', '--format=%(refname:short)')).toBe('green\n');
});
