import { realpathSync } from 'node:fs';
import { resolve } from 'node:path';
import { askGit } from '../../project/git.ts';
import { isInside } from '../../project/paths.ts';
import { folderAfter, type Invocation, invocationsIn, isComputed, withArguments } from './commands.ts';
import { afterOptions, programName } from './wrappers.ts';

const VALUED_OPTIONS = '-C -c --git-dir --work-tree --namespace --config-env --attr-source';
const PUSHING = ['push', 'send-pack', 'http-push'];
const DEEPEST_ALIAS = 8;

interface Search {
  /** The project, whose git settings apply where a command's own folder cannot be told. */
  root: string;
  mentionsPush: boolean;
  /** The git aliases that the command line itself defines. */
  aliases: Map<string, string>;
  depth: number;
}

/** Whether a shell command, started in `cwd`, may push the repository that holds the project. Nothing of it is run. */
export function pushesProject(command: string, cwd: string, root: string): boolean {
  const search = { root, mentionsPush: /\bpush\b/.test(command), aliases: new Map(), depth: 0 };
  return scriptPushes(command, cwd, search);
}

function scriptPushes(script: string, cwd: string | undefined, search: Search): boolean {
  if (search.depth > DEEPEST_ALIAS) return false;
  const deeper = { ...search, depth: search.depth + 1 };
  return invocationsIn(script, cwd).some((invocation) => pushes(invocation, deeper));
}

function pushes({ words: [first = '', ...args], cwd: start }: Invocation, search: Search): boolean {
  const program = programName(first);
  const [name = '', ...rest] = program === 'git-push' ? ['push', ...args] : afterOptions(args, VALUED_OPTIONS);
  const isGit = ['git', 'git-push', 'hub'].includes(program);
  // `"$GIT" push` and `$(which git) push`
  if (!isGit && !(isComputed(first) && name === 'push')) return false;

  const options = args.slice(0, Math.max(args.length - rest.length - 1, 0));
  if ([...options, rest[0]].some((word) => word === '--help' || word === '-h')) return false;
  const cwd = options.reduce((folder, word, at) => {
    if (word.startsWith('--git-dir')) return undefined;
    return options[at - 1] === '-C' ? folderAfter(folder, word) : folder;
  }, start);
  for (const option of options) defineAlias(option.split(/=(.*)/s), search);

  if (PUSHING.includes(name) || (name === 'subtree' && rest.includes('push'))) return !isElsewhere(cwd, search.root);
  if (isComputed(name)) return search.mentionsPush;
  if (name === 'config') defineAlias(afterOptions(rest.slice(rest[0] === 'set' ? 1 : 0)), search);
  const script = scriptRunBy(name, rest) ?? aliasScript(name, rest, cwd, search);
  return script !== undefined && scriptPushes(script, cwd, search);
}

function defineAlias([key = '', value]: string[], { aliases }: Search): void {
  if (/^alias\./i.test(key) && value) aliases.set(key.toLowerCase(), value);
}

function scriptRunBy(name: string, args: string[]): string | undefined {
  if (name === 'submodule' && args.includes('foreach')) {
    return afterOptions(args.slice(args.indexOf('foreach') + 1)).join(' ');
  }
  if (name !== 'rebase') return undefined;
  const words = args.flatMap((word) => word.split(/(?<=^--exec)=/));
  return words.filter((_, at) => words[at - 1] === '-x' || words[at - 1] === '--exec').join('\n');
}

function aliasScript(name: string, args: string[], cwd: string | undefined, search: Search): string | undefined {
  const key = `alias.${name.toLowerCase()}`;
  const configured = (folder: string | undefined) => folder && askGit(folder, ['config', '--get', key])?.trim();
  const alias = search.aliases.get(key) ?? (configured(cwd) || configured(search.root));
  if (!alias) return undefined;
  search.mentionsPush ||= /\bpush\b/.test(alias);
  return withArguments(alias.startsWith('!') ? alias.slice(1) : `git ${alias}`, args);
}

/** Only a repository that is known to be unrelated is exempt. Another worktree or a submodule of ours is not. */
function isElsewhere(cwd: string | undefined, root: string): boolean {
  const [theirs, ours] = [cwd, root].map((folder) => {
    const path = folder && askGit(folder, ['rev-parse', '--git-common-dir'])?.trim();
    return path && realpathSync(resolve(folder, path));
  });
  return Boolean(theirs && ours && !isInside(ours, theirs) && !isInside(root, theirs));
}
