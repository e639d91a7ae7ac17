import fc from 'fast-check';
import { expect, test } from 'vitest';
import { pushesProject } from '../src/hooks/push/find.ts';
import { mayPush } from '../src/hooks/push/sieve.ts';
import { git } from './helpers/hooks.ts';
import { commitAll } from './helpers/processes.ts';
import { createProject } from './helpers/project.ts';

const PUSHES = [
  'git push',
  'git  push --force-with-lease origin HEAD:main',
  'git -C . push',
  'git -C web -c user.name=a --no-pager push',
  'git --git-dir=.git push',
  '/usr/bin/git push',
  '"C:\\Program Files\\Git\\bin\\git.exe" push',
  '\\git "pu"sh',
  "git $'\\x70ush'",
  'git \\\n  push',
  'ls && git push',
  'git add .; git commit -m "x"\ngit push 2>&1 | tail -1',
  'FOO=1 git push',
  'env -u A B=1 sudo -u me timeout 60 nice -n 5 git push',
  'command git push &',
  'time git push',
  '(cd web && git push)',
  'cd "$SOMEWHERE" && git push',
  '{ git push; }',
  'if ! git push; then echo no; fi',
  'for remote in a b; do git push $remote; done',
  'ship() { git push; }; ship',
  'echo "$(git push)"',
  'out=`git push`',
  'sh -c "git push"',
  'bash -lc \'cd web; sh -c "git push"\'',
  'eval "git push"',
  'echo git push | sh',
  'bash <<EOF\ngit push\nEOF',
  'bash <<< "git push"',
  'echo origin | xargs git push',
  'echo push | xargs git',
  'G=git; V=push; $G $V',
  '$(which git) push',
  'git $(echo push)',
  'git subtree push --prefix web origin pages',
  'git submodule foreach git push',
  'git rebase --exec "git push" main',
  'git -c alias.x=push x',
  'git config alias.y push && git y',
  'git p',
  'git pp origin',
  'git sync',
  'npm run release',
  'yarn release',
  'npm --prefix web run ship',
  'cd web && pnpm ship',
  'npm version patch',
  './deploy.sh',
  'bash deploy.sh',
  'npm run deploy',
  'git status; & git push',
  'git commit -m x; if ($?) { git push }',
  'powershell -Command "git push"',
];

const OTHERS = [
  'echo git push',
  'echo "run: git push"',
  '# git push',
  'git commit -m "git push later"',
  'git commit -m "$(cat <<\'EOF\'\nDeny it\n\ngit push is gated (mostly)\nEOF\n)"',
  'cat > notes.md <<EOF\ngit push\nEOF',
  'grep -rn "git push" .',
  'git stash push -m wip',
  'git log --grep push',
  'git checkout -b push',
  'git help push',
  'git push --help',
  'git st',
  'docker push image',
  'pushd web',
  'npm run push-notifications',
  'cat ./deploy.sh',
  './loop.sh',
];

const EVERYDAY = [
  'ls -la',
  'echo $(date)',
  'npm test',
  'git status && git diff',
  'git commit -m "Fix it"',
  'cat .gitignore',
  'node ./web/app.js',
];

async function repository() {
  const scripts = {
    test: 'vitest',
    release: 'npm test && git push --tags',
    postversion: 'git push',
    deploy: './deploy.sh',
    'push-notifications': 'node push.js',
  };
  const project = createProject(
    {
      'package.json': JSON.stringify({ scripts }),
      'web/package.json': '{ "scripts": { "ship": "git push" } }',
      'deploy.sh': '#!/bin/sh\nset -e\ngit push origin main\n',
      'loop.sh': './loop.sh; ./loop.sh # push',
    },
    { playwright: false },
  );
  await commitAll(project.root);
  for (const [name, value] of Object.entries({
    p: 'push',
    pp: 'p -u',
    sync: '!f() { git pull && git push; }; f',
    st: 'status',
  }))
    await git(project.root, 'config', `alias.${name}`, value);
  const pushes = (command) => mayPush(command, project.root) && pushesProject(command, project.root, project.root);
  return { root: project.root, pushes };
}

test('a push is found however it is spelled, and a mention of one is not', async () => {
  const { pushes, root } = await repository();
  expect(PUSHES.filter((command) => !pushes(command))).toEqual([]);
  expect(OTHERS.filter(pushes)).toEqual([]);
  expect(EVERYDAY.filter((command) => mayPush(command, root))).toEqual([]);
});

test('a push of an unrelated repository is not ours, and one from another worktree is', async () => {
  const [ours, other] = [await repository(), await repository()];
  expect(ours.pushes(`git -C "${other.root}" push`)).toBe(false);
  expect(ours.pushes(`cd "${other.root}" && git push`)).toBe(false);
  expect(ours.pushes(`(cd "${other.root}") && git push`)).toBe(true);
  await git(ours.root, 'worktree', 'add', '--quiet', `${other.root}/tree`);
  expect(ours.pushes(`cd "${other.root}/tree" && git push`)).toBe(true);
});

test('no text makes the search throw or hides a push on the line before it', async () => {
  const { root } = createProject({}, { playwright: false });
  const piece = fc.constantFrom(
    ...'$( ) ` " \' \\ { } << <<< | & ; if fi eval sh -c cd xargs npm ./ = \0 é'.split(' '),
    ' ',
    '\n',
  );
  fc.assert(
    fc.property(fc.array(piece, { maxLength: 12 }), (pieces) => {
      pushesProject(pieces.join(''), root, root);
      expect(pushesProject(`git push\n${pieces.join('')}`, root, root)).toBe(true);
    }),
    { seed: 4, numRuns: 150 },
  );
});
