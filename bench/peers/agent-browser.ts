import { execFile } from 'node:child_process';
import { chmodSync } from 'node:fs';
import { join } from 'node:path';
import { promisify } from 'node:util';
import { CONTAINER_TAGS } from '../batches.ts';
import { isRoot } from '../connection.ts';
import type { Peer, Step } from '../types.ts';

const folder = join(import.meta.dirname, 'node_modules/agent-browser');
// A global install links the native program directly, which saves starting Node for each command.
const program = join(folder, 'bin', `agent-browser-${process.platform}-${process.arch}`);

const quote = (text: string) => JSON.stringify(text);
const waitFor = (text: string) => `wait --text ${quote(text)}`;

function commandOf(step: Step): string {
  const { role, name, within } = step;
  if (within) {
    const container = `//${CONTAINER_TAGS[within.role]}[.//*[.='${within.text}']]`;
    return `click ${quote(`xpath=${container}//*[self::button or self::a][normalize-space()='${name}']`)}`;
  }
  // Chrome names a field by its label as styled, perhaps in capitals.
  if (step.do === 'fill') return `find role ${role} fill ${quote(step.value)} --name ${quote(name)}`;
  return `find role ${role} click --name ${quote(name)} --exact`;
}

/** Its commands do not wait for their control, so the agent has to say what to wait for. */
export const peer: Peer = {
  name: 'agent-browser',
  folder,
  async connect({ browser, cwd }) {
    chmodSync(program, 0o755);
    const env = {
      PATH: process.env.PATH,
      HOME: cwd,
      AGENT_BROWSER_SOCKET_DIR: cwd,
      AGENT_BROWSER_EXECUTABLE_PATH: browser,
      AGENT_BROWSER_NO_VERSION_CHECK: '1',
      ...(isRoot && { AGENT_BROWSER_ARGS: '--no-sandbox' }),
    };
    const run = async (...args: string[]) =>
      (await promisify(execFile)(program, args, { cwd, env, maxBuffer: 2 ** 28 })).stdout;
    return {
      definitions: await run('skills', 'get', 'core'),
      call: (tool, args = {}) => run(tool, '--bail', ...(args.commands as string[])),
      close: async () => void (await run('close')),
    };
  },
  drive(call) {
    const batch = (commands: string[]) => call('batch', { commands });
    return {
      open: (url, reads) => batch([`open ${url}`, ...reads.slice(0, 1).map(waitFor), 'snapshot -i']),
      // What it has waited for counts as read.
      async perform({ steps, thenReads }) {
        return `${await batch([...steps.map(commandOf), ...thenReads.map(waitFor)])}\n${thenReads.join('\n')}`;
      },
      snapshot: () => batch(['snapshot']),
      find: (text) => batch([`find text ${quote(text)} text`]),
    };
  },
};
