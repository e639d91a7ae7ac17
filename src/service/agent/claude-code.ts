import { once } from 'node:events';
import { mkdtemp, rm, writeFile } from 'node:fs/promises';
import { homedir, tmpdir } from 'node:os';
import { join, resolve } from 'node:path';
import { createInterface } from 'node:readline';
import type { Readable } from 'node:stream';
import spawn from 'cross-spawn';
import killTree from 'tree-kill';
import { LONGEST_CALL } from '../../plugins/modes/tool-server.ts';
import { isExecutable, onPath } from '../../project/browser-path.ts';
import { HoverError, messageOf } from '../../project/errors.ts';
import { within } from '../../support/activity.ts';
import { eventsIn } from './claude-stream.ts';
import type { AgentDriver, AgentRun } from './driver.ts';

const GRACE = 2000;

export const claudeCode: AgentDriver = {
  check() {
    const name = 'Claude Code';
    return findClient() ? { name, available: true } : { name, available: false, problem: whyMissing() };
  },

  toolName: (server, tool) => `mcp__${server}__${tool}`,

  async *run(run) {
    const client = findClient();
    if (!client) throw new HoverError(whyMissing());
    // A command line would show the token to every user of this machine.
    const scratch = await mkdtemp(join(tmpdir(), 'hover-agent-'));
    try {
      yield* converse(client, await argumentsFor(run, scratch), run);
    } finally {
      await rm(scratch, { recursive: true, force: true, maxRetries: 3 });
    }
  },
};

function findClient(): string | undefined {
  const chosen = process.env.HOVER_CLAUDE?.trim();
  if (chosen) return [resolve(chosen)].find(isExecutable);
  const names = process.platform === 'win32' ? ['claude.exe', 'claude.cmd'] : ['claude'];
  // An editor that starts the dev server often lacks the PATH of a shell.
  const installed = (name: string) => ['.local/bin', '.claude/local'].map((folder) => join(homedir(), folder, name));
  return [...names.flatMap(onPath), ...names.flatMap(installed)].find(isExecutable);
}

function whyMissing(): string {
  const chosen = process.env.HOVER_CLAUDE?.trim();
  return chosen
    ? `HOVER_CLAUDE is "${chosen}", which is not an executable file. Point it at Claude Code, or unset it.`
    : 'Claude Code was not found. Install it with `npm install -g @anthropic-ai/claude-code`, or set HOVER_CLAUDE to its path. Record and Fix work without it.';
}

async function argumentsFor(run: AgentRun, scratch: string): Promise<string[]> {
  const { servers, instructions, sessionId, model = 'sonnet', maxBudgetUsd } = run;
  const [config, prompt] = [join(scratch, 'mcp.json'), join(scratch, 'instructions.md')];
  // Without a timeout of its own, an HTTP call that says nothing for a minute is given up, and a proof can take longer.
  const entries = Object.entries(servers).map(([name, server]) => [
    name,
    { type: 'http', timeout: LONGEST_CALL, ...server },
  ]);
  await writeFile(config, JSON.stringify({ mcpServers: Object.fromEntries(entries) }));
  await writeFile(prompt, instructions);
  return [
    ...['-p', '--output-format', 'stream-json', '--verbose', '--model', model],
    ...['--mcp-config', config, '--strict-mcp-config', '--tools', '', '--disable-slash-commands'],
    ...['--allowedTools', ...Object.keys(servers).map((name) => `mcp__${name}`)],
    // A resumed conversation would otherwise keep the instructions of the mode that it began in.
    ...['--append-system-prompt-file', prompt, '--system-prompt-snapshot', 'off'],
    // The project's hooks are for its coding agent.
    ...['--setting-sources', 'user'],
    ...(sessionId ? ['--resume', sessionId] : []),
    ...(maxBudgetUsd === undefined ? [] : ['--max-budget-usd', String(maxBudgetUsd)]),
  ];
}

async function* converse(client: string, args: string[], { prompt, cwd, signal, spentUsd }: AgentRun) {
  signal.throwIfAborted();
  // The dev server may itself have been started by Claude Code, whose mark says that this is a nested session.
  const { CLAUDECODE, ...env } = process.env;
  // With attachments, "@path" in a prompt would read that file.
  const child = spawn(client, args, { cwd, env: { ...env, CLAUDE_CODE_DISABLE_ATTACHMENTS: '1' }, windowsHide: true });
  const exited = once(child, 'close').then(
    ([code, signalName]) => `it ended with ${signalName ?? `code ${code}`}`,
    (error) => messageOf(error),
  );
  let complaint = '';
  child.stderr?.on('data', (chunk) => {
    complaint = (complaint + chunk).slice(-1000);
  });
  child.stdin?.on('error', () => {}).end(prompt);
  const lines = createInterface({ input: child.stdout as Readable, signal });
  try {
    for await (const line of lines)
      for (const event of eventsIn(line, spentUsd)) {
        // It writes the conversation down as it exits, and a follow-up needs that.
        if (event.kind === 'session_end') await within(GRACE, exited);
        yield event;
        if (event.kind === 'session_end') return;
      }
    signal.throwIfAborted();
    const how = await exited;
    throw new HoverError(`Claude Code stopped early: ${complaint.trim() || how}`);
  } finally {
    child.stdout?.resume();
    for (const name of ['SIGTERM', 'SIGKILL']) {
      if (child.pid === undefined || child.exitCode !== null || child.signalCode !== null) break;
      // On Windows the child is a shell that npm's shim runs in.
      if (process.platform === 'win32') killTree(child.pid, () => {});
      else child.kill(name as NodeJS.Signals);
      await within(GRACE, exited);
    }
  }
}
