import fc from 'fast-check';
import { expect, test } from 'vitest';
import { slugOf } from '../src/spec/slug.ts';
import { signInFunctionName } from '../src/spec/support-file.ts';

test.each([
  ['Add to cart', 'add-to-cart'],
  [" Edit Ada's profile (v2)! ", 'edit-adas-profile-v2'],
  ['Cafe\u0301 öffnen', 'café-öffnen'],
  ['カートに追加', 'カートに追加'],
  ['कार्ट में जोड़ें', 'कार्ट-में-जोड़ें'],
  ['../../etc/passwd', 'etc-passwd'],
])('%s becomes %s', (name, slug) => expect(slugOf(name)).toBe(slug));

test('names that differ in meaning stay apart', () => {
  const long = 'word '.repeat(40);
  const names = ['C', 'C++', 'C#', '🛒', '🎉', '...', '?', '', 'a > b', 'a < b', `${long}a`, `${long}b`, 'con', 'NUL'];
  expect(new Set(names.map(slugOf)).size).toBe(names.length);
  expect(slugOf('CON')).toMatch(/^con-[\da-f]{6}$/);
  expect(slugOf('🛒')).toMatch(/^flow-[\da-f]{6}$/);
});

test('every slug is a safe file name and its own slug, and gives a function name', () => {
  const names = fc.oneof(fc.string({ unit: 'binary', maxLength: 60 }), fc.string({ unit: 'grapheme' }), fc.string());
  fc.assert(
    fc.property(names, (name) => {
      const slug = slugOf(name);
      expect(slug).toMatch(/^[\p{L}\p{N}\p{M}]+(-[\p{L}\p{N}\p{M}]+)*$/u);
      expect(Buffer.byteLength(slug)).toBeLessThanOrEqual(80);
      expect([slugOf(slug), slugOf(name.normalize('NFD')), slug.normalize('NFC')]).toEqual([slug, slug, slug]);
      expect(signInFunctionName(name)).toMatch(/^signIn\p{ID_Continue}+$/u);
    }),
    { seed: 3, numRuns: 2000 },
  );
});
