import assert from 'node:assert/strict';
import { createAgent } from './measure.ts';
import { peer } from './peers/hoverweave.ts';
import { startProject } from './project.ts';
import { describeMachine, median, whole } from './report.ts';
import { scenario as decap } from './scenarios/decap-author.ts';
import { scenario as editRow } from './scenarios/edit-row.ts';
import { scenario as tiddlywiki } from './scenarios/tiddlywiki-note.ts';
import type { Scenario } from './types.ts';

const ROUNDS = Number(process.argv[2] ?? 3);

async function timeOf(work: Promise<string>, says: RegExp): Promise<number> {
  const started = performance.now();
  assert.match(await work, says);
  return performance.now() - started;
}

async function saveAndRun(scenario: Scenario) {
  const trial = await scenario.start();
  const { call, playwright, close } = await startProject(trial.url);
  try {
    await trial.run(createAgent(peer.drive(call), trial.url, []));
    return {
      saving: await timeOf(call('crystallize_spec', { name: 'flow' }), /^Saved/),
      plain: await timeOf(playwright(), /1 passed/),
    };
  } finally {
    await close();
    await trial.close();
  }
}

console.log('| ms | `crystallize_spec` | `playwright test` | Ratio |\n| --- | ---: | ---: | ---: |');
for (const scenario of [editRow, decap, tiddlywiki]) {
  const rounds = [];
  for (let round = 0; round < ROUNDS; round++) rounds.push(await saveAndRun(scenario));
  const saving = median(rounds.map((round) => round.saving));
  const plain = median(rounds.map((round) => round.plain));
  console.log(`| ${scenario.name} | ${whole(saving)} | ${whole(plain)} | ${(saving / plain).toFixed(1)} |`);
}
console.log(`\nMedians of ${ROUNDS} runs. ${await describeMachine()}.`);
