import type { Wording } from '../types.ts';

/** By a single word: its synonyms, and words that make the caption another control's. Model-written. */
const WORDS: Record<string, Wording> = {
  add: [
    ['insert', 'create'],
    ['remove', 'import'],
  ],
  all: [['every'], ['selected', 'other']],
  apply: [['use'], ['clear', 'preview']],
  cancel: [
    ['discard', 'never mind'],
    ['reset', 'skip'],
  ],
  close: [['dismiss'], ['minimise', 'pin']],
  copy: [['duplicate'], ['move', 'cut']],
  create: [
    ['add', 'make'],
    ['import', 'find'],
  ],
  delete: [['remove'], ['archive', 'duplicate']],
  edit: [
    ['change', 'modify'],
    ['view', 'share'],
  ],
  hide: [['collapse'], ['pin', 'detach']],
  new: [
    ['add', 'create'],
    ['import', 'last'],
  ],
  open: [
    ['show', 'view'],
    ['reset', 'export'],
  ],
  remove: [['delete'], ['disable', 'copy']],
  save: [['store'], ['send', 'print']],
  search: [
    ['find', 'look up'],
    ['replace', 'sort'],
  ],
  settings: [
    ['preferences', 'options'],
    ['history', 'reports'],
  ],
  show: [
    ['display', 'view'],
    ['lock', 'print'],
  ],
};

const capitalised = (text: string) => text.replace(/^./, (letter) => letter.toUpperCase());

function withWordChanged(text: string, column: 0 | 1): string[] {
  const words = text.split(' ');
  return words.flatMap((word, index) =>
    (WORDS[word.toLowerCase()]?.[column] ?? []).map((other) =>
      words.with(index, word === word.toLowerCase() ? other : capitalised(other)).join(' '),
    ),
  );
}

/** For a caption that its app's table does not have. */
export function genericWording(text: string, isField: boolean): Wording {
  const lower = text.toLowerCase();
  const words = text.split(' ');
  const recased = text === lower ? capitalised(text) : words.length > 1 ? words.map(capitalised).join(' ') : lower;
  const shorter = [text.replace(/ (a|an|the|this) /, ' '), words.length > 3 ? words.slice(0, -1).join(' ') : text];
  const longer = isField ? [`${text}:`, `${text} (optional)`] : [`${text}…`];
  const start = words.slice(0, -1).join(' ');
  const unrelated = isField ? [`Previous ${lower}`, 'Reference'] : ['Print', 'Share', 'Archive'];
  const others = start && !isField ? [`${start} template`, `${start} report`] : unrelated;
  return [
    [recased, ...shorter, ...longer, ...withWordChanged(text, 0)].filter((other) => other !== text),
    [...others, ...withWordChanged(text, 1)],
  ];
}
