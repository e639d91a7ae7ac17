import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { HoverError } from '../src/project/errors.ts';
import { readFrontMatter, setFields } from '../src/wiki/front-matter.ts';
import { addLine, changeLine } from '../src/wiki/map/edit.ts';
import { asRoute } from '../src/wiki/map/item.ts';
import { parseMap } from '../src/wiki/map/parse.ts';
import { keyOf, oneLine } from '../src/wiki/names.ts';

const CLEAN = `# Business map — shop
## Cart
- [x] Checkout — /cart — checkout.spec.ts
- [ ] Coupons — /coupons
  Note: acceptance = first one; second
## Relationships
- Coupons depends-on Checkout
`;

const essence = ({ area, name, route, specs, ticked, criteria }) => ({ area, name, route, specs, ticked, criteria });
function meaningOf(text) {
  const { lines, relationships, unreadable } = parseMap(text);
  return { lines: lines.map(essence), relationships: relationships.map(({ row, ...rest }) => rest), unreadable };
}
const NOTE = '  Note: acceptance = first one; second';

describe('reading', () => {
  test('a clean map', () => {
    expect(meaningOf(CLEAN)).toEqual({
      lines: [
        { area: 'Cart', name: 'Checkout', route: '/cart', specs: ['checkout.spec.ts'], ticked: true, criteria: [] },
        {
          area: 'Cart',
          name: 'Coupons',
          route: '/coupons',
          specs: [],
          ticked: false,
          criteria: ['first one', 'second'],
        },
      ],
      relationships: [{ from: 'Coupons', kind: 'depends-on', to: 'Checkout' }],
      unreadable: [],
    });
  });

  test.each([
    ['CRLF', '\n', '\r\n'],
    ['CR', '\n', '\r'],
    ['a BOM', '# Business', '\ufeff# Business'],
    ['star bullets', '\n- ', '\n* '],
    ['numbers', '\n- ', '\n1. '],
    ['bullets that became dashes', '\n- ', '\n– '],
    ['no space after the bullet', '- [', '-['],
    ['[X]', '[x]', '[X]'],
    ['[]', '[ ]', '[]'],
    ...['-', '--', '–', '−', '－', '‑'].map((dash) => [`the dash ${dash}`, '—', dash]),
    ['unspaced dashes', ' — ', '—'],
    ['no-break spaces', ' ', '\u00a0'],
    ['trailing spaces and empty rows', '\n', '  \n\n'],
    ['an indented file', '\n', '\n  '],
    ['code spans', '/cart — checkout.spec.ts', '`/cart` — `checkout.spec.ts`'],
    ['a link', 'checkout.spec.ts', '[checkout.spec.ts](../__vibe_tests__/checkout.spec.ts)'],
    ['a bold name', '] Checkout', '] **Checkout**'],
    ['a remark', 'checkout.spec.ts', 'checkout.spec.ts (slow) — ask first <!-- — /old -->'],
    ['the spec first', '/cart — checkout.spec.ts', 'checkout.spec.ts — /cart'],
    ['prose', '## Cart\n', 'About.\n\n## Cart\nSee [x](y).\n- a plain bullet\n- [a link](x)\n\n'],
    ['a nested list', NOTE, `  - a remark\n    - deeper\n${NOTE}\n  Owner: payments`],
    ['a nested line', '- [ ] Coupons — /coupons\n', '  - [ ] Coupons — /coupons\n  '],
    ['an underlined heading', '## Cart', '\nCart\n----'],
    ['front matter', '# Business', '---\ntitle: x\n---\n# Business'],
    ['an example in a code block', '## Cart\n', '## Cart\n```\n- [ ] No — /no\n## No\n```\n'],
    ['a line that is commented out', '## Cart\n', '## Cart\n<!--\n- [ ] No — /no\n-->\n'],
    ['to-dos under Notes', '## Rel', '## Notes\n- [ ] ask about tax\n## Rel'],
    ['criteria in a bullet', NOTE, '\t* **Acceptance criteria:** first one; second;'],
    ['criteria in a list', NOTE, '  Note: acceptance =\n    1. first\n       one\n    2. second'],
    ['criteria as checkboxes', NOTE, '  - Acceptance:\n    - [x] first one\n    - [ ] second'],
    ['wrapped criteria', 'first one', 'first\n  one'],
    ['unindented criteria', NOTE, NOTE.trim()],
    ['a full-width semicolon', '; ', '；'],
  ])('%s', (_, clean, typed) => {
    expect(CLEAN).toContain(clean);
    expect(meaningOf(CLEAN.replaceAll(clean, typed))).toEqual(meaningOf(CLEAN));
  });

  test('names keep their dashes, in any script, and an app may have an area called Notes', () => {
    const text =
      '## Notes\n- [x] 注文 - حفظ — Ж — /заказ — a.spec.tsx, e2e/b.spec.ts\n- [ ] Pin\n  Note: acceptance = 固定\n';
    expect(meaningOf(text).lines).toMatchObject([
      { area: 'Notes', name: '注文 - حفظ — Ж', route: '/заказ', specs: ['a.spec.tsx', 'e2e/b.spec.ts'] },
      { name: 'Pin', criteria: ['固定'] },
    ]);
  });

  test.each([
    ['- [?] Wishlist — /wish', 'neither'],
    ['- [x Wishlist', 'neither'],
    ['- [x]', 'no name'],
    ['- [x] — /wish', 'no name'],
    ['- Wishlist — /wish', 'no checkbox'],
    ['- [x] Wishlist wish.spec.ts', 'not set apart'],
    ['  Note: acceptance = lost', 'belong to no line'],
    ['```', 'never ends'],
    ['<<<<<<< HEAD\n- [ ] Ours\n=======\n- [ ] Theirs\n>>>>>>> topic', 'merge conflict runs from here to line 7'],
    ['x'.repeat(30_000), 'longer than'],
  ])('reports case %#, with its row', (row, reason) => {
    const { unreadable } = parseMap(CLEAN.replace('## Cart\n', `## Cart\n${row}\n`));
    expect(unreadable).toEqual([{ file: '.hover/hover-map.md', row: 3, reason: expect.stringContaining(reason) }]);
  });
});

