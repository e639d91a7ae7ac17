import { Argument, program } from 'commander';
import { describeMachine } from '../report.ts';
import { flow } from './flow.ts';
import { memoryOverCalls } from './memory.ts';
import { page } from './page.ts';
import { suite } from './suite.ts';
import { tableOf } from './table.ts';

const PARTS = { page, flow, suite };
const NAMES = [...Object.keys(PARTS), 'memory'];

const [wanted] = program
  .name('npm run bench:scale --')
  .addArgument(new Argument('[parts...]').choices(NAMES).default(NAMES))
  .parse().processedArgs as [string[]];

for (const [name, part] of Object.entries(PARTS)) if (wanted.includes(name)) console.log(`${await tableOf(part)}\n`);
if (wanted.includes('memory'))
  console.log(`Resident MB after each 400 calls: ${(await memoryOverCalls()).join(', ')}.\n`);
console.log(`${await describeMachine()}.`);
