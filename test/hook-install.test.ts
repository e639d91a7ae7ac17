import fs from 'node:fs';
import { delimiter, dirname, join } from 'node:path';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { checkHooks } from '../src/cli/doctor/hooks.ts';
import { planHooks, planRemoval } from '../src/cli/hooks/plan.ts';
import { hoverHook, SETTINGS } from './helpers/hooks.ts';
import { hover, mustRun, run } from './helpers/processes.ts';
import { createProject, repoRoot } from './helpers/project.ts';
import { projectWithHover } from './helpers/set-up-project.ts';
import { deadAddress } from './helpers/verify.ts';

const LOCAL = `node "\${CLAUDE_PROJECT_DIR}/node_modules/hoverweave/dist/hover-hook.cjs"`;
const handler = (command, more = {}) => ({ type: 'command', command, ...more });
const layoutOf = ({ root }) => ({ root, workspace: root, repository: root });
const commandsIn = (text) =>
  Object.entries(JSON.parse(text).hooks ?? {}).flatMap(([event, groups]) =>
    groups.flatMap((group) => group.hooks.map(({ command }) => `${event}: ${command.replace(LOCAL, 'ours')}`)),
  );
const setUp = (project, ...args) => mustRun(project.root, hoverHook(...args));

test('install adds three hooks, --gate adds the gates, and they stay until --no-gate', async () => {
  const project = projectWithHover();
  expect(await setUp(project, 'install')).toContain('Restart Claude Code');
  const plain = project.read(SETTINGS);
  expect(plain).toBe(`${JSON.stringify(JSON.parse(plain), null, 2)}\n`);
  expect(commandsIn(plain)).toEqual([
    'SessionStart: ours session-start',
    'UserPromptSubmit: ours user-prompt',
    'Stop: ours stop',
  ]);

  await setUp(project, 'install', '--gate', '--timeout', '900');
  const gated = project.read(SETTINGS);
  expect(commandsIn(gated).slice(2)).toEqual([
    'Stop: ours stop --verify --timeout 900',
    'PreToolUse: ours push-gate --timeout 900',
    'PostToolUse: ours stage-spec',
  ]);
  expect(project.json(SETTINGS).hooks.PreToolUse[0].hooks[0].timeout).toBeGreaterThan(900);
  expect(await setUp(project, 'install')).toContain('already');
  expect(project.read(SETTINGS)).toBe(gated);

  await setUp(project, 'install', '--no-gate');
  expect(project.read(SETTINGS)).toBe(plain);
  await setUp(project, 'uninstall');
  expect(project.read(SETTINGS)).toBe('{}\n');
});

test("only our own handlers are replaced or removed, also inside someone else's group", async () => {
  const theirs = [
    './lint.sh',
    'hover-hook stop && say done',
    'echo hover-hook stop',
    'my-hover-hook stop',
    'hover-hook stop --root other',
  ];
  const hooks = {
    Stop: [
      { hooks: [handler('hover-hook stop'), ...theirs.map((command) => handler(command))] },
      { hooks: [handler('npx -y hover-hook stop')] },
    ],
    PreToolUse: [{ matcher: 'Bash(git push*)', hooks: [handler('hover-hook push-gate'), handler('./audit.sh')] }],
  };
  const project = projectWithHover({ [SETTINGS]: JSON.stringify({ hooks }, null, 2) });
  const kept = [...theirs.map((command) => `Stop: ${command}`), 'PreToolUse: ./audit.sh'];
  await setUp(project, 'install');
  expect(commandsIn(project.read(SETTINGS)).slice(0, 8)).toEqual([
    'Stop: ours stop --verify',
    ...kept,
    'PreToolUse: ours push-gate',
  ]);
  await setUp(project, 'uninstall');
  expect(commandsIn(project.read(SETTINGS))).toEqual(kept);
});

test('installing and then uninstalling gives any settings file back, byte for byte', () => {
  const project = projectWithHover();
  const groups = fc.array(
    fc.record(
      {
        matcher: fc.string(),
        hooks: fc.array(
          fc.string().map((text) => handler(text)),
          { maxLength: 2 },
        ),
      },
      { requiredKeys: ['hooks'] },
    ),
    { minLength: 1, maxLength: 2 },
  );
  const events = fc.constantFrom('Stop', 'SessionStart', 'PreToolUse', 'Notification');
  const settings = fc.record(
    {
      model: fc.string({ unit: 'grapheme' }),
      hooks: fc.dictionary(events, groups, { minKeys: 1 }),
      env: fc.jsonValue({ maxDepth: 2 }),
    },
    { requiredKeys: ['model'] },
  );
  const layouts = fc.tuple(
    fc.constantFrom('', 2, 4, '\t'),
    fc.constantFrom('\n', '\r\n'),
    fc.constantFrom('', '\uFEFF'),
    fc.boolean(),
  );
  const apply = ({ edits: [{ text }] }) => {
    project.write(SETTINGS, text);
    return text;
  };
  fc.assert(
    fc.property(settings, layouts, (value, [indent, lineEnd, mark, gate]) => {
      const before = `${mark}${JSON.stringify(value, null, indent)}\n`.replaceAll('\n', lineEnd);
      project.write(SETTINGS, before);
      const installed = apply(planHooks(layoutOf(project), { gate }));
      expect(commandsIn(installed.trim()).filter((command) => command.includes(': ours '))).toHaveLength(gate ? 5 : 3);
      if (indent)
        expect(installed).toBe(
          `${mark}${JSON.stringify(JSON.parse(installed.trim()), null, indent)}\n`.replaceAll('\n', lineEnd),
        );
      expect(planHooks(layoutOf(project), { gate }).edits).toEqual([]);
      expect(apply(planRemoval(layoutOf(project)))).toBe(before);
    }),
    { seed: 4, numRuns: 150 },
  );
});