describe('editing', () => {
  const fresh = { name: 'New', route: '/new', specs: [], ticked: false, criteria: ['a; b'] };
  const rows = '- [ ] New — /new\n  Note: acceptance = a\\; b\n';

  test('a line goes to the end of its area, and a new area before Relationships', () => {
    expect(addLine(CLEAN, { ...fresh, area: 'cart' })).toBe(CLEAN.replace('## Rel', `${rows}## Rel`));
    expect(addLine(CLEAN, { ...fresh, area: 'Help' })).toBe(CLEAN.replace('## Rel', `\n## Help\n${rows}\n## Rel`));
  });

  test("a changed line keeps its person's spelling", () => {
    const text = '## A\r\n  * [ ]  **Pay** - `/pay` - gone.spec.ts - ask first <!-- c -->  \r\n    A remark';
    expect(
      changeLine(text, parseMap(text).lines[0], { ticked: true, specs: ['pay.spec.ts'], criteria: ['paid'] }),
    ).toBe(
      '## A\r\n  * [x]  **Pay** - `/pay` - ask first - pay.spec.ts <!-- c -->  \r\n    Note: acceptance = paid\r\n    A remark',
    );
  });

  test('a merge conflict is worked around, and never edited', () => {
    const text = '## A\n<<<<<<< HEAD\n- [ ] Ours\n=======\n- [ ] Theirs\n>>>>>>> topic\n';
    expect(addLine(text, { ...fresh, area: 'A' })).toBe(text + rows);
    expect(() => changeLine(text, parseMap(text).lines[0], { ticked: true })).toThrow(
      'conflict at .hover/hover-map.md:2',
    );
  });
});

