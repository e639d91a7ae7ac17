import { z } from 'zod';
import { defineTool } from './tool.ts';

const BUDGET = 6000;
const ORDER = ['pending', 'broken', 'open', 'covered'];

export const recallBusinessKnowledge = defineTool({
  name: 'recall_business_knowledge',
  description: 'Search the business rules and map lines with their criteria.',
  manual: {
    summary: 'Gives the [rules and lines](wiki.md) that a query is about, best first.',
    arguments: { query: "Words, or a line's name. Without it, the whole map, pending guards first, and every rule." },
  },
  input: { query: z.string().trim().max(1000).optional() },
  readOnly: true,
  async run({ query }, { project, reply }) {
    const [{ readWiki }, { recall }, { describeLine, describeRule, withinBudget }, { counted }] = await Promise.all([
      import('../wiki/health.ts'),
      import('../wiki/recall.ts'),
      import('../wiki/describe.ts'),
      import('../wiki/names.ts'),
    ]);
    const wiki = await readWiki(project);
    const { lines, rules } = query
      ? recall(query, wiki)
      : { ...wiki, lines: wiki.lines.toSorted((a, b) => ORDER.indexOf(a.state) - ORDER.indexOf(b.state)) };
    const names = lines.map(({ name }) => name);
    const related = wiki.relationships.filter(({ from, to }) => !query || names.includes(from) || names.includes(to));
    const sections = {
      Lines: lines.map((line) => describeLine(line).join('\n')),
      Relationships: related.slice(0, 20).map(({ from, kind, to }) => `${from} ${kind} ${to}`),
      Rules: rules.map(describeRule),
    };
    for (const [heading, entries] of Object.entries(sections))
      if (entries.length > 0)
        reply.say(`${heading}:\n${withinBudget(entries, BUDGET, 'Narrow it with query.').join('\n')}`);

    if (wiki.lines.length + wiki.rules.length === 0)
      reply.say('The wiki has no lines or rules yet. declare_guard and record_fact add them.');
    else if (lines.length + rules.length === 0)
      reply.say(
        `Nothing matches among ${counted(wiki.lines.length, 'line')} and ${counted(wiki.rules.length, 'rule')}. Try other words, or no query.`,
      );
    if (wiki.unreadable.length > 0) reply.say('Some of the wiki could not be read. lint_map says where.');
  },
});
