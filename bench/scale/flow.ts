import { listen } from '../../examples/shop/server/listen.ts';
import { addTask, createTasksApp } from '../apps/tasks.ts';
import { startProject } from '../project.ts';
import type { Part } from './types.ts';

export const flow: Part = {
  unit: 'steps',
  usual: 20,
  async run(length, time) {
    let caption = 'Add';
    const app = await listen(createTasksApp(() => caption));
    const { call, playwright, close } = await startProject(app.url);
    const steps = Array.from({ length: length / 2 }, (_, index) => addTask(index + 1)).flat();
    try {
      await call('browser_navigate', { url: '/' });
      await time('`browser_act`', /Recorded/, () => call('browser_act', { steps }));
      await time('`crystallize_spec`', /^Saved/, () => call('crystallize_spec', { name: 'tasks' }));
      await time('`playwright test`', /1 passed/, playwright);
      await time('`verify_specs`', /1 passed/, () => call('verify_specs'));
      caption = 'Add task';
      await time('`heal_spec`: every other step has drifted', /repair/, () => call('heal_spec', { slug: 'tasks' }));
    } finally {
      await close();
      await app.close();
    }
  },
};
