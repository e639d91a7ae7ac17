import { execFileSync } from 'node:child_process';
import { listen } from '../../examples/shop/server/listen.ts';
import { addTask, createTasksApp } from '../apps/tasks.ts';
import { startProject } from '../project.ts';

const CALLS = 2000;
const SAMPLE_EVERY = 400;
const CALLS_PER_FLOW = 40;

/** The server's resident megabytes, at every 400th call of flow after flow. */
export async function memoryOverCalls(): Promise<number[]> {
  const app = await listen(createTasksApp());
  const { call, pid, close } = await startProject(app.url);
  const samples: number[] = [];
  try {
    for (let count = 0; count < CALLS; count++) {
      if (count % CALLS_PER_FLOW === 0) await call('browser_navigate', { url: '/', fresh: true });
      else if (count % 4 === 3) await call('browser_snapshot');
      else if (count % 4 === 0) await call('browser_inspect', { what: 'recording' });
      else await call('browser_act', { steps: [addTask(count)[(count % 4) - 1]] });
      if ((count + 1) % SAMPLE_EVERY === 0)
        samples.push(Math.round(Number(execFileSync('ps', ['-o', 'rss=', '-p', `${pid}`])) / 1024));
    }
    return samples;
  } finally {
    await close();
    await app.close();
  }
}
