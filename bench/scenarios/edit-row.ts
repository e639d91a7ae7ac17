import assert from 'node:assert/strict';
import { listen } from '../../examples/shop/server/listen.ts';
import { account, createMembersApp, sampleMembers } from '../apps/members.ts';
import type { Scenario, Step, Trial, Turn } from '../types.ts';

const signIn: Step[] = [
  { do: 'fill', role: 'textbox', name: 'Email', value: account.email },
  { do: 'fill', role: 'textbox', name: 'Password', value: account.password },
  { do: 'click', role: 'button', name: 'Sign in' },
];

export const openDialog: Step = {
  do: 'click',
  role: 'button',
  name: 'Edit',
  within: { role: 'row', text: 'Member 37' },
};

export const saveTeam: Step[] = [
  { do: 'fill', role: 'textbox', name: 'Team', value: 'Research' },
  { do: 'click', role: 'button', name: 'Save' },
];

/** Signs in and takes the turns, after which member 37, and nobody else, must have changed on the server. */
export async function editTrial(
  rows: number,
  turns: Turn[] = [{ steps: [openDialog, ...saveTeam], thenReads: ['Member saved'] }],
): Promise<Trial> {
  const members = sampleMembers(rows);
  const wanted = members.map((member) => ({ ...member, ...(member.id === 37 && { team: 'Research' }) }));
  return {
    ...(await listen(createMembersApp(members, { needsSignIn: true }))),
    async run(agent) {
      await agent.open('/', ['Email', 'Password', 'Sign in']);
      await agent.perform({ steps: signIn, thenReads: ['Edit'] });
      for (const turn of turns) await agent.perform(turn);
      assert.deepEqual(members, wanted);
    },
  };
}

export const scenario: Scenario = { name: 'Edit row 37 of 50', start: () => editTrial(50) };
