import { once } from 'node:events';
import { join } from 'node:path';
import { text } from 'node:stream/consumers';
import spawn from 'cross-spawn';
import { onTestFinished } from 'vitest';
import { repoRoot } from './project.ts';

/** Runs a command to its end, as from a user's own shell: without what npm and Vitest add to the environment. */
export async function run(cwd, [command, ...args], { env = {}, inherit = true, input = '' } = {}) {
  const isOurs = /^(HOVER_|VITEST|NODE_ENV$|npm_(package|lifecycle|command|config_(user_agent|local_prefix)))/;
  const inherited = inherit
    ? Object.entries(process.env).filter(([name]) => name === 'HOVER_BROWSER' || !isOurs.test(name))
    : [];
  const child = spawn(command, args, { cwd, env: { ...Object.fromEntries(inherited), ...env } });
  onTestFinished(() => void child.kill());
  // A command may end without reading its input.
  child.stdin.on('error', () => {}).end(input);
  const [stdout, stderr, [code]] = await Promise.all([text(child.stdout), text(child.stderr), once(child, 'close')]);
  return { code, stdout, stderr };
}

/** The same, for a command that has to succeed. Gives its output. */
export async function mustRun(cwd, command, options) {
  const { code, stdout, stderr } = await run(cwd, command, options);
  if (code !== 0) throw new Error(`${command.join(' ')} ended with code ${code}:\n${stdout}${stderr}`);
  return stdout;
}

/** The command line of the built CLI. */
export const hover = (...args) => [process.execPath, join(repoRoot, 'dist/hover.js'), ...args];

/** Makes a folder a git repository with everything in it committed. */
export async function commitAll(cwd) {
  const identity = ['-c', 'user.name=Sample', '-c', 'user.email=sample@example.com', '-c', 'commit.gpgSign=false'];
  await mustRun(cwd, ['git', 'init', '--quiet']);
  await mustRun(cwd, ['git', 'add', '--all']);
  await mustRun(cwd, ['git', ...identity, 'commit', '--quiet', '--allow-empty', '--message', 'Sample']);
}

/** Serves on a free loopback port until the test ends, and gives the URL. */
export async function listen(server, atEnd = onTestFinished) {
  await once(server.listen(0, '127.0.0.1'), 'listening');
  atEnd(() => {
    server.closeAllConnections();
    server.close();
  });
  return `http://127.0.0.1:${server.address().port}`;
}
