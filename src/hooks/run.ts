import { existsSync, realpathSync, writeFileSync } from 'node:fs';
import { resolve } from 'node:path';
import { findRoot } from '../project/root.ts';
import { readOverview } from '../wiki/overview.ts';
import { describeHealth } from './health.ts';
import { nudge } from './nudge/nudge.ts';
import { type HookName, readHookOptions } from './options.ts';
import { orient } from './orientation.ts';
import { type HookCall, type HookInput, type HookOutput, tellUser } from './protocol.ts';
import { mayPush } from './push/sieve.ts';

const DEADLINE_MS = 2000;
const LONGEST_INPUT = 32 * 2 ** 20;

type Gates = typeof import('./gates/index.ts');
type Hook = (call: HookCall, gates: () => Promise<Gates>) => HookOutput | Promise<HookOutput>;

const HOOKS: Record<HookName, Hook> = {
  'session-start': orient,
  'user-prompt': nudge,
  stop: async (call, gates) =>
    call.verify ? (await gates()).stopGate(call) : tellUser(describeHealth(readOverview(call.root, { hurried: true }))),
  async 'push-gate'(call, gates) {
    const { tool_input, cwd = call.root } = call.input;
    const command = tool_input?.command;
    return typeof command === 'string' && mayPush(command, cwd) ? (await gates()).pushGate(call, command) : {};
  },
  'stage-spec': async (call, gates) => (await gates()).stageSpec(call),
};

/** Answers one event from stdin. Whatever goes wrong, it prints `{}` and exits with 0, so a session goes on. */
export function runHook(name: HookName, args: string[]): void {
  const options = readHookOptions(args);
  const answer = (output: HookOutput) => {
    const json = JSON.stringify(output).replaceAll('/mcp__hover__', `/mcp__${options.server}__`);
    // Unlike process.stdout, this needs no stream to be set up and has finished when it returns.
    try {
      writeFileSync(1, `${json}\n`);
    } finally {
      process.exit(0);
    }
  };
  process.on('uncaughtException', () => answer({}));
  const deadline = setTimeout(answer, DEADLINE_MS, {});
  // A gate keeps a deadline of its own, and says so when it passes.
  const gates = () => {
    clearTimeout(deadline);
    return import('./gates/index.ts');
  };

  let text = '';
  process.stdin.setEncoding('utf8').on('data', (chunk) => {
    text += chunk;
    if (text.length > LONGEST_INPUT) answer({});
  });
  process.stdin.on('end', async () => {
    try {
      const input: HookInput = JSON.parse(text.trim());
      if (input?.constructor !== Object) return answer({});
      const root = rootFor(input, options.root);
      answer(await HOOKS[name]({ ...options, input, root }, gates));
    } catch {
      answer({});
    }
  });
}

/** The agent's `cd` moves `cwd`, and the MCP server stays with the project where the session began. */
function rootFor({ cwd }: HookInput, given: string | undefined): string {
  const folder = realpathSync(resolve(process.env.CLAUDE_PROJECT_DIR || cwd || '.', given ?? '.'));
  return given !== undefined || existsSync(`${folder}/.hover`) ? folder : findRoot(folder);
}
