import { homedir } from 'node:os';
import { resolve } from 'node:path';
import { type Command, forEachChild, parse, type SyntaxNode } from 'unbash';
import { packageScripts, shellScriptAt } from './script-files.ts';
import { afterOptions, fileRunBy, innerCommands, programName, readsScriptFromInput } from './wrappers.ts';

/** A program that a shell command would start. What only running it could tell stays as typed, as in `$(which git)`. */
export interface Invocation {
  words: string[];
  /** Undefined when that cannot be told. */
  cwd: string | undefined;
}

interface Shell {
  cwd: string | undefined;
  variables: Map<string, string>;
  aliases: Map<string, string>;
  depth: number;
  found: Invocation[];
}

/** Ends aliases and variables that refer to themselves. */
const DEEPEST = 12;
/** Ends scripts that each start several others. */
const MOST_INVOCATIONS = 20_000;
const FOLDER_OPTIONS = '--prefix --cwd --dir -C';
const OWN_SHELL = ['Subshell', 'CommandExpansion', 'ProcessSubstitution', 'Function'];

export const isComputed = (word: string) => /[$`]/.test(word);

export function folderAfter(cwd: string | undefined, path: string): string | undefined {
  if (cwd === undefined || isComputed(path) || path === '-') return undefined;
  return resolve(cwd, path.replace(/^~(?=\/|$)/, homedir()));
}

/** Every program that a command line may start, whichever branches it takes. Nothing is run. */
export function invocationsIn(source: string, cwd: string | undefined): Invocation[] {
  const shell: Shell = { cwd, variables: new Map(), aliases: new Map(), depth: 0, found: [] };
  readScript(source, shell);
  return shell.found;
}

function readScript(source: string, shell: Shell): void {
  if (shell.depth >= DEEPEST || shell.found.length > MOST_INVOCATIONS) return;
  shell.depth++;
  const script = parse(source);
  visit(script, shell);
  // What bash would refuse may be sound zsh or PowerShell, so each part that could be a command is read by itself.
  if (script.errors?.length) for (const part of source.split(/[;&|{}()\n]+/)) visit(parse(part), shell);
  shell.depth--;
}

function visit(node: SyntaxNode, shell: Shell, piped: string[] = []): void {
  if (node.type === 'Pipeline' && node.commands.length > 1) {
    for (const [at, stage] of node.commands.entries()) {
      visit(stage, { ...shell }, textsOf(node.commands[at - 1], shell));
    }
    return;
  }
  const inner = OWN_SHELL.includes(node.type) ? { ...shell } : shell;
  forEachChild(node, (child) => visit(child, inner));
  if (node.type === 'Assignment' && node.value.type === 'Word') {
    shell.variables.set(node.name, expanded(node.value.value, shell));
  }
  if (node.type === 'Command') run(wordsOf(node, shell), shell, [...piped, ...inputOf(node, shell)]);
}

function expanded(text: string, { variables }: Shell): string {
  return text.replace(/\$(\w+)|\$\{(\w+)\}/g, (typed, bare, braced) => variables.get(bare ?? braced) ?? typed);
}

function wordsOf({ name, args }: Command, shell: Shell): string[] {
  return [...(name ? [name] : []), ...args].flatMap((word) => {
    if (word.type === 'Assignment') return word.text;
    const value = expanded(word.value, shell);
    return /^\$\{?\w+\}?$/.test(word.text) ? value.split(/\s+/).filter(Boolean) : value;
  });
}

function inputOf({ redirects }: Command, shell: Shell): string[] {
  return redirects.flatMap((redirect) => {
    if (redirect.type === 'HereDoc') return redirect.body.text;
    return redirect.type === 'HereString' ? expanded(redirect.target?.value ?? '', shell) : [];
  });
}

/** What a stage of a pipeline prints, where its own text shows that. */
function textsOf(stage: SyntaxNode | undefined, shell: Shell): string[] {
  if (stage?.type !== 'Command') return [];
  const [program, ...args] = wordsOf(stage, shell);
  if (program !== 'echo' && program !== 'printf') return inputOf(stage, shell);
  const printed = args.filter((word) => !/^(-[neE]+|%s(\\n)?)$/.test(word));
  return [printed.join(' ').replaceAll('\\n', '\n')];
}

function run(words: string[], shell: Shell, input: string[]): void {
  const [first, ...args] = words;
  if (first === undefined) return;
  const alias = shell.aliases.get(first);
  if (alias) readScript(withArguments(alias, args), { ...shell, aliases: new Map() });
  // It chooses another repository than the working directory's.
  const cwd = shell.variables.has('GIT_DIR') ? undefined : shell.cwd;
  shell.found.push({ words, cwd });

  const program = programName(first);
  if (program === 'cd' || program === 'pushd') shell.cwd = folderAfter(shell.cwd, args.at(-1) ?? '~');
  else if (program === 'popd') shell.cwd = undefined;
  else if (program === 'eval') readScript(args.join(' '), shell);
  else if (program === 'alias') {
    for (const [name = '', ...value] of args.map((word) => word.split('='))) shell.aliases.set(name, value.join('='));
  } else if (readsScriptFromInput(words)) for (const script of input) readScript(script, { ...shell });
  else runScripts(words, shell);

  const more = program === 'xargs' ? input.flatMap((text) => text.trim().split(/\s+/)) : [];
  for (const { command, elsewhere } of innerCommands([...words, ...more])) {
    const inner = { ...shell, cwd: elsewhere ? undefined : shell.cwd };
    if (typeof command === 'string') readScript(command, inner);
    else run(command, inner, input);
  }
}

/** Follows a command into the shell script or the package.json scripts that it names. */
function runScripts(words: string[], shell: Shell): void {
  const [first = '', ...args] = words;
  if (shell.cwd === undefined) return;
  const file = fileRunBy(words);
  if (file) readScript(shellScriptAt(shell.cwd, file) ?? '', { ...shell });
  if (!/^(npm|pnpm|yarn|bun)$/.test(programName(first))) return;

  const split = args.flatMap((word) => word.split(/(?<=^--\w+)=/));
  const moved = split.find((_, at) => FOLDER_OPTIONS.split(' ').includes(split[at - 1] ?? ''));
  const [verb = '', ...rest] = afterOptions(split, FOLDER_OPTIONS);
  const name = /^run(-script)?$/.test(verb) ? afterOptions(rest, FOLDER_OPTIONS)[0] : verb;
  const found = packageScripts(resolve(shell.cwd, moved ?? '.'));
  for (const key of [`pre${name}`, `${name}`, `post${name}`])
    readScript(found?.scripts.get(key) ?? '', { ...shell, cwd: found?.folder });
}

/** Shell source that gives a command more arguments, each of which stays one word. */
export function withArguments(command: string, args: string[]): string {
  return [command, ...args.map((word) => `'${word.replaceAll("'", `'\\''`)}'`)].join(' ');
}
