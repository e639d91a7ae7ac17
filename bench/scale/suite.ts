import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { listen } from '../../examples/shop/server/listen.ts';
import { addTask, createTasksApp } from '../apps/tasks.ts';
import { type BenchProject, startProject } from '../project.ts';
import type { Part } from './types.ts';

/** Records one spec, and copies it until there are `count`, each with a line on the map. */
export async function fillSuite({ root, write, call }: Pick<BenchProject, 'root' | 'write' | 'call'>, count: number) {
  await call('browser_navigate', { url: '/' });
  await call('browser_act', { steps: addTask(1) });
  await call('crystallize_spec', { name: 'flow-0' });
  const lines = ['# Business map', '## Tasks'];
  for (let index = 0; index < count; index++) {
    for (const file of ['__vibe_tests__/flow-0.spec.ts', '.hover/specs/flow-0.json'])
      write(file.replace('0', `${index}`), readFileSync(join(root, file)));
    lines.push(`- [x] Flow ${index} — / — flow-${index}.spec.ts`);
  }
  write('.hover/hover-map.md', `${lines.join('\n')}\n`);
}

export const suite: Part = {
  unit: 'specs',
  usual: 50,
  async run(count, time) {
    const app = await listen(createTasksApp());
    const project = await startProject(app.url);
    const { call, hover } = project;
    const tool = (name: string, shows: RegExp, args = (_round: number) => ({})) =>
      time(`\`${name}\``, shows, (round) => call(name, args(round)), 3);
    const command = (words: string, shows: RegExp) =>
      time(`\`hover ${words}\``, shows, () => hover(...words.split(' ')), 3);
    try {
      await fillSuite(project, count);
      await time('`hover verify`', new RegExp(`${count} passed`), () => hover('verify'));
      await command('status', /lines covered/);
      await command('lint', /\w/);
      await command('env add staging http://127.0.0.1:1', /staging/);
      await command('env list', /staging/);
      await command('plugin list', /\w/);
      await command('init --yes --no-install', /\w/);
      await command('doctor', /problem/);
      await tool('lint_map', /\w/);
      await tool('cloud_context', /\w/);
      await tool('record_fact', /\w/, (round) => ({
        title: `Limit ${round}`,
        rule: `At most ${round + 5} tasks a day.`,
      }));
      await tool('recall_business_knowledge', /tasks a day/, () => ({ query: 'limit' }));
      await tool('declare_guard', /^Declared/, (round) => ({
        area: 'Tasks',
        line: `Archive ${round}`,
        criteria: ['It is gone'],
      }));
      await call('browser_navigate', { url: '/', fresh: true });
      await call('browser_act', { steps: addTask(2) });
      await tool('crystallize_spec', /^Saved/, (round) => ({ name: `more-${round}` }));
    } finally {
      await project.close();
      await app.close();
    }
  },
};
