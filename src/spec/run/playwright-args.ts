import { HoverError } from '../../project/errors.ts';

const SWITCHES = [
  '--fail-on-flaky-tests',
  '--forbid-only',
  '--fully-parallel',
  '--headed',
  '--ignore-snapshots',
  '--last-failed',
  '--list',
  '--no-deps',
  '--pass-with-no-tests',
  '--quiet',
  '--ui',
  '--update-snapshots',
  '-u',
  '-x',
];
const FILTERS = /^(--(grep|grep-invert|only-changed|project|test-list|test-list-invert)$|-[gG])/;
const REPORTERS = /^--(add-)?reporter$/;
/** These replace our config, give no verdict, or need the output of an earlier run, which is not kept. */
const UNUSABLE = /^(--(config|debug|ignore-snapshots|last-failed|list|ui|ui-host|ui-port)$|-c)/;

interface Option {
  name: string;
  value?: string;
  words: string[];
}

/** Tells the options for `playwright test`, with their values, from the other words. */
export function splitArguments(words: string[]): { options: Option[]; operands: string[] } {
  const options: Option[] = [];
  const operands: string[] = [];
  for (const word of words.filter((each) => each !== '--')) {
    const last = options.at(-1);
    if (word.startsWith('-')) {
      const [, name = word, value] = /^(--[^=]+)=(.*)$/s.exec(word) ?? /^(-\w)(.+)$/s.exec(word) ?? [];
      options.push({ name, value, words: [word] });
    } else if (last && last.value === undefined && !SWITCHES.includes(last.name)) {
      last.value = word;
      last.words.push(word);
    } else {
      operands.push(word);
    }
  }
  return { options, operands };
}

export interface Arguments {
  passed: string[];
  withoutShard: string[];
  /** Taken out of `passed`, where they would replace the reporters that we read. */
  reporters: string[];
  sharded: boolean;
  filtered: boolean;
}

export function readArguments(words: string[]): Arguments {
  const { options, operands } = splitArguments(words);
  const unusable = options.find(({ name }) => UNUSABLE.test(name));
  if (unusable)
    throw new HoverError(`${unusable.name} cannot be used here. Run \`playwright test ${unusable.name}\` itself.`);
  const passed = options.filter(({ name }) => !REPORTERS.test(name));
  const wordsOf = (kept: Option[]) => [...operands, ...kept.flatMap((option) => option.words)];
  return {
    passed: wordsOf(passed),
    withoutShard: wordsOf(passed.filter(({ name }) => name !== '--shard')),
    reporters: options.flatMap(({ name, value }) => (REPORTERS.test(name) && value ? value.split(',') : [])),
    sharded: options.some(({ name }) => name === '--shard'),
    filtered: operands.length > 0 || options.some(({ name }) => FILTERS.test(name)),
  };
}

/** Whether a word of Playwright's command line can leave out some of a file's tests. */
export function leavesOutTests(word: string): boolean {
  return /^(?:-[gG]|--grep|--test-list|--shard)|\.[cm]?[jt]sx?:\d+/.test(word);
}
