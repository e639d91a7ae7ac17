import { execFile } from 'node:child_process';
import { join } from 'node:path';
import { findBrowser } from '../../../../src/project/browser-path.ts';
import { createProject, repoRoot } from '../../../../test/helpers/project.ts';
import { specFiles } from '../../../../test/helpers/verify.ts';

export const SECRET = 'p@ss w0rd&<sample>';
export const MARKUP = '<img src=x onerror="document.title=1">';
export const LOST = "getByRole('button', { name: 'Pay <b>now</b>' })";

export const MAP = `# Business map — shop
## Buying
- [x] Cart — /cart — cart.spec.ts
- [x] Checkout — /checkout — checkout.spec.ts
- [ ] Coupons — /coupons
  Note: acceptance = a code takes 10% off
## <i>After</i> the sale
- [x] Orders — /orders — orders.spec.ts
- [x] Search — /search — search.spec.ts
- [ ] Returns — /returns
## Relationships
- Checkout depends-on Cart
`;

const head = "import { expect, test } from '@playwright/test';\nconst red = Boolean(process.env.RED);\n";

/** Eight tests, so that two shards split `orders`. Only the drift needs a browser. */
export const SPECS = specFiles({
  cart: `${head}test('adds', () => { console.log(process.env.SHOP_KEY); });`,
  checkout: `${head}test('pays', async ({ playwright }) => {
    if (!red) return;
    const browser = await playwright.chromium.launch({ executablePath: process.env.BROWSER_PATH || undefined });
    const page = await browser.newPage();
    await test.step('Pay', () => page.${LOST}.click({ timeout: 1500 })).finally(() => browser.close());
  });
  test.skip('pays by wallet', () => {});`,
  orders: `${head}test('lists', () => {});
    // Read with secret('SHOP_KEY') in a recorded spec.
    const secret = (name) => process.env[name];
    test('sums', () => { if (red) expect(${JSON.stringify(MARKUP)} + secret('SHOP_KEY') + encodeURIComponent(secret('SHOP_KEY'))).toBe('45'); });`,
  search: `${head}test.describe.configure({ retries: 1 });
    test('finds', ({}, { retry }) => expect(red && retry === 0).toBe(false));`,
  totals: `${head}test('rounds', () => {});
    test.fixme('converts', () => {});`,
});

const RUNS = {
  green: { args: [] },
  red: { args: [], RED: '1' },
  firstShard: { args: ['--shard=1/2'], RED: '1' },
  secondShard: { args: ['--shard=2/2'], RED: '1' },
};

/** Reports from real runs of Playwright. In `red`, checkout drifts, orders has a bug and search is flaky. */
export async function realReports(...names) {
  const cleanUps = [];
  const config = 'export default { fullyParallel: true, workers: 1, timeout: 100_000 };';
  const project = createProject({ ...SPECS, 'playwright.config.js': config }, { atEnd: (end) => cleanUps.push(end) });
  const reports = {};
  for (const name of names) {
    const { args, ...variables } = RUNS[name];
    const command = [join(repoRoot, 'node_modules/@playwright/test/cli.js'), 'test', '--reporter=json', ...args];
    const env = {
      ...process.env,
      ...variables,
      SHOP_KEY: SECRET,
      BROWSER_PATH: findBrowser() ?? '',
      PLAYWRIGHT_JSON_OUTPUT_FILE: project.path(`${name}.json`),
    };
    await new Promise((resolve) => execFile(process.execPath, command, { cwd: project.root, env }, resolve));
    reports[name] = JSON.parse(project.read(`${name}.json`));
  }
  for (const end of cleanUps) end();
  return reports;
}

const START = Date.now() - 86_400_000;

/** The same results, as from a run that began at another minute. */
export function at(minute, report) {
  return { ...report, stats: { ...report.stats, startTime: new Date(START + minute * 60_000).toISOString() } };
}

export function only(slug, report) {
  return { ...report, suites: report.suites.filter(({ file }) => file.includes(slug)) };
}
