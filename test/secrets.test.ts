import { statSync } from 'node:fs';
import { parseEnv } from 'node:util';
import fc from 'fast-check';
import { afterEach, describe, expect, test, vi } from 'vitest';
import { accountVariable, maskSecrets, readSecrets, storeSecret } from '../src/project/secrets.ts';
import { createProject } from './helpers/project.ts';

function withEnvFile(text?) {
  const files = createProject(text === undefined ? {} : { '.hover/.env': text }, { playwright: false });
  return { files, project: { root: files.root, config: {} } };
}
const read = (text) => Object.fromEntries(readSecrets(withEnvFile(text).project));
const awkward = fc.string({
  minLength: 1,
  unit: fc.constantFrom(...'#\'"`\\\n\r\t $=an1&<%é😀\uFEFF\u2028\0', '\ud83d', 'export ', '\nB=', '\\n', '\\u0041'),
});
afterEach(() => vi.unstubAllEnvs());

describe('the .env file', () => {
  test('any values survive the round trip, side by side', async () => {
    await fc.assert(
      fc.asyncProperty(fc.uniqueArray(awkward, { minLength: 6, maxLength: 8 }), async (values) => {
        const { project } = withEnvFile();
        const stored = new Map();
        for (const value of values) stored.set(await storeSecret(project, 'SAMPLE', value), value);
        expect([...readSecrets(project)]).toEqual([...stored]);
        expect(stored.size).toBe(values.length);
      }),
      { seed: 1, numRuns: 40 },
    );
  });

  test('an ordinary file reads as Node reads it', () => {
    const text =
      '# note\nA=one\nexport B="two words"\nC=\'x # y\' # note\nD=z # note\nE="l1\nl2"\nF=`q"\'`\nG="a\\nb"\n';
    expect(read(text)).toEqual(parseEnv(text));
  });

  test.each([
    ['\uFEFFA=one\r\nB = two  \r\n', { A: 'one', B: 'two' }],
    ['A=one\rB=two', { A: 'one', B: 'two' }],
    ['A=p#ss$word\nB=#first', { A: 'p#ss$word', B: '#first' }],
    ['A=\nB= # to do\n# C=off\n\tD=a=b', { D: 'a=b' }],
    ["A=it's\nB='open\nC=c", { A: "it's", B: "'open", C: 'c' }],
    ['A="C:\\dir"\nA2=old\nA2=new', { A: 'C:\\dir', A2: 'new' }],
  ])('reads %j', (text, values) => expect(read(text)).toEqual(values));

  test('another encoding is named, not misread', () => {
    expect(() => read(Buffer.from('\uFEFFA=one', 'utf16le'))).toThrow(/\.env is not UTF-8/);
    expect(() => read(Buffer.from('A=café', 'latin1'))).toThrow(/\.env is not UTF-8/);
  });

  test('the environment wins, and adds only accounts', () => {
    for (const [name, value] of Object.entries({ A: 'outer', B: '', OTHER: 'no', HOVER_ALICE_PASS: 'pass' })) {
      vi.stubEnv(name, value);
    }
    expect(read('A=inner\nB=inner')).toEqual({ A: 'outer', B: 'inner', HOVER_ALICE_PASS: 'pass' });
  });

  test('storing keeps lines, reuses names and overwrites nothing', async () => {
    const { files, project } = withEnvFile('# mine\r\nKEY=first');
    vi.stubEnv('TAKEN', 'elsewhere');
    expect(await storeSecret(project, 'OTHER', 'first')).toBe('KEY');
    expect(await storeSecret(project, 'KEY', 'second')).toBe('KEY_2');
    expect(await storeSecret(project, 'taken', 'a b')).toBe('TAKEN_2');
    expect(files.read('.hover/.env')).toBe("# mine\r\nKEY=first\r\nKEY_2=second\r\nTAKEN_2='a b'\r\n");
    expect(files.has('.hover/.gitignore')).toBe(true);
    if (process.platform !== 'win32') expect(statSync(files.path('.hover/.env')).mode & 0o777).toBe(0o600);
  });

  test('accounts keep their own names though their values agree', async () => {
    const { project } = withEnvFile();
    for (const name of ['HOVER_ALICE_USER', 'HOVER_ALICE_PASS', 'HOVER_BOB_PASS', 'HOVER_BOB_PASS']) {
      expect(await storeSecret(project, name, 'admin')).toBe(name);
    }
  });

  test('stores made at once all arrive', async () => {
    const { project } = withEnvFile();
    await Promise.all(['a', 'b', 'c', 'd'].map((value) => storeSecret(project, 'KEY', value)));
    expect([...readSecrets(project).values()].sort()).toEqual(['a', 'b', 'c', 'd']);
  });

  test('an unclosed quote that would swallow the new line is reported', async () => {
    const { files, project } = withEnvFile("A='open\n");
    await expect(storeSecret(project, 'B', ' #x')).rejects.toThrow(/never closed/);
    expect(files.read('.hover/.env')).toBe("A='open\n");
  });
});

test.each([
  ['team admin', 'HOVER_TEAM_ADMIN_PASS'],
  ['Zoë', 'HOVER_ZOE_PASS'],
  ['管理', 'HOVER_U7BA1U7406_PASS'],
])('the variable of %s', (label, name) => expect(accountVariable(label, 'PASS')).toBe(name));

describe('masking', () => {
  const mask = (text, value) => maskSecrets(text, new Map([['KEY', value]]));

  test.each([
    'p&ss "w<rd\'s/1',
    'p%26ss%20%22w%3Crd%27s%2F1',
    'p%26ss+%22w%3Crd%27s%2F1',
    'p&ss \\"w<rd\'s/1',
    'p&amp;ss &quot;w&lt;rd&#39;s/1',
    'p&amp;ss "w&lt;rd\'s/1',
  ])('finds the spelling %s', (spelling) => expect(mask(`a${spelling}b`, 'p&ss "w<rd\'s/1')).toBe('a{{env:KEY}}b'));

  test('an ordinary word is masked only when whole, in its own case', () => {
    expect(mask('Admin administer admin ?u%3Dadmin \\nadmin', 'admin')).toBe(
      'Admin administer {{env:KEY}} ?u%3D{{env:KEY}} \\n{{env:KEY}}',
    );
    expect(mask('xhunter2x', 'hunter2')).toBe('x{{env:KEY}}x');
  });

  test('the longer of two values wins, and placeholders are left alone', () => {
    const secrets = new Map(Object.entries({ A: 'env', B: 'plum-77', C: 'plum-77-more' }));
    expect(maskSecrets('plum-77-more plum-77 env', secrets)).toBe('{{env:C}} {{env:B}} {{env:A}}');
  });

  test('no value is left, and masking twice changes nothing', () => {
    const value = awkward.filter((text) => text.trim() !== '');
    fc.assert(
      fc.property(value, value, awkward, (first, second, around) => {
        const secrets = new Map(Object.entries({ K: first, L: second }));
        const masked = maskSecrets(`${around} ${first} ${JSON.stringify(second)} ${first}${second}`, secrets);
        expect(maskSecrets(masked, secrets)).toBe(masked);
        for (const part of masked.split(/\{\{env:[KL]\}\}/)) expect(part).not.toContain(` ${first} `);
      }),
      { seed: 2, numRuns: 1000 },
    );
  });
});
