import { expect, test, vi } from 'vitest';
import { megabytesUsed } from '../../../bench/memory-used.ts';
import { bodyOf } from '../src/flows/body.ts';
import { Flows } from '../src/flows/store.ts';

vi.mock('hoverweave/plugin-kit', () => import('../../../src/plugin-kit.ts'));

// `npm run bench:security` sends as many through the proxy.
test.each([
  [100, 2000],
  [12_000, 1394],
])('of 10,000 flows of %i characters it keeps %i, and a rare one among them', (length, kept) => {
  const flows = new Flows();
  const keep = (path, number) => {
    const request = { method: 'GET', url: `http://app${path}`, headers: { cookie: `sid=${number}` }, body: bodyOf('') };
    const body = bodyOf(Buffer.alloc(length, `${number}`).toString());
    const flow = { id: '', request, response: { status: 200, headers: {}, body }, startedAt: 0 };
    flows.add(flow);
    flows.complete(flow);
  };
  const start = megabytesUsed();
  keep('/api/rare', 0);
  for (let number = 1; number < 10_000; number++) keep(`/api/poll/${number}`, number);
  expect(megabytesUsed() - start).toBeLessThan(30);
  const urls = flows.all.map(({ request }) => request.url);
  expect([urls[0], urls.at(-1)]).toEqual(['http://app/api/rare', 'http://app/api/poll/9999']);
  expect([urls.length, flows.dropped]).toEqual([kept, 10_000 - kept]);
});
