import { accounts, startShop } from './index.ts';

const CHANGES = ['wrong-total', 'open-orders', 'renamed-button'] as const;

const [, , asked] = process.argv;
const change = CHANGES.find((known) => known === asked);
if (asked && !change) {
  console.error(`There is no change "${asked}" to seed. There are: ${CHANGES.join(', ')}.`);
  process.exit(1);
}

const shop = await startShop();
shop.seed(change ?? null);
console.log(`The example shop is at ${shop.url}. Ctrl+C stops it. Sample accounts:`);
for (const { email, password } of Object.values(accounts)) console.log(`  ${email}  ${password}`);
