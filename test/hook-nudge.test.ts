import fs from 'node:fs';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { isFeatureRequest } from '../src/hooks/nudge/request.ts';

function nudgedShare(file, label) {
  const lines = fs.readFileSync(new URL(`prompts/${file}`, import.meta.url), 'utf8').split(/\r?\n/);
  const prompts = lines.filter((line) => line.startsWith(label)).map((line) => line.slice(2).replaceAll('\\n', '\n'));
  expect(prompts.length).toBeGreaterThan(50);
  return prompts.filter(isFeatureRequest).length / prompts.length;
}

test.for([
  ['tuning.txt', 0.96, 0.01],
  ['held-out.txt', 0.8, 0.04],
])('on %s it nudges at least %d of the feature requests and at most %d of the rest', ([file, least, most]) => {
  expect(nudgedShare(file, '+')).toBeGreaterThanOrEqual(least);
  expect(nudgedShare(file, '-')).toBeLessThanOrEqual(most);
});

test('a request is found at either end of a long paste, and not inside one', () => {
  const log = 'GET /cart 200 12ms\n'.repeat(50_000);
  expect(isFeatureRequest(`Add a wishlist.\n${log}`)).toBe(true);
  expect(isFeatureRequest(`${log}Add a wishlist.`)).toBe(true);
  expect(isFeatureRequest(`${log}Add a wishlist.\n${log}`)).toBe(false);
});

test('nothing in a code block or after a slash command is a request', () => {
  fc.assert(
    fc.property(fc.string({ unit: 'binary' }), (text) => {
      expect(isFeatureRequest(`\`\`\`\n${text.replaceAll('`', '')}\nadd dark mode\n\`\`\``)).toBe(false);
      expect(isFeatureRequest(`/guard ${text}\nadd dark mode`)).toBe(false);
      expect(isFeatureRequest(`add dark mode\n${text}`)).toBe(true);
    }),
    { seed: 4 },
  );
});
