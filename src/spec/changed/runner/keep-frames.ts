// Runs inside Playwright: a new frame for each document would wipe V8's coverage at every navigation.
import { ChildProcess } from 'node:child_process';

const SWITCH = '--disable-features=';

/**
 * Has Chromium reuse frames, which pages cannot tell. It reads only the last such switch, whose list differs with each
 * version of Playwright and may be the config's, so the list is extended as the browser starts.
 */
export function keepFrames(): void {
  const processes = ChildProcess.prototype as unknown as { spawn(options: { args?: string[] }): unknown };
  const { spawn } = processes;
  processes.spawn = function (options) {
    if (options.args?.includes('--remote-debugging-pipe'))
      options.args = options.args.map((arg) => (arg.startsWith(SWITCH) ? `${arg},RenderDocument` : arg));
    return spawn.call(this, options);
  };
}
