import fs from 'node:fs';
import { join } from 'node:path';
import { generateCACertificate } from 'mockttp';
import { expect, onTestFinished, test } from 'vitest';
import { accounts, startShop } from '../../../examples/shop/index.ts';
import { connect } from '../../../test/helpers/mcp.ts';
import { mustRun } from '../../../test/helpers/processes.ts';
import { createProject } from '../../../test/helpers/project.ts';
import { PACKAGE, projectFiles } from './helpers.ts';

const SLOW = { timeout: 300_000 };

const signIn = (name) => `
export async function signIn${name}(page) {
  await page.goto('/sign-in');
  await page.getByLabel('Email').fill('${accounts[name.toLowerCase()].email}');
  await page.getByLabel('Password').fill(process.env.HOVER_${name.toUpperCase()}_PASS);
  await page.getByRole('button', { name: 'Sign in' }).click();
  await page.getByRole('link', { name: 'Orders' }).waitFor();
}`;

/** Alice places an order and looks at it, while any customer can read any order. */
async function findTheHole(project, shop) {
  onTestFinished(() => shop.close());
  shop.seed('open-orders');
  project.write('__vibe_tests__/hover-support.ts', signIn('Alice') + signIn('Bob'));
  const secrets = { HOVER_ALICE_PASS: accounts.alice.password, HOVER_BOB_PASS: accounts.bob.password };
  const agent = await connect(project.root, { HOVER_TARGET: shop.url, ...secrets });
  expect(await agent.ok('set_mode', { mode: 'security' })).toContain('access_matrix');
  await agent.ok('browser_navigate', { url: '/', as: 'alice' });
  await agent.ok('browser_act', {
    steps: [
      { do: 'click', on: 'button "Add to cart"', in: 'listitem "Morning mug"' },
      { do: 'click', on: 'link "Cart"' },
      { do: 'click', on: 'link "Check out"' },
      { do: 'fill', on: 'textbox "Street"', value: '1 Sample Street' },
      { do: 'fill', on: 'textbox "City"', value: 'Leeds' },
      { do: 'select', on: 'combobox "Country"', value: 'Japan' },
      { do: 'click', on: 'button "Place order"' },
      { do: 'click', on: 'link "Orders"' },
    ],
  });
  const matrix = await agent.ok('access_matrix');
  expect(matrix).toMatch(/^1 leak in \d+ calls\./);
  expect(matrix).toMatch(/GET \/api\/orders\/KC-\d+ \| 200 owner \| 200 LEAK \| 401 refused \| leak/);
  expect(matrix).toMatch(/Not replayed, as they may change data: .*POST \/api\/orders/);
  return { agent, ids: [/^LEAK (\d+)/m.exec(matrix)[1]] };
}

test('the matrix finds the seeded hole, and the saved spec is red until it is closed', SLOW, async () => {
  const project = createProject(projectFiles());
  const shop = await startShop();
  const { agent, ids } = await findTheHole(project, shop);

  const [, signInId] = /(\d+) POST \/api\/session/.exec(await agent.ok('list_flows'));
  const detail = await agent.ok('get_flow', { id: signInId });
  expect(detail).toContain('"password":"••••"');
  expect(detail).toContain('set-cookie: shop_session=••••; Path=/; HttpOnly');

  const first = await agent.ok('save_security_spec', { name: 'Orders are private' });
  expect(first).toContain('it is red until the app is fixed: 1 test should fail now');
  const setup = JSON.parse(/setup: (\[.*\])/.exec(first)[1]);
  expect(await agent.fails('save_security_spec', { name: 'Orders are private', setup })).toContain('exists');
  await agent.ok('save_security_spec', { name: 'Orders are private', ids, setup, replace: true });
  const file = '__vibe_tests__/orders-are-private.security.spec.ts';
  const source = project.read(file);
  expect(source).not.toMatch(/shop_session|sample-pass|[\da-f]{8}-[\da-f]{4}|hoverweave/);

  // The spec makes its own order.
  await fetch(`${shop.url}/api/reset`, { method: 'POST' });
  const healing = await agent.call('heal_spec', { slug: 'orders-are-private.security' });
  expect(healing.text).toMatch(/bug.*Access control: bob can read alice's data/s);
  expect(project.read(file)).toBe(source);
  shop.seed(null);
  await agent.ok('verify_specs');

  await agent.ok('set_mode', { mode: null });
  expect((await agent.client.listTools()).tools.map(({ name }) => name)).not.toContain('list_flows');
  await expect.poll(() => agent.ok('browser_snapshot')).toContain('KC-');
});

test('unpacked from its tarball, with only its own dependencies, it does the same over HTTPS', SLOW, async () => {
  const project = createProject({
    ...projectFiles('hoverweave-security'),
    'playwright.config.js': 'export default { use: { ignoreHTTPSErrors: true } };',
  });
  // Its own scripts would rebuild this repository under other tests.
  const [{ filename }] = JSON.parse(
    await mustRun(project.root, ['npm', 'pack', '--json', '--ignore-scripts', PACKAGE]),
  );
  await mustRun(project.root, ['tar', '-xzf', filename]);
  const { name, dependencies } = JSON.parse(project.read('package/package.json'));
  fs.renameSync(project.path('package'), project.path(`node_modules/${name}`));
  fs.mkdirSync(project.path('node_modules/@modelcontextprotocol'));
  for (const dependency of Object.keys(dependencies))
    fs.symlinkSync(join(PACKAGE, 'node_modules', dependency), project.path(`node_modules/${dependency}`), 'junction');
  const shop = await startShop(await generateCACertificate());
  const { agent, ids } = await findTheHole(project, shop);

  await agent.ok('save_security_spec', { name: 'Orders', ids });
  expect(project.read('__vibe_tests__/orders.security.spec.ts')).toMatch(
    /idFrom\(await asAlice\.own\('GET', '\/api\/orders'\)/,
  );
  const red = await agent.fails('verify_specs');
  expect(red).toMatch(/bug.*bob can read alice's data\. This stays red until the app is fixed/s);
  shop.seed(null);
  await agent.ok('verify_specs');
});
