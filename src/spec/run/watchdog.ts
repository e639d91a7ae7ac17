// A process beside each run. Its stdin closes when the run is cancelled or its owner dies, even by SIGKILL.
import { rmSync } from 'node:fs';
import { setTimeout as delay } from 'node:timers/promises';

const GRACE_MS = 3000;
const runner = Number(process.argv[2]);
const scratch = process.argv[3] as string;

function signal(pid: number, name: NodeJS.Signals | 0): boolean {
  try {
    return process.kill(pid, name);
  } catch {
    return false;
  }
}

async function endRun(): Promise<void> {
  // On SIGINT Playwright closes its browsers and web servers and runs its teardowns. Windows has no such signal.
  if (process.platform !== 'win32') {
    signal(runner, 'SIGINT');
    for (const end = Date.now() + GRACE_MS; signal(runner, 0) && Date.now() < end; ) await delay(20);
  }
  if (!signal(runner, 0)) return;
  // Browsers and web servers lead process groups of their own, so only a walk of the tree finds them.
  const { default: killTree } = await import('tree-kill');
  await new Promise((resolve) => killTree(runner, 'SIGKILL', resolve));
}

// Also reached when the walk throws, as it does on a system without `ps`.
process.on('exit', () => {
  signal(-runner, 'SIGKILL');
  rmSync(scratch, { recursive: true, force: true, maxRetries: 5 });
});
process.stdin
  .on('close', endRun)
  .on('error', () => {})
  .resume();
