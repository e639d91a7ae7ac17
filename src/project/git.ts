export function runGit(cwd: string, args: string[]) {
  // An import would be loaded by every hook, also those that never ask git.
  const { spawnSync } = process.getBuiltinModule('node:child_process');
  return spawnSync('git', args, { cwd, encoding: 'utf8', maxBuffer: 2 ** 28, timeout: 20_000, windowsHide: true });
}

/** What git prints, or undefined when it fails, as it does outside a repository. */
export function askGit(cwd: string, args: string[]): string | undefined {
  const { status, stdout } = runGit(cwd, args);
  return status === 0 ? stdout : undefined;
}
