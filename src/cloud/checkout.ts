import { askGit } from '../project/git.ts';

export interface Checkout {
  commit?: string;
  /** Absent on a detached head. */
  branch?: string;
}

export function checkoutOf(root: string): Checkout {
  const [commit, ref] = askGit(root, ['rev-parse', 'HEAD', '--symbolic-full-name', 'HEAD'])?.split('\n') ?? [];
  return { commit, branch: /^refs\/heads\/(.+)/.exec(ref ?? '')?.[1] };
}

/** The repository as `host/owner/name`, which is the same over SSH and HTTPS and holds no password. */
export function remoteOf(root: string): string | undefined {
  return askGit(root, ['config', '--get', 'remote.origin.url'])
    ?.trim()
    .toLowerCase()
    .replace(/^(\w[\w+]*:\/\/)?([^/]*@)?/, '')
    .replace(/:(\d+\/)?/, '/')
    .replace(/(\.git)?\/*$/, '');
}
