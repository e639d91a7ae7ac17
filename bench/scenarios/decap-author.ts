import { app } from '../heal/apps/decap-cms.ts';
import type { Scenario, Turn } from '../types.ts';

const TURNS: Turn[] = [
  { steps: [{ do: 'click', role: 'button', name: 'Login' }], thenReads: ['Spring sale'] },
  { steps: [{ do: 'click', role: 'button', name: 'Quick add' }], thenReads: ['Author'] },
  { steps: [{ do: 'click', role: 'menuitem', name: 'Author' }], thenReads: ['Publish'] },
  {
    steps: [
      { do: 'fill', role: 'textbox', name: 'Name', value: 'Guest writer' },
      { do: 'click', role: 'button', name: 'Publish' },
    ],
    thenReads: ['Publish now'],
  },
  { steps: [{ do: 'click', role: 'menuitem', name: 'Publish now' }], thenReads: ['Entry saved'] },
];

export const scenario: Scenario = {
  name: 'Decap CMS: publish an entry',
  start: async () => ({
    ...(await app.start()),
    // Its store is in the page, so the app's own message is the proof.
    async run(agent) {
      await agent.open('/', ['Login']);
      for (const turn of TURNS) await agent.perform(turn);
    },
  }),
};
