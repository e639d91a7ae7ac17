import { join, resolve, sep } from 'node:path';
import { GATE_SECONDS, type HookName, type HookOptions, hookNamed, readHookOptions } from '../../hooks/options.ts';
import { HoverError } from '../../project/errors.ts';
import { isRecord } from '../../project/files.ts';
import { portablePath } from '../../project/paths.ts';
import { parseJson } from '../edit/json.ts';
import { shown } from '../edit/text.ts';
import { scriptOf } from '../setup/bins.ts';
import type { Layout } from '../setup/layout.ts';

export const BIN = 'hover-hook';
// biome-ignore lint/suspicious/noTemplateCurlyInString: Claude Code's shell expands it
const PROJECT_DIR = '${CLAUDE_PROJECT_DIR}';
const QUICK_SECONDS = 15;
/** Claude Code lets a tool run when its hook times out, so a gate has to give up first. */
const GATE_MARGIN_SECONDS = 30;

export interface Entry {
  event: string;
  name: HookName;
  matcher?: string;
  command: string;
  timeout?: number;
}

/** One of our handlers in a settings file. */
export interface Installed extends Entry {
  path: ['hooks', string, number, 'hooks', number];
  handler: Record<string, unknown>;
  /** `hover-hook`, or the path of its script. */
  program: string;
  /** What stands before the program, such as `node`. */
  runner: string[];
  options: HookOptions;
}

export interface Wishes {
  gate: boolean;
  server: string;
  seconds: number;
}

export const settingsFile = (workspace: string, name = 'settings.json') => join(workspace, '.claude', name);

const escaped = (text: string) => text.replace(/["$`\\]/g, '\\$&');
const quoted = (word: string) => (/^[\w./-]+$/.test(word) ? word : `"${escaped(word)}"`);

/** Hooks run wherever the agent last changed folder to, so a path starts from the project's. */
function programOf(layout: Layout): string {
  const script = scriptOf(layout, BIN, `${BIN}.cjs`);
  if (!script) return BIN;
  if (script.isLocal) return `node "${PROJECT_DIR}/${escaped(portablePath(layout.workspace, script.file))}"`;
  return `node ${quoted(script.file.split(sep).join('/'))}`;
}

export function wantedEntries(layout: Layout, { gate, server, seconds }: Wishes): Entry[] {
  const root = portablePath(layout.workspace, layout.root);
  const shared = [...(root ? ['--root', root] : []), ...(server === 'hover' ? [] : ['--server', server])];
  const entry = (event: string, name: HookName, flags: string[] = [], timeout = QUICK_SECONDS): Entry => {
    const command = [programOf(layout), ...[name, ...flags, ...shared].map(quoted)].join(' ');
    return { event, name, command, timeout };
  };
  const starting = [entry('SessionStart', 'session-start'), entry('UserPromptSubmit', 'user-prompt')];
  if (!gate) return [...starting, entry('Stop', 'stop')];
  const limit = seconds === GATE_SECONDS ? [] : ['--timeout', String(seconds)];
  const timeout = seconds + GATE_MARGIN_SECONDS;
  return [
    ...starting,
    entry('Stop', 'stop', ['--verify', ...limit], timeout),
    // A matcher sees only the tool's name, and an `if` misses `git -C . push`, so the hook reads each command itself.
    { ...entry('PreToolUse', 'push-gate', limit, timeout), matcher: 'Bash|PowerShell' },
    { ...entry('PostToolUse', 'stage-spec'), matcher: `mcp__${readHookOptions(shared).server}__crystallize_spec` },
  ];
}

/** Claude Code passes over a whole settings file for one comment or trailing comma, without a word. */
export function parseSettings(file: string, text: string): Record<string, unknown> {
  const settings = parseJson(file, text);
  try {
    parseJson(file, text, { strict: true });
  } catch (error) {
    throw new HoverError(
      `Claude Code ignores settings that hold a comment or a trailing comma. ${(error as Error).message}`,
    );
  }
  const needed = lackIn(settings.hooks ?? {});
  if (needed) throw new HoverError(`${shown(file)} needs ${needed}. Fix that and try again.`);
  return settings;
}

function lackIn(hooks: unknown): string | undefined {
  if (!isRecord(hooks)) return 'an object as "hooks"';
  const event = Object.keys(hooks).find((key) => !Array.isArray(hooks[key]));
  if (event !== undefined) return `an array as "${event}" in "hooks"`;
  // Claude Code skips a malformed entry of other events, and for this one runs no hook at all.
  const isSound = ((hooks.PreToolUse ?? []) as unknown[]).every(
    (group) => isRecord(group) && Array.isArray(group.hooks),
  );
  return isSound ? undefined : 'a "hooks" array in each entry of "PreToolUse"';
}

const WORD = /(?:"(?:\\.|[^"\\])*"|'[^']*'|[^\s"'])+/g;
const QUOTED = /"((?:\\.|[^"\\])*)"|'([^']*)'/g;
const RUNNER = /^(node(\.exe)?|npx|pnpm|yarn|bunx|exec|-.*)$/;

/** The words of a command that starts one program. With a pipe or a second command it is its author's own. */
function wordsOf({ command, args }: Record<string, unknown>): string[] {
  if (typeof command !== 'string') return [];
  if (Array.isArray(args)) return [command, ...args.map(String)];
  if (/[;&|<>\n]/.test(command.trim().replace(QUOTED, ''))) return [];
  const unquote = (_: string, double?: string, single = '') => double?.replace(/\\(["$`\\])/g, '$1') ?? single;
  return (command.match(WORD) ?? []).map((word) => word.replace(QUOTED, unquote));
}

export function locate(workspace: string, path: string): string {
  return resolve(workspace, path.replace(/^\$\{?CLAUDE_PROJECT_DIR\}?/, '.'));
}

/** Our handlers for the app in `root`, in the order of the file. Those of another app in the monorepo are not. */
export function installedIn(settings: Record<string, unknown>, { workspace, root }: Layout): Installed[] {
  const found: Installed[] = [];
  for (const [event, groups] of Object.entries((settings.hooks ?? {}) as Record<string, unknown[]>)) {
    for (const [groupAt, group] of groups.entries()) {
      if (!isRecord(group) || !Array.isArray(group.hooks)) continue;
      for (const [handlerAt, handler] of group.hooks.entries()) {
        const words = isRecord(handler) ? wordsOf(handler) : [];
        const at = words.findIndex((word) => !RUNNER.test(word.replace(/^.*[\\/]/, '')));
        const [program = '', subcommand, ...args] = words.slice(at);
        const name = hookNamed(subcommand);
        const options = readHookOptions(args);
        if (!name || !/(^|[\\/])hover-hook(\.c?js|\.cmd)?$/.test(program)) continue;
        if (locate(workspace, options.root ?? '.') !== root) continue;
        const { command, timeout } = handler;
        const path: Installed['path'] = ['hooks', event, groupAt, 'hooks', handlerAt];
        const matcher = typeof group.matcher === 'string' ? group.matcher : undefined;
        found.push({
          event,
          name,
          matcher,
          command,
          timeout,
          path,
          handler,
          program,
          runner: words.slice(0, at),
          options,
        });
      }
    }
  }
  return found;
}

export const isGate = ({ name, options }: Installed) => name === 'push-gate' || (name === 'stop' && options.verify);
