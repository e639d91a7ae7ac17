import fc from 'fast-check';
import { parseSync } from 'oxc-parser';
import { describe, expect, test } from 'vitest';
import { parseKeys } from '../src/flow/keys.ts';
import { fill, matcherOf, parseValue, pattern, phraseOf, REST, showPhrase } from '../src/flow/phrase.ts';
import { parseTarget } from '../src/flow/target.ts';
import { clip } from '../src/flow/text.ts';
import { printComment, printPhrase, printString } from '../src/spec/print/literals.ts';

fc.configureGlobal({ seed: 20_311, numRuns: 400 });

const AWKWARD = [
  ...'\'"`\\/{}$[]()*+?.|^ \n\r\t\0\u2028\u202e\ufeff\ue90a',
  '\ud83d',
  '\udc00',
  '📚',
  '${',
  '*/',
  '[e1]',
  'e1',
  '{{',
  '}}',
];
const text = fc.string({
  unit: fc.oneof(fc.constantFrom(...AWKWARD), fc.string({ unit: 'binary', maxLength: 1 }), fc.constantFrom(...'ab1')),
});
const bindings = { unique: 'k3v9x0q2', secrets: new Map([['PASS', 'p$&.s*\\1']]) };
const hole = fc.constantFrom({ hole: 'unique' }, { hole: 'secret', name: 'PASS' });
const phrase = fc.array(fc.oneof(text, hole), { maxLength: 5 });

/** Runs printed code as a spec would, after the trip through a UTF-8 file. */
const run = (code) =>
  new Function('unique', 'secret', `'use strict'; return ${Buffer.from(code).toString()}`)(bindings.unique, (name) =>
    bindings.secrets.get(name),
  );

describe('targets', () => {
  test('any name survives being written as a JSON string', () => {
    const kinds = fc.constantFrom('button', 'row', 'text', 'label', 'placeholder', 'testid', 'css');
    fc.assert(
      fc.property(
        kinds,
        text.filter((name) => name.trim() !== ''),
        (kind, name) => {
          const target = parseTarget(` ${kind} ${JSON.stringify(name)} `);
          expect([target.role ?? target.by, target.name]).toEqual([kind, name]);
          expect(parseTarget(`${kind} ${JSON.stringify(name)} [e7] = ${JSON.stringify(name)}`)).toEqual({
            by: 'ref',
            ref: 'e7',
          });
        },
      ),
    );
  });

  test('any text is a target or none', () => {
    fc.assert(fc.property(text, (written) => void expect(parseTarget(written)?.by ?? 'none').toMatch(/^[a-z]+$/)));
  });

  test.each([
    ['e12', { by: 'ref', ref: 'e12' }],
    ['[ref=e12]', { by: 'ref', ref: 'e12' }],
    ['Dialog', { by: 'role', role: 'dialog' }],
    ["link 'Home'", { by: 'role', role: 'link', name: 'Home' }],
    ['css "[name="e1"]"', { by: 'css', name: '[name="e1"]' }],
    ['Save', undefined],
    ['text ""', undefined],
    ['#save', undefined],
    ['row: link "A" [e1] | button "B" [e2]', undefined],
  ])('%s', (written, target) => expect(parseTarget(written)).toEqual(target));
});

test.each([
  ['ctrl+shift+p', 'Control+Shift+p'],
  ['Control++', 'Control++'],
  ['+', '+'],
  ['Shift + Tab', 'Shift+Tab'],
  ['page down', 'PageDown'],
  ['UP', 'ArrowUp'],
  ['f2', 'F2'],
  [' ', 'Space'],
  ['Control+', undefined],
  ['hello', undefined],
  ['', undefined],
])('the key "%s" is %s', (written, keys) => expect(parseKeys(written)).toBe(keys));

describe('phrases', () => {
  test('a value reads back as it was written', () => {
    const value = fc
      .array(fc.oneof(text, fc.constantFrom('{{unique}}', '{{env:PASS}}')))
      .map((parts) => parts.join(''));
    fc.assert(fc.property(value, (written) => void expect(showPhrase(parseValue(written))).toBe(written)));
  });

  test("a page's text gives up its secrets and its token, and is the same when filled in", () => {
    fc.assert(
      fc.property(phrase, (pieces) => {
        const shown = fill(pieces, bindings);
        const read = phraseOf(shown, bindings);
        expect(fill(read, bindings)).toBe(shown);
        expect(read.filter((piece) => piece.hole)).toEqual(pieces.filter((piece) => piece.hole));
      }),
    );
    expect(phraseOf('{{unique}} {{env:PASS}}', bindings)).toEqual(['{{unique}} {{env:PASS}}']);
  });

  test('clipping keeps to the length and splits no character', () => {
    fc.assert(
      fc.property(fc.string({ unit: 'binary' }), fc.integer({ min: 1, max: 12 }), (whole, length) => {
        expect(clip(whole, length).length).toBeLessThanOrEqual(length);
        expect(clip(whole, length).isWellFormed()).toBe(true);
      }),
    );
  });
});

describe('printed literals', () => {
  test('a string or a phrase evaluates to its text, on one line', () => {
    fc.assert(
      fc.property(text, phrase, (plain, pieces) => {
        const code = printPhrase(pieces, () => {});
        expect(run(printString(plain))).toBe(plain);
        expect(run(code)).toBe(fill(pieces, bindings));
        expect(code).not.toMatch(/[\n\r\u2028\u202e]/);
      }),
    );
  });

  test('a pattern matches in the spec just what it matches in the browser', () => {
    fc.assert(
      fc.property(phrase, phrase, fc.boolean(), text, (start, end, open, other) => {
        const pieces = [...start, pattern('\\d+'), ...end, ...(open ? [REST] : [])];
        const printed = run(printPhrase(pieces, () => {}));
        const shown = `${fill(start, bindings)}42${fill(end, bindings)}`;
        expect(shown).toMatch(printed);
        for (const near of [shown + other, other + shown, shown.slice(1)])
          expect(printed.test(near)).toBe(matcherOf(pieces, bindings).test(near));
      }),
    );
  });

  test('a description stays a comment', () => {
    fc.assert(
      fc.property(text, (description) => {
        const { program, errors } = parseSync('a.ts', `${printComment(description)}\nnext();`);
        expect([errors, program.body.length]).toEqual([[], 1]);
      }),
    );
  });
});
