import assert from 'node:assert/strict';
import { createMembersApp, sampleMembers } from '../apps/members.ts';
import type { Scenario } from '../types.ts';

export const scenario: Scenario = {
  name: 'Snapshot of 2,000 rows',
  createTrial: () => ({
    app: createMembersApp(sampleMembers(2000), { needsSignIn: false }),
    async run(agent) {
      await agent.open('/', ['member1@example.com']);
      agent.startMeasuring();
      assert.ok((await agent.snapshot()).includes('member1@example.com'), 'The snapshot does not show the table.');
    },
  }),
};
