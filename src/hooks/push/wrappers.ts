/** A command that another one starts: its words, or shell source. `elsewhere` means in a folder that we cannot tell. */
export interface Inner {
  command: string[] | string;
  elsewhere?: boolean;
}

interface Wrapper {
  /** The options that take the next word as their value. */
  valued?: string;
  /** How many operands come before the command. */
  operands?: number;
}

/** Programs that run the rest of their arguments. */
const WRAPPERS = new Map<string, Wrapper>(
  Object.entries({
    arch: {},
    builtin: {},
    caffeinate: { valued: '-t -w' },
    chronic: {},
    command: {},
    'cross-env': {},
    doas: { valued: '-u -C' },
    dotenv: { valued: '-e -v' },
    env: { valued: '-u --unset -C --chdir -P' },
    exec: { valued: '-a' },
    flock: { valued: '-w --timeout -E', operands: 1 },
    gtimeout: { valued: '-k --kill-after -s --signal', operands: 1 },
    ionice: { valued: '-c -n' },
    nice: { valued: '-n --adjustment' },
    noglob: {},
    nohup: {},
    npx: { valued: '-p --package' },
    setsid: {},
    'ssh-agent': { valued: '-a -t' },
    sshpass: { valued: '-p -f -d' },
    stdbuf: { valued: '-i -o -e' },
    sudo: { valued: '-u --user -g --group -C -D --chdir -h -p -T' },
    time: { valued: '-f --format -o --output' },
    timeout: { valued: '-k --kill-after -s --signal', operands: 1 },
    unbuffer: {},
    watch: { valued: '-n --interval' },
    winpty: {},
    xargs: { valued: '-a -d -E -I -L -n -P -s' },
    xcrun: {},
  }),
);

const SHELL = /^(ba|da|z|k|a|fi)?sh$/;
/** Programs that take shell source after an option, and that option. */
const SCRIPT_OPTIONS: [program: RegExp, option: RegExp][] = [
  [SHELL, /^-[a-z]*c[a-z]*$/],
  [/^(su|script|flock|npx)$/, /^(-[a-z]*c|--command|--call)$/],
  [/^env$/, /^(-S|--split-string)$/],
  [/^(cmd|pwsh|powershell)$/, /^(\/\/?c|-c|-command)$/i],
];

/** `/usr/bin/git` and `C:\Git\GIT.EXE` are both `git`. */
export function programName(word: string): string {
  return word
    .replace(/^.*[\\/]/s, '')
    .toLowerCase()
    .replace(/\.(exe|cmd)$/, '');
}

/** The words from the first operand on. */
export function afterOptions(args: string[], valued = ''): string[] {
  const takesValue = valued.split(' ');
  let at = 0;
  while (args[at]?.startsWith('-')) at += takesValue.includes(args[at] as string) ? 2 : 1;
  return args.slice(at);
}

export function readsScriptFromInput([first = '', ...args]: string[]): boolean {
  return SHELL.test(programName(first)) && (args.includes('-s') || afterOptions(args, '-o').length === 0);
}

/** The file that a command runs as a shell script, if it may be one. */
export function fileRunBy([first = '', ...args]: string[]): string | undefined {
  if (first === '.' || first === 'source' || SHELL.test(programName(first))) return afterOptions(args, '-o')[0];
  return first.includes('/') ? first : undefined;
}

export function innerCommands([first = '', ...args]: string[]): Inner[] {
  const program = programName(first);
  const option = SCRIPT_OPTIONS.find(([name]) => name.test(program))?.[1];
  const scriptAt = option ? args.findIndex((word) => option.test(word)) : -1;
  if (scriptAt >= 0) {
    const rest = afterOptions(args.slice(scriptAt + 1), '-o');
    return [{ command: SHELL.test(program) ? (rest[0] ?? '') : rest.join(' ') }];
  }
  if (program === 'trap') return [{ command: args[0] ?? '', elsewhere: true }];
  if (program === 'find') {
    return args.flatMap((word, at) =>
      /^-(exec|ok)(dir)?$/.test(word) ? { command: args.slice(at + 1), elsewhere: true } : [],
    );
  }
  if (/^(npm|pnpm|yarn|bundle)$/.test(program) && args[0] === 'exec') return [{ command: afterOptions(args.slice(1)) }];

  const wrapper = WRAPPERS.get(program);
  if (!wrapper || (program === 'command' && /^-p?[vV]/.test(args[0] ?? ''))) return [];
  const rest = afterOptions(args, wrapper.valued).slice(wrapper.operands);
  const command = rest.slice(rest.findIndex((word) => !/^\w+=/.test(word)));
  const before = args.slice(0, args.length - command.length);
  const elsewhere = before.some((word) => /^(-[CD]|--chdir|GIT_DIR=)/.test(word));
  return [{ command: program === 'watch' ? command.join(' ') : command, elsewhere }];
}
