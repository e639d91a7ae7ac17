import { readFileSync } from 'node:fs';
import { askGit } from '../project/git.ts';
import { checkoutOf } from './checkout.ts';
import { variable } from './sources.ts';

/** Where a report comes from. */
export interface Origin {
  commit?: string;
  dirty?: boolean;
  branch?: string;
  ciUrl?: string;
  /** Equal for the shards of one job. */
  job?: string;
}

/** The variables that tell it, by the variable that marks each CI service. Checkouts there are often detached. */
const SERVICES: Record<string, (read: typeof variable) => Origin> = {
  GITHUB_ACTIONS: (read) => ({
    commit: pullRequestHead(read('GITHUB_EVENT_PATH')) ?? read('GITHUB_SHA'),
    branch: read('GITHUB_HEAD_REF') ?? read('GITHUB_REF_NAME') ?? read('GITHUB_REF')?.replace(/^refs\/\w+\//, ''),
    ciUrl:
      read('GITHUB_RUN_ID') &&
      `${read('GITHUB_SERVER_URL') ?? 'https://github.com'}/${read('GITHUB_REPOSITORY')}/actions/runs/${read('GITHUB_RUN_ID')}`,
    job: [read('GITHUB_RUN_ID'), read('GITHUB_RUN_ATTEMPT'), read('GITHUB_JOB')].filter(Boolean).join('/'),
  }),
  GITLAB_CI: (read) => ({
    commit: read('CI_MERGE_REQUEST_SOURCE_BRANCH_SHA') ?? read('CI_COMMIT_SHA'),
    branch: read('CI_MERGE_REQUEST_SOURCE_BRANCH_NAME') ?? read('CI_COMMIT_REF_NAME'),
    ciUrl: read('CI_PIPELINE_URL'),
    job: read('CI_PIPELINE_ID'),
  }),
  CIRCLECI: (read) => ({
    commit: read('CIRCLE_SHA1'),
    branch: read('CIRCLE_BRANCH') ?? read('CIRCLE_TAG'),
    ciUrl: read('CIRCLE_BUILD_URL'),
    job: read('CIRCLE_WORKFLOW_ID'),
  }),
  BUILDKITE: (read) => ({
    branch: read('BUILDKITE_BRANCH'),
    ciUrl: read('BUILDKITE_BUILD_URL'),
    job: read('BUILDKITE_BUILD_ID'),
  }),
  JENKINS_URL: (read) => ({
    branch: read('CHANGE_BRANCH') ?? read('BRANCH_NAME') ?? read('GIT_BRANCH')?.replace(/^origin\//, ''),
    ciUrl: read('BUILD_URL'),
    job: read('BUILD_TAG'),
  }),
};

/** What is given wins over the CI service's variables, and those over git. An empty value counts as none. */
export function originOf(root: string, given: Origin): Origin {
  const service = Object.entries(SERVICES).find(([mark]) => variable(mark))?.[1](variable);
  const checkout = checkoutOf(root);
  // A CI job's own edits, such as a version stamp, are the same in every run of the commit.
  const isWorkingTree = !given.commit && !service && !variable('CI');
  return {
    commit: given.commit || service?.commit || checkout.commit,
    dirty:
      isWorkingTree && Boolean(askGit(root, ['status', '--porcelain', '--untracked-files=no', '--', ':/', ':!.hover'])),
    branch: given.branch || service?.branch || checkout.branch || branchAtHead(root),
    ciUrl: given.ciUrl || service?.ciUrl,
    job: given.job || service?.job || undefined,
  };
}

/** For a pull request GITHUB_SHA is a merge commit, which no developer has. */
function pullRequestHead(eventFile: string | undefined): string | undefined {
  try {
    return eventFile && JSON.parse(readFileSync(eventFile, 'utf8')).pull_request?.head?.sha;
  } catch {
    return undefined;
  }
}

function branchAtHead(root: string): string | undefined {
  return askGit(root, ['for-each-ref', '--points-at=HEAD', '--format=%(refname)', 'refs/heads', 'refs/remotes'])
    ?.split('\n')
    .map((ref) => ref.replace(/^refs\/(heads|remotes\/[^/]+)\//, ''))
    .find((name) => name !== '' && name !== 'HEAD');
}
