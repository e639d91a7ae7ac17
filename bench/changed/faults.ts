import { type ArrowFunctionExpression, type Function as FunctionNode, parseSync, Visitor } from 'oxc-parser';
import type { Dice } from '../heal/dice.ts';
import { APP } from './screens.ts';

export interface Insertion {
  at: number;
  text: string;
}

export interface Fault {
  id: number;
  kind: string;
  file: string;
  /** The file with the fault. Nothing when the fault is that it is gone. */
  text?: string;
  /** For a fault inside a function that only the browser runs. These can all be in the app at once. */
  tripwire?: Insertion[];
}

export const inserted = (text: string, insertions: Insertion[]) =>
  insertions
    .toSorted((a, b) => b.at - a.at)
    .reduce((all, { at, text }) => all.slice(0, at) + text + all.slice(at), text);

/** It reports that it was reached, and throws if the browser's user agent names it. */
const tripwireOf = (id: number) =>
  `(globalThis.tripped${id} ??= navigator.sendBeacon('/tripped/${id}'), navigator.userAgent.includes('<${id}>') && null.fault)`;

/** The places in a file where a function can be broken: before any of its statements, or in its expression. */
function placesIn(file: string): ((code: string) => Insertion[])[] {
  const places: ReturnType<typeof placesIn> = [];
  const note = ({ body }: FunctionNode | ArrowFunctionExpression) => {
    if (body?.type === 'BlockStatement')
      for (const { start } of body.body) places.push((code) => [{ at: start, text: `;${code};` }]);
    else if (body)
      places.push((code) => [
        { at: body.start, text: `(${code}, ` },
        { at: body.end, text: ')' },
      ]);
  };
  new Visitor({ FunctionDeclaration: note, FunctionExpression: note, ArrowFunctionExpression: note }).visit(
    parseSync(file, APP[file] as string).program,
  );
  return places;
}

const filesLike = (pattern: RegExp) => Object.keys(APP).filter((file) => pattern.test(file));
type Maker = (file: string, id: number, dice: Dice) => Pick<Fault, 'text' | 'tripwire'>;

const inFunction: Maker = (file, id, dice) => {
  const tripwire = dice.pick(placesIn(file))?.(tripwireOf(id)) ?? [];
  return { text: inserted(APP[file] as string, tripwire), tripwire };
};
const inServerFunction: Maker = (file, _, dice) => ({
  text: inserted(APP[file] as string, dice.pick(placesIn(file))?.('null.fault') ?? []),
});
const replacing =
  (from: RegExp, to: string): Maker =>
  (file) => ({ text: APP[file]?.replace(from, to) });

/** Each kind with its share of the faults, the files that it goes in, and how it is made. */
const KINDS: [kind: string, share: number, files: RegExp, make: Maker][] = [
  ["In a screen's function", 9, /screens\//, inFunction],
  ['In a shared helper or component', 5, /lib\/(?!tax)|parts\/|App/, inFunction],
  ['In a function that the server imports too', 1, /tax/, inServerFunction],
  ['In the server', 1, /server\//, inServerFunction],
  ['At the top level', 2, /screens\/|format|App/, replacing(/^(const [A-Z_]+ =) .*/m, '$1 null;')],
  ['In CSS', 1, /\.css/, replacing(/padding: 4px 8px/, 'display: none')],
  ['In the config', 1, /vite\.config/, replacing(/'\/api'/, "'/v2'")],
  ['In the page', 1, /\.html/, replacing(/id="app"/, 'id="root"')],
  ['A missing module in a function', 1, /screens\//, replacing(/^ {2}return \($/m, "  import('./gone.ts');\n$&")],
  ['A deleted file', 1, /^src\//, () => ({})],
];

export function seedFaults(count: number, dice: Dice): Fault[] {
  const deck = KINDS.flatMap((kind) => Array.from({ length: kind[1] }, () => kind));
  const order = dice.shuffled(deck);
  return Array.from({ length: count }, (_, id) => {
    const [kind, , files, make] = order[id % order.length] as (typeof KINDS)[number];
    const file = dice.pick(filesLike(files)) as string;
    const fault = { id, kind, file, ...make(file, id, dice) };
    if (fault.text === APP[file]) throw new Error(`The fault "${kind}" left ${file} as it was.`);
    return fault;
  });
}
