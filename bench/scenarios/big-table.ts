import assert from 'node:assert/strict';
import { listen } from '../../examples/shop/server/listen.ts';
import { createMembersApp, sampleMembers } from '../apps/members.ts';
import type { Scenario } from '../types.ts';

export const scenario: Scenario = {
  name: 'Snapshot of 2,000 rows',
  start: async () => ({
    ...(await listen(createMembersApp(sampleMembers(2000), { needsSignIn: false }))),
    async run(agent) {
      await agent.open('/', ['Edit']);
      agent.startMeasuring();
      assert.ok((await agent.snapshot()).includes('member1@example.com'), 'The snapshot does not show the table.');
    },
  }),
};