describe('any map', () => {
  const settings = { seed: Number(process.env.SEED ?? 4), numRuns: Number(process.env.RUNS ?? 500) };
  const piece = fc.oneof(
    fc.constantFrom(
      'Pay',
      'cart',
      '注文',
      'حفظ',
      '🛒',
      ' ',
      ' ',
      ' — ',
      ' - ',
      '—',
      '/',
      '/a',
      ';',
      '；',
      '\\',
      '`',
      '**',
      '__',
    ),
    fc.constantFrom(
      '#',
      ' #',
      '[x]',
      '[a](b)',
      '(',
      '<!--',
      '-->',
      'a.spec.ts',
      'https://x',
      'Note: acceptance = ',
      '$&',
      ':',
    ),
    fc.string({ unit: 'grapheme', maxLength: 3 }),
  );
  const words = fc
    .array(piece, { minLength: 1, maxLength: 5 })
    .map((pieces) => oneLine(pieces.join('')))
    .filter((text) => keyOf(text) !== '');
  const joined = (...parts) => fc.tuple(...parts).map((all) => all.join(''));
  const margin = fc.constantFrom('', '', '', '  ', '\t', '    ');
  const item = joined(
    margin,
    fc.constantFrom('- ', '* ', '+ ', '2. ', '-'),
    fc.constantFrom('[ ] ', '[x] ', '[X] ', '[]'),
    fc.constantFrom('Pay', 'Sign in - SSO', '**注文**'),
    fc.constantFrom('', ' — /a', ' - `/a-b`', '–/a'),
    fc.constantFrom('', ' — a.spec.ts', ' -- a.spec.ts, b.spec.ts'),
    fc.constantFrom('', '', '  ', ' <!-- c -->'),
  );
  const tidyRow = fc.oneof(
    { weight: 4, arbitrary: item },
    fc.constantFrom('- [ ] Pay', '- [x] Sign-in, twice — /a — a.spec.ts', '- [ ] Pay\n  Note: acceptance = a; b'),
    fc.constantFrom('', '## Cart', '### 注文', '# Title', '## Notes', '## Relationships', '- A depends-on B', '---'),
    joined(
      margin,
      fc.constantFrom('Note: acceptance = a; b', 'Acceptance:', '- remark', 'some prose', 'Prose.', '- [?] odd'),
    ),
  );
  const wildRow = fc.oneof(
    { weight: 6, arbitrary: tidyRow },
    joined(margin, fc.constantFrom('', '- [ ] ', '## '), words),
    fc.constantFrom('```', '<!--', '-->', '<<<<<<< HEAD', '=======', '>>>>>>> topic', '==='),
  );
  const mapOf = (row) =>
    joined(
      fc.constantFrom('', '\ufeff'),
      fc
        .array(joined(row, fc.constantFrom('\n', '\n', '\r\n')), { maxLength: 14, size: 'max' })
        .map((all) => all.join('')),
      fc.oneof(fc.constant(''), row),
    );
  const criteria = fc.array(words, { maxLength: 3 });
  const newLine = fc.record({
    area: fc.oneof(fc.constantFrom('Cart', 'Notes', 'Relationships'), words),
    name: words,
    route: fc.option(words.map(asRoute), { nil: undefined }),
    specs: fc.constantFrom([], ['new.spec.ts']),
    ticked: fc.boolean(),
    criteria,
  });

  /** The rows of `text`, line ends included, that `other` does not have in the same order. */
  function rowsMissing(text, other) {
    const rowsOf = (whole) => whole.replace(/^\ufeff/, '').match(/[^\n]*\n|[^\n]+/g) ?? [];
    const have = rowsOf(other);
    let from = 0;
    return rowsOf(text).filter((row) => {
      // A last row without a line end gets one when something comes after it.
      const at = have.findIndex((each, index) => index >= from && (each === row || each.replace(/\r?\n$/, '') === row));
      if (at >= 0) from = at + 1;
      return at < 0;
    });
  }

  test('gains a line that reads back as given, and keeps every byte and every other meaning', () => {
    fc.assert(
      fc.property(mapOf(wildRow), newLine, (text, line) => {
        // Under Notes, a bare checkbox is a to-do.
        fc.pre(!/^(Notes|Relationships)$/.test(line.area) || line.specs.length + line.criteria.length > 0);
        const edited = addLine(text, line);
        expect(rowsMissing(text, edited)).toEqual([]);
        expect(edited.startsWith('\ufeff')).toBe(text.startsWith('\ufeff'));
        const [before, after] = [meaningOf(text), meaningOf(edited)];
        const at = after.lines.findIndex((each, index) => JSON.stringify(each) !== JSON.stringify(before.lines[index]));
        expect(after.lines.toSpliced(at, 1)).toEqual(before.lines);
        expect({ ...after.lines[at], area: keyOf(after.lines[at].area) }).toEqual({ ...line, area: keyOf(line.area) });
        expect(after.relationships).toEqual(before.relationships);
      }),
      settings,
    );
  });

  test('reads the same with or without the short cut for tidy rows, which a trailing space turns off', () => {
    fc.assert(
      fc.property(mapOf(wildRow), (text) => {
        expect(parseMap(text.replace(/(?<=\S)(?=\r?\n|$)/g, ' ').replace(/^ {2}(?=Note)/gm, ' \u00a0'))).toEqual(
          parseMap(text),
        );
      }),
      settings,
    );
  });

  const change = fc.record(
    {
      ticked: fc.boolean(),
      route: words.map(asRoute),
      specs: fc.subarray(['a.spec.ts', 'b.spec.ts', 'new.spec.ts']),
      criteria: criteria.filter((all) => all.length > 0),
    },
    { requiredKeys: [] },
  );

  test.each([
    ['tidy', tidyRow, false],
    ['wild', wildRow, true],
  ])("changes in one line's own rows only, when %s", (_, row, mayRefuse) => {
    let changed = 0;
    fc.assert(
      fc.property(mapOf(row), fc.nat(), change, (text, pick, wanted) => {
        const { lines } = parseMap(text);
        fc.pre(lines.length > 0);
        const at = pick % lines.length;
        const line = lines[at];
        fc.pre(!/^(Notes|Relationships)$/.test(line.area) || wanted.specs?.length !== 0);
        expect(changeLine(text, line, {})).toBe(text);
        let edited: string;
        try {
          edited = changeLine(text, line, wanted);
        } catch (error) {
          if (mayRefuse && error instanceof HoverError) return;
          throw error;
        }
        changed++;
        const own = [line.row, ...(wanted.criteria ? line.criteriaRows : [])];
        const others = text.split(/(?<=\n)/).filter((_, index) => !own.includes(index + 1));
        expect(rowsMissing(others.join(''), edited)).toEqual([]);
        const sorted = (each) => ({ ...essence(each), specs: each.specs.toSorted() });
        expect(parseMap(edited).lines.map(sorted)).toEqual(lines.with(at, { ...line, ...wanted }).map(sorted));
      }),
      settings,
    );
    expect(changed).toBeGreaterThan(settings.numRuns * 0.8);
  });

  test("a rule's front matter holds any title, and keeps what people added", () => {
    const head = '\ufeff---\r\n# mine\r\ndescription: >\r\n  old\r\n  text\r\nowner: payments\r\n---\r\n';
    expect(readFrontMatter(head).fields.get('description')).toBe('old text');
    fc.assert(
      fc.property(fc.oneof(words, fc.constantFrom('"a"', "'a'", '> a', 'a: b', 'true')), (description) => {
        const edited = setFields(head, { description });
        expect(edited.replace(/description: .*\r\n/, '')).toBe('\ufeff---\r\n# mine\r\nowner: payments\r\n---\r\n');
        expect(readFrontMatter(edited).fields.get('description')).toBe(description);
      }),
      settings,
    );
  });
});
