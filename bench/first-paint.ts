// The example shop's first contentful paint under Vite, with and without the plugin, in turns. Argument: rounds.
import fs from 'node:fs';
import os from 'node:os';
import { join } from 'node:path';
import { chromium } from 'playwright-core';
import { createServer } from 'vite';
import { startShop } from '../examples/shop/index.ts';
import { findBrowser } from '../src/project/browser-path.ts';
import { hover } from '../src/vite/plugin.ts';

const ROUNDS = Number(process.argv[2] ?? 30);
const WARM_UPS = 2;

const scratch = fs.mkdtempSync(join(os.tmpdir(), 'hover-bench-'));
const shop = await startShop();
// The build above has set it to production.
process.env.NODE_ENV = 'development';
// Without this switch the widget would take the browser for a test's, and stay away.
const args = ['--disable-blink-features=AutomationControlled'];
const browser = await chromium.launch({ executablePath: findBrowser(), args });

async function serve(name: string, hasWidget: boolean) {
  const server = await createServer({
    root: join(import.meta.dirname, '../examples/shop/client'),
    configFile: false,
    logLevel: 'error',
    cacheDir: join(scratch, name),
    server: { host: '127.0.0.1', port: 0, watch: null, proxy: { '/api/': shop.url }, fs: { strict: false } },
    plugins: [hover({ port: 0, enabled: hasWidget })],
  });
  await server.listen();
  return { name, hasWidget, server, page: await browser.newPage(), times: [] as number[] };
}

async function firstPaint({ server, page, hasWidget }: Awaited<ReturnType<typeof serve>>): Promise<number> {
  await page.goto(server.resolvedUrls?.local[0] ?? '');
  const painted = await page.waitForFunction(
    () => performance.getEntriesByName('first-contentful-paint')[0]?.startTime,
  );
  const time = (await painted.jsonValue()) as number;
  await page.getByRole('heading').first().waitFor();
  if (hasWidget) await page.getByLabel('Open Hoverweave').waitFor();
  await page.goto('about:blank');
  return time;
}

const cases = [await serve('without', false), await serve('with', true)];
try {
  for (let round = -WARM_UPS; round < ROUNDS; round++)
    for (const each of round % 2 ? cases : cases.toReversed()) {
      const time = await firstPaint(each);
      if (round >= 0) each.times.push(time);
    }
  const [without = [], withIt = []] = cases.map(({ times }) => times);
  const added = withIt.map((time, round) => time - (without[round] ?? 0));
  for (const [name, times] of Object.entries({ without, with: withIt, 'difference within a round': added })) {
    const at = (share: number) => Math.round(times.toSorted((a, b) => a - b)[Math.floor(times.length * share)] ?? 0);
    console.log(`${name}: median ${at(0.5)} ms, quartiles ${at(0.25)} and ${at(0.75)}`);
  }
  console.log(`${ROUNDS} rounds, ${os.availableParallelism()} cores, load ${os.loadavg()[0]?.toFixed(1)}`);
} finally {
  await browser.close();
  await Promise.all([shop, ...cases.map(({ server }) => server)].map((each) => each.close()));
  fs.rmSync(scratch, { recursive: true });
}
