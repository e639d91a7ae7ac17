import { spawnSync } from 'node:child_process';

function listFromGit(cwd: string, args: string[], input = ''): string[] | undefined {
  const { status, stdout } = spawnSync('git', args, { cwd, input, encoding: 'utf8' });
  // check-ignore exits with 1 when nothing matches.
  return status === 0 || status === 1 ? stdout.split('\0').filter(Boolean) : undefined;
}

/** Those of the paths that the repository's rules ignore, or undefined outside git. Personal rules do not count. */
export function ignoredByGit(cwd: string, paths: string[]): string[] | undefined {
  const args = ['-c', 'core.excludesFile=', 'check-ignore', '--no-index', '--stdin', '-z'];
  return listFromGit(cwd, args, paths.join('\0'));
}

/** The committed or staged files that match, or undefined outside git. */
export function trackedByGit(cwd: string, pathspecs: string[]): string[] | undefined {
  return listFromGit(cwd, ['ls-files', '-z', '--', ...pathspecs]);
}
