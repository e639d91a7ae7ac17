import fc from 'fast-check';
import { expect, test } from 'vitest';
import { code } from '../src/flow/code.ts';
import { compareNames } from '../src/heal/match/names.ts';
import { editsFor } from '../src/heal/patch/edits.ts';
import { Sources } from '../src/heal/patch/sources.ts';
import { readSidecar, writeSidecar } from '../src/spec/sidecar.ts';
import { createProject } from './helpers/project.ts';

const seeded = { seed: 3, numRuns: 150 };
const text = fc.string({
  unit: fc.oneof(fc.constantFrom(...'\'"`\\$\n\u2028{}/*', '${', '*/'), fc.string({ unit: 'grapheme', maxLength: 1 })),
  minLength: 1,
});
const bindings = { unique: 'k3j2h1ab', secrets: new Map() };

test('any name is patched in as text, in any layout, and all around it stays', () => {
  const project = createProject({}, { playwright: false });
  const gap = fc.constantFrom('', ' ', '\n    ', '\r\n\t', ' /* why 😀 */ ');
  fc.assert(
    fc.property(
      text,
      gap,
      gap,
      fc.constantFrom("'", '"'),
      fc.constantFrom('', '\ufeff'),
      (name, first, second, quote, mark) => {
        const head = `${mark}// from ${quote}here${quote}\nfound = page${first}.`;
        const tail = `${second}.click(); // ü\n`;
        project.write('a.spec.ts', `${head}getByText('Old')${tail}`);
        const lines = head.split('\n');
        const site = { file: project.path('a.spec.ts'), line: lines.length, column: lines.at(-1).length + 1 };
        const link = (value) => ({ name: 'getByText', args: [code.value(value)] });
        const visit = {
          chain: [{ ...link('Old'), site }],
          repaired: [link(`${name}!`)],
          purpose: { does: 'click' },
          call: site,
          bindings,
        };

        const [{ source, start, end, text: patched }, other] = editsFor([visit], new Sources(project.root));
        expect([`${source.text.slice(0, start)}.`, source.text.slice(end), other]).toEqual([head, tail, undefined]);
        expect(new Function('page', `return page${patched}`)({ getByText: (value) => value })).toBe(`${name}!`);
      },
    ),
    seeded,
  );
});

test('a sidecar reads back as it was written', async () => {
  const project = { root: createProject({}, { playwright: false }).root };
  const sketch = fc.record(
    { kind: text, tag: text, name: text, marks: fc.record({ id: text }, { noNullPrototype: true }) },
    { noNullPrototype: true },
  );
  const control = fc
    .tuple(sketch, text, fc.array(sketch, { maxLength: 3 }))
    .map(([own, locator, rivals]) => ({ ...own, locator, rivals }));
  await fc.assert(
    fc.asyncProperty(text, fc.array(control, { minLength: 1, maxLength: 3 }), async (name, controls) => {
      const sidecar = { version: 1, name, proven: true, controls, addedLater: [name] };
      await writeSidecar(project, 'a', sidecar);
      expect(await readSidecar(project, 'a')).toEqual(sidecar);
    }),
    { ...seeded, numRuns: 30 },
  );
});

test('a name is the same in any case and spacing, and never turns into one that deletes', () => {
  const words = fc.array(fc.constantFrom('Save', 'order', 'Café', 'stock', '保存', 'Send', 'list'), {
    minLength: 1,
    maxLength: 4,
  });
  fc.assert(
    fc.property(
      words,
      words,
      fc.constantFrom('Delete', 'remove', 'Löschen', 'Cancel', '削除'),
      (some, others, harmful) => {
        expect(compareNames(some.join(' '), ` ${some.join('  ').toUpperCase()}…`)).toBe('same');
        expect(compareNames(some.join(' '), [harmful, ...others].join(' '))).toBe('opposed');
      },
    ),
    seeded,
  );
});
