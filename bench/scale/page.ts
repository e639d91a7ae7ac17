import { listen } from '../../examples/shop/server/listen.ts';
import { createMembersApp, sampleMembers } from '../apps/members.ts';
import { startProject } from '../project.ts';
import type { Part } from './types.ts';

export const page: Part = {
  unit: 'rows',
  usual: 2000,
  async run(rows, time) {
    const app = await listen(createMembersApp(sampleMembers(rows), { needsSignIn: false }));
    const { call, close } = await startProject(app.url);
    const tool = (name: string, how: string, shows: RegExp, args: Record<string, unknown> = {}) =>
      time(`\`${name}\`${how}`, shows, () => call(name, args), 3);
    try {
      await tool('browser_navigate', '', /Member 1\b/, { url: '/' });
      await tool('browser_snapshot', '', /Member 1\b/);
      await tool('browser_snapshot', ' with `find`', /Member 1999/, { find: 'member1999@' });
      await tool('browser_act', ': open a row, type, close', /Recorded/, {
        steps: [
          { do: 'click', on: 'button "Edit"', in: 'row "Member 37"' },
          { do: 'fill', on: 'textbox "Team"', value: 'Research' },
          { do: 'press', value: 'Escape' },
        ],
      });
      await tool('browser_inspect', '', /GET \/members/, { what: 'network' });
      await tool('browser_evaluate', '', /Members/, { function: '() => document.title' });
      await tool('browser_screenshot', '', /^/);
    } finally {
      await close();
      await app.close();
    }
  },
};
