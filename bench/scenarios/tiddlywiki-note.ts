import assert from 'node:assert/strict';
import { setTimeout as delay } from 'node:timers/promises';
import { app } from '../heal/apps/tiddlywiki.ts';
import type { Scenario, Turn } from '../types.ts';

const LONGEST_SYNC = 10_000;

const TURNS: Turn[] = [
  { steps: [{ do: 'click', role: 'button', name: 'new tiddler' }], thenReads: ['Draft of'] },
  {
    steps: [
      { do: 'fill', role: 'textbox', name: 'tag name', value: 'travel' },
      { do: 'click', role: 'button', name: 'Confirm changes to this tiddler' },
    ],
    thenReads: ['travel'],
  },
];

/** The page sends its changes to the server a moment later. */
async function storedTags(url: string) {
  for (const deadline = Date.now() + LONGEST_SYNC; Date.now() < deadline; await delay(50)) {
    const response = await fetch(`${url}/recipes/default/tiddlers/New%20Tiddler`);
    if (response.ok) return ((await response.json()) as { tags?: string }).tags;
  }
  return undefined;
}

export const scenario: Scenario = {
  name: 'TiddlyWiki: add a tagged note',
  async start() {
    const server = await app.start();
    return {
      ...server,
      async run(agent) {
        await agent.open('/', ['Reading list']);
        for (const turn of TURNS) await agent.perform(turn);
        assert.equal(await storedTags(server.url), 'travel');
      },
    };
  },
};
