import { accounts, startShop } from './index.ts';

const shop = await startShop();
console.log(`The example shop is at ${shop.url}. Ctrl+C stops it. Sample accounts:`);
for (const { email, password } of Object.values(accounts)) console.log(`  ${email}  ${password}`);
