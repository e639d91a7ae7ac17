import fc from 'fast-check';
import { parse as parseTomlText, stringify } from 'smol-toml';
import { describe, expect, test } from 'vitest';
import { ensureImport, pushInConfig } from '../src/cli/edit/config-code.ts';
import { parseJson, setInJson } from '../src/cli/edit/json.ts';
import { setInToml } from '../src/cli/edit/toml.ts';

const SEEDED = { seed: 20, numRuns: 200 };
const plain = (value) => JSON.parse(JSON.stringify(value));
const word = fc.stringMatching(/^[a-g]{1,6}$/);

/** Whether `after` is `before` with characters added and none removed or changed. */
function onlyGrew(before, after) {
  let kept = 0;
  for (const character of after.split('')) if (character === before[kept]) kept++;
  return kept === before.length;
}

describe('JSON', () => {
  const set = (text) => setInJson('a.json', text, ['servers', 'hover'], { args: ['x'] });

  test('an edit adds the value and changes no other character, in any layout', () => {
    const layouts = fc.record({
      indent: fc.constantFrom(0, 2, 4, '\t'),
      lineEnd: fc.constantFrom('\n', '\r\n', ' // a, "b" }\n', ' /* , */\n'),
      comma: fc.constantFrom('', ','),
      start: fc.constantFrom('', '\uFEFF', '// {\n'),
    });
    const servers = fc.dictionary(word, fc.jsonValue({ maxDepth: 2 }));
    fc.assert(
      fc.property(servers, layouts, fc.array(fc.string({ unit: 'grapheme' })), (others, layout, args) => {
        const printed = JSON.stringify({ servers: others, z: 1 }, null, layout.indent);
        const text =
          layout.start +
          printed.replace(/(?<![[{,])\n(?=\s*[}\]])/g, `${layout.comma}\n`).replaceAll('\n', layout.lineEnd);
        const edited = setInJson('a.json', text, ['servers', 'hover'], { args });
        expect(plain(parseJson('a.json', edited))).toEqual(plain({ servers: { ...others, hover: { args } }, z: 1 }));
        expect(onlyGrew(text, edited)).toBe(true);
      }),
      SEEDED,
    );
  });

  test('follows the indentation and line ends of the file', () => {
    expect(set('{\r\n\t"servers": {\r\n\t\t"a": { "b": 1 } // mine\r\n\t}\r\n}')).toBe(
      '{\r\n\t"servers": {\r\n\t\t"a": { "b": 1 }, // mine\r\n\t\t"hover": {\r\n\t\t\t"args": ["x"]\r\n\t\t}\r\n\t}\r\n}',
    );
  });

  test.for([
    ['{\n  "a": 1\n  "b": 2\n}', 'comma expected on line 3'],
    ['[]', 'must hold a JSON object'],
    ['{ "servers": [] }', 'needs an object as "servers"'],
    ['{ "servers": {}, "servers": {} }', 'has "servers" twice'],
  ])('refuses %j', ([text, reason]) => expect(() => set(text)).toThrow(reason));
});

describe('TOML', () => {
  const set = (text, args = ['x']) => setInToml('a.toml', text, 'servers', 'hover', { command: 'node', args });

  test('an edit adds the table and changes no other character', () => {
    const servers = fc.dictionary(word, fc.dictionary(word, fc.string()));
    fc.assert(
      fc.property(
        servers,
        fc.array(fc.string()),
        fc.constantFrom('\n', '\r\n', ' # [a]\n'),
        (others, args, lineEnd) => {
          const text = stringify({ model: 'm', servers: others }).replaceAll('\n', lineEnd);
          const edited = set(text, args);
          expect(plain(parseTomlText(edited))).toEqual({
            model: 'm',
            servers: { ...others, hover: { command: 'node', args } },
          });
          expect(edited.startsWith(text)).toBe(true);
        },
      ),
      SEEDED,
    );
  });

  test('replaces keys in a table and keeps the rest of it', () => {
    const rest = '# mine\nenabled = true\n\n[servers.b]\ncommand = "b"\n';
    expect(set(`[servers.hover] # ours\ncommand = "npx"\nargs = [\n  "hover-mcp",\n]\n${rest}`)).toBe(
      `[servers.hover] # ours\ncommand = "node"\nargs = [ "x" ]\n${rest}`,
    );
  });

  test('refuses an inline table, which cannot be extended, and a syntax error', () => {
    expect(() => set('servers = { a = { command = "a" } }')).toThrow(/by hand:\n\n\[servers\.hover\]/);
    expect(() => set('a = 1\nb = \n')).toThrow('on line 2');
  });
});

describe('config code', () => {
  const push = (code) => pushInConfig('a.config.ts', code, ['test', 'exclude'], 'X', 'D');

  test.for([
    ['export default {}', 'export default {test: { exclude: [D, X] }}'],
    [
      'export default defineConfig({ a: "é😀" })',
      'export default defineConfig({ a: "é😀", test: { exclude: [D, X] } })',
    ],
    [
      'export default defineConfig(() => ({ test: { a } }))',
      'export default defineConfig(() => ({ test: { a, exclude: [D, X] } }))',
    ],
    [
      'export default mergeConfig(b, defineConfig({ test: { exclude: [a] } }))',
      'export default mergeConfig(b, defineConfig({ test: { exclude: [a, X] } }))',
    ],
    [
      'const c = { "test": { exclude: b.c } } satisfies C; export default c',
      'const c = { "test": { exclude: [...b.c, X] } } satisfies C; export default c',
    ],
    [
      'const test = { a }; module.exports = { ...b, test }',
      'const test = { a, exclude: [D, X] }; module.exports = { ...b, test }',
    ],
    [
      'export default () => {\n  return {\n    a, // b\n  };\n}',
      'export default () => {\n  return {\n    a, // b\n    test: { exclude: [D, X] },\n  };\n}',
    ],
  ])('edits %j', ([code, edited]) => expect(push(code)).toBe(edited));

  test.for([
    'export default { ...base }',
    'export default { test: {}, ...base }',
    'export default { test: shared }',
    'export default { test: { exclude: pick() } }',
    'export default ci ? { a } : { b }',
    'export default makeConfig({ name: "app" })',
    'export { default } from "./base"',
  ])('leaves %j alone', (code) => expect(push(code)).toBeUndefined());

  test.for([
    ['import { b } from "m"\nexport default {}', 'import { a, b } from "m"\nexport default {}'],
    [
      'import b from "n"; // c\r\nexport default {};',
      'import b from "n"; // c\r\nimport { a } from "m";\r\nexport default {};',
    ],
    [
      '/// <reference types="m" />\nexport default {}',
      '/// <reference types="m" />\nimport { a } from \'m\'\nexport default {}',
    ],
    ['module.exports = {};', "const { a } = require('m');\nmodule.exports = {};"],
  ])('adds an import to %j', ([code, edited]) => expect(ensureImport('a.ts', code, 'a', 'm')).toBe(edited));
});
