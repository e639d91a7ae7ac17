import { resolve } from 'node:path';
import { packageScripts, shellScriptAt } from './script-files.ts';

/** Everyday commands that git has built in. An alias cannot take the name of one. */
const HARMLESS =
  /\bgit +(add|blame|branch|checkout|clone|commit|diff|fetch|grep|init|log|ls-files|merge|mv|pull|remote|reset|restore|rev-parse|rm|show|stash|status|switch|tag|worktree)(?=\s|$)/g;
const RUNS_FILE =
  /(?:^|[\s;&|(])(?:((?:\.\.?\/|\/)[\w./-]+|[\w./-]+\.sh)|(?:(?:ba|z)?sh|source) +([\w./-]+))(?=$|[\s;&|)])/g;
const DEEPEST = 3;
const MOST_FILES = 8;

/** False for nearly all commands that do not push, which spares them the loading of a shell parser. */
export function mayPush(command: string, cwd: string, depth = 0): boolean {
  const unquoted = command.replace(/\\\r?\n|["'\\]/g, '');
  if (/push|git(?![\w/])/i.test(unquoted.replace(HARMLESS, '')) || command.includes("$'")) return true;
  if (depth >= DEEPEST) return false;
  const moved = /(?:\bcd|--prefix|--cwd|--dir|-C)[ =]+([\w./-]+)/.exec(unquoted)?.[1];
  return [cwd, ...(moved ? [resolve(cwd, moved)] : [])].some((folder) =>
    scriptsNamedIn(unquoted, folder).some((script) => mayPush(script, folder, depth + 1)),
  );
}

function scriptsNamedIn(command: string, cwd: string): string[] {
  const files = [...command.matchAll(RUNS_FILE)].slice(0, MOST_FILES);
  const scripts = /\b(npm|pnpm|yarn|bun)\b/.test(command) ? packageScripts(cwd)?.scripts : undefined;
  const words = new Set(command.split(/[\s;&|()]+/));
  return [
    ...files.flatMap(([, path, operand = '']) => shellScriptAt(cwd, path ?? operand) ?? []),
    ...[...(scripts ?? [])].flatMap(([name, script]) =>
      words.has(name) || words.has(name.replace(/^(pre|post)/, '')) ? script : [],
    ),
  ];
}
