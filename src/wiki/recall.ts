import MiniSearch from 'minisearch';
import type { LineOverview } from './coverage.ts';
import { fullName, linesNamed } from './map/store.ts';
import { keyOf } from './names.ts';
import type { Rule } from './rules.ts';

const MOST_LINES = 8;
const MOST_RULES = 15;
/** A match this much weaker than the best shares only a common word with the query. */
const WEAKEST = 0.15;

/** The lines and rules that a query is about, best first. A line's own name gives that line, and its rules first. */
export function recall(query: string, all: { lines: LineOverview[]; rules: Rule[] }): typeof all {
  const named = linesNamed(all.lines, query);
  const words = (line: LineOverview) => [line.area, line.route, ...line.criteria.map(({ text }) => text)].join('\n');
  const lines = named.length > 0 ? named : search(query, all.lines, (line) => [line.name, words(line)]);
  const keys = lines.slice(0, Math.max(named.length, 1)).flatMap((line) => [keyOf(line.name), keyOf(fullName(line))]);
  const own = all.rules.filter(({ line }) => line && keys.includes(keyOf(line)));
  const found = search(query, all.rules, ({ title, line = '', body }) => [title, `${line}\n${body}`]);
  const rules = named.length > 0 ? [...own, ...found.slice(0, MOST_RULES)] : [...found.slice(0, MOST_RULES), ...own];
  return { lines: lines.slice(0, MOST_LINES), rules: [...new Set(rules)] };
}

function search<T>(query: string, items: T[], textOf: (item: T) => [title: string, text: string]): T[] {
  // Chinese, Japanese and Thai put no spaces between words.
  const segmenter = new Intl.Segmenter(undefined, { granularity: 'word' });
  const index = new MiniSearch({
    fields: ['title', 'text'],
    tokenize: (text) =>
      text
        .split(/[^\p{L}\p{N}\p{M}]+/u)
        .flatMap((run) => (/^\w*$/.test(run) ? run : Array.from(segmenter.segment(run), ({ segment }) => segment))),
    processTerm: (term) =>
      keyOf(term)
        .normalize('NFD')
        .replace(/(?<=[a-z])\p{M}+/gu, '')
        .normalize()
        .replace(/(?<=[a-z]{3})(?:ing|ed|e?s|e)$/, ''),
  });
  index.addAll(
    items.map((item, id) => {
      const [title, text] = textOf(item);
      return { id, title, text };
    }),
  );
  const matches = index.search(query, {
    boost: { title: 2 },
    prefix: (term) => term.length > 2 || !/^\w*$/.test(term),
    fuzzy: (term) => term.length > 4 && 1,
  });
  return matches.filter(({ score }) => score >= (matches[0]?.score ?? 0) * WEAKEST).map(({ id }) => items[id] as T);
}
