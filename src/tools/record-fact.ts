import { z } from 'zod';
import { withProjectLock } from '../project/files.ts';
import { defineTool } from './tool.ts';

const TYPES = ['business-rule', 'expected-behavior', 'validation', 'access-policy'] as const;

export const recordFact = defineTool({
  name: 'record_fact',
  description: 'Remember a confirmed business rule.',
  manual: {
    summary: 'Keeps a [rule](wiki.md#rules) in `.hover/memory`. A rule with the same title is replaced.',
    arguments: {
      title: 'A short name, from which the file name is made.',
      rule: 'The rule, in Markdown.',
      type: 'The kind of rule. `business-rule` by default.',
      line: "The map's line that it governs. Without it, the whole app.",
    },
  },
  input: {
    title: z.string().trim().min(1).max(200),
    rule: z.string().trim().min(1).max(5000),
    type: z.enum(TYPES).optional(),
    line: z.string().trim().max(300).optional(),
  },
  async run({ title, rule: body, type, line }, { project, reply }) {
    const [{ writeRule }, { didYouMean, linesNamed, MapFile }, { shareable }, { slugOf }] = await Promise.all([
      import('../wiki/rules.ts'),
      import('../wiki/map/store.ts'),
      import('../wiki/shareable.ts'),
      import('../spec/slug.ts'),
    ]);
    const lines = line ? new MapFile(project).lines : [];
    const [known, rival] = linesNamed(lines, line ?? '');
    const rule = {
      slug: slugOf(shareable(project)(title)),
      title,
      body,
      type,
      line: known && !rival ? known.name : line,
    };
    const { file, replaced } = await withProjectLock(project, () => writeRule(project, rule));
    reply.say(`Recorded in ${file}.`);
    if (replaced) reply.say(`It replaces: ${replaced}`);
    if (line && !known) reply.say(`The map has no line ${JSON.stringify(line)} yet.${didYouMean(lines, line)}`);
  },
});
