import fs from 'node:fs';
import { join } from 'node:path';
import { Hono } from 'hono';
import { listen } from '../examples/shop/server/listen.ts';
import { startProject } from './project.ts';
import { describeMachine, median } from './report.ts';

const ROUNDS = Number(process.argv[2] ?? 7);
const RECORDED = ['__vibe_tests__/invite.spec.ts', '.hover/specs/invite.json'];

let caption = 'Invite';
const server = await listen(
  new Hono().get('/', (c) =>
    c.html(`<!doctype html><h1>Team</h1>
    <form onsubmit="event.preventDefault(); note.textContent = who.value + ' is invited'">
      <label>Name <input name="who"></label><label><input type="checkbox"> Admin</label><button>${caption}</button>
    </form><p id="note" role="status"></p>`),
  ),
);
const { root, write, call, hover, playwright, close } = await startProject(server.url);

const SIDES = [
  { name: '`playwright test`', shows: 'Invite', says: '1 passed', run: playwright },
  { name: '`heal_spec`', shows: 'Add', says: 'with 1 repair', run: () => call('heal_spec', { slug: 'invite' }) },
  { name: '`hover heal`', shows: 'Add', says: 'with 1 repair', run: () => hover('heal') },
].map((side) => ({ ...side, times: [] as number[] }));

try {
  await call('browser_navigate', { url: '/' });
  const steps = [
    { do: 'fill', on: 'textbox "Name"', value: 'Ada' },
    { do: 'check', on: 'checkbox "Admin"' },
    { do: 'click', on: 'button "Invite"' },
  ];
  await call('browser_act', { steps });
  await call('crystallize_spec', { name: 'invite' });
  const recorded = RECORDED.map((file) => [file, fs.readFileSync(join(root, file))] as const);

  // They take turns, so that a slow moment on the machine falls on all.
  for (let round = 0; round < ROUNDS; round++)
    for (const { name, shows, says, run, times } of SIDES) {
      for (const [file, content] of recorded) write(file, content);
      caption = shows;
      const started = performance.now();
      const output = await run();
      times.push(performance.now() - started);
      if (!output.includes(says)) throw new Error(`${name} did not do its work: ${output}`);
    }

  const plain = median(SIDES[0]?.times ?? []);
  console.log('| Run | ms | Ratio |\n| --- | --- | --- |');
  for (const { name, times } of SIDES)
    console.log(`| ${name} | ${median(times).toFixed(0)} | ${(median(times) / plain).toFixed(2)} |`);
  console.log(`\nMedians of ${ROUNDS} runs. ${await describeMachine()}`);
} finally {
  await close();
  await server.close();
}