test.for([
  ['{\n  "model": "a"\n  "hooks": {}\n}', /comma expected on line 3/],
  ['{\n  // mine\n  "model": "a"\n}', /Claude Code ignores .* on line 2/],
  ['{ "model": "a", }', /Claude Code ignores/],
  ['[]', /must hold a JSON object/],
  ['{ "hooks": { "PreToolUse": [{ "command": "ls" }] } }', /"hooks" array in each entry/],
  ['{ "hooks": [] }', /needs an object as "hooks"/],
  ['{ "hooks": { "Stop": { "hooks": [] } } }', /needs an array as "Stop"/],
  ['{ "hooks": { "Stop": [] }, "hooks": { "Stop": [] } }', /has "hooks" twice/],
])('%j is refused and left alone', async ([text, message]) => {
  const project = projectWithHover({ [SETTINGS]: text });
  expect(await run(project.root, hoverHook('install'))).toMatchObject({
    code: 1,
    stderr: expect.stringMatching(message),
  });
  expect(project.read(SETTINGS)).toBe(text);
});

test('the commands run for each app of a monorepo, from any folder, after the checkout has moved', async () => {
  const active = (name) => JSON.stringify({ name, url: 'https://example.test' });
  const project = projectWithHover({
    'apps/my shop/.hover/active.json': active('first'),
    'apps/admin/.hover/active.json': active('second'),
  });
  await project.init('--root', 'apps/my shop', '--hooks');
  await project.init('--root', 'apps/admin', '--gate');
  const { hooks } = project.json(SETTINGS);
  expect(hooks.PostToolUse).toMatchObject([{ matcher: 'mcp__hover-admin__crystallize_spec' }]);

  const clone = createProject().path('a $clone');
  fs.renameSync(project.root, clone);
  const say = (group, event = {}) =>
    mustRun(join(clone, 'apps'), ['sh', '-c', group.hooks[0].command], {
      input: JSON.stringify(event),
      env: { CLAUDE_PROJECT_DIR: clone },
    });
  expect(await say(hooks.SessionStart[0])).toContain('Environment: first');
  expect(await say(hooks.SessionStart[1])).toContain('Environment: second');
  expect(await say(hooks.UserPromptSubmit[1], { prompt: 'add dark mode' })).toContain('/mcp__hover-admin__guard');

  await mustRun(clone, hoverHook('uninstall', '--root', 'apps/admin'));
  expect(commandsIn(fs.readFileSync(join(clone, SETTINGS), 'utf8'))).toEqual(
    Array(3).fill(expect.stringContaining('my shop')),
  );
});

test('a global install is called by its name', async () => {
  const project = createProject();
  const bin = createProject().root;
  fs.symlinkSync(join(repoRoot, 'dist/hover-hook.cjs'), join(bin, 'hover-hook'));
  const env = { PATH: [bin, dirname(process.execPath)].join(delimiter) };
  expect(await mustRun(project.root, [join(bin, 'hover-hook'), 'install'], { env })).toContain('teammates need it');
  expect(commandsIn(project.read(SETTINGS))).toContain('Stop: hover-hook stop');
});

test('init offers the hooks, and adds them only when asked', async () => {
  const project = projectWithHover();
  expect(await project.init()).toContain('hover init --hooks');
  expect(project.has(SETTINGS)).toBe(false);
  await project.init('--hooks');
  expect(await project.init()).not.toContain('--hooks');
  expect(commandsIn(project.read(SETTINGS))).toHaveLength(3);
});

test('doctor names each way in which a hook is broken', async () => {
  const project = projectWithHover();
  await setUp(project, 'install', '--gate');
  const sound = project.read(SETTINGS);
  const findingAfter = (pattern, replacement) => {
    project.write(SETTINGS, sound.replace(pattern, replacement));
    return checkHooks(layoutOf(project))
      .map(({ status, message }) => `${status}: ${message}`)
      .join('\n');
  };
  expect(findingAfter('', '')).toMatch(/^ok: 5 in .*with the gates/);
  expect(findingAfter('{', '{ // ours')).toMatch(/^problem: Claude Code ignores/);
  expect(findingAfter('{', '{ "disableAllHooks": true,')).toMatch(/^warning: "disableAllHooks"/);
  expect(findingAfter('Bash|PowerShell', 'Bash(git push*)')).toMatch(/^problem: .*never matches Bash/);
  expect(findingAfter('"timeout": 630', '"timeout": 60')).toMatch(/^problem: .*cut off after 60 s/);
  expect(findingAfter('"timeout": 630', '"async": true')).toMatch(/^problem: .*"async"/);
  expect(findingAfter('"SessionStart"', '"SessionEnd"')).toMatch(/^problem: .*belongs under SessionStart/);
  expect(findingAfter(/node .*cjs\\"/, 'npx hover-hook')).toMatch(/^problem: .*could download/);

  project.write(SETTINGS, sound.replaceAll('node_modules', 'gone'));
  const { stdout } = await run(project.root, hover('doctor'), { env: { HOVER_TARGET: (await deadAddress()).url } });
  expect(stdout).toMatch(/^problem +Hooks .*gone.*does not exist.*\n.*hover-hook install/m);
  await setUp(project, 'install');
  expect(project.read(SETTINGS)).toBe(sound);
});
