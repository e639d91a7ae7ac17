const HOOK_NAMES = ['session-start', 'user-prompt', 'stop', 'push-gate', 'stage-spec'] as const;
export type HookName = (typeof HOOK_NAMES)[number];

export const hookNamed = (word: string | undefined) => HOOK_NAMES.find((name) => name === word);

/** How long a gate may run the specs, unless `--timeout` says otherwise. */
export const GATE_SECONDS = 600;

/** What follows a hook's name in its command. */
export interface HookOptions {
  verify: boolean;
  /** The app's folder, from the folder where Claude Code was started. */
  root?: string;
  /** The name of the MCP server, which is part of its prompts' names. */
  server: string;
  seconds: number;
}

/** Read by hand, as loading `util.parseArgs` would be a noticeable part of a hook's time. */
export function readHookOptions(args: string[]): HookOptions {
  const words = args.flatMap((word) => word.split(/(?<=^--\w+)=/));
  const given = (flag: string) => (words.includes(flag) ? words[words.indexOf(flag) + 1] : undefined);
  const seconds = Number(given('--timeout'));
  return {
    verify: words.includes('--verify'),
    root: given('--root'),
    server: (given('--server') ?? 'hover').replace(/[^\w-]/g, '_'),
    seconds: seconds > 0 ? seconds : GATE_SECONDS,
  };
}
