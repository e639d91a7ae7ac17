import { z } from 'zod';
import { defineTool } from './tool.ts';

const words = (most: number) => z.string().trim().min(1).max(most);
const LONGEST_TITLE = 100;

export const declareGuard = defineTool({
  name: 'declare_guard',
  description: 'Before coding a feature, put it on the business map with checkable acceptance criteria.',
  manual: {
    summary:
      'Puts a pending line and its contract on the [business map](wiki.md#guards). Declaring a line again replaces its criteria.',
    arguments: {
      area: 'The heading that it goes under. A new one is added.',
      line: 'The name of the behaviour.',
      route: 'Where in the app it starts, such as `/cart`.',
      criteria: 'Up to 30 outcomes, each of which an `expect` step can check.',
      rules: 'Up to 30 business rules, which are kept in `.hover/memory`.',
    },
  },
  input: {
    area: words(100),
    line: words(200),
    route: z.string().max(500).optional(),
    criteria: z.array(words(500)).min(1).max(30),
    rules: z.array(words(5000)).max(30).optional(),
  },
  async run({ rules = [], ...guard }, { project, reply }) {
    const [wiki, { describeLine }, { specsDirIfKnown }, { shareable }, { slugOf }] = await Promise.all([
      import('../wiki/guards.ts'),
      import('../wiki/describe.ts'),
      import('../wiki/health.ts'),
      import('../wiki/shareable.ts'),
      import('../spec/slug.ts'),
    ]);
    const named = rules.map((body) => {
      const text = shareable(project)(body);
      const title = text.length > LONGEST_TITLE ? `${text.slice(0, LONGEST_TITLE).replace(/ \S*$/, '')}…` : text;
      return { slug: slugOf(text), title, body };
    });
    const specsDir = await specsDirIfKnown(project);
    const { line, dropped, ruleFiles } = await wiki.declareGuard(project, { ...guard, rules: named }, specsDir);
    reply.say(`Declared in .hover/hover-map.md:\n${describeLine(line).join('\n')}`);
    if (dropped.length > 0) reply.say(`No longer required, which the user should know: ${dropped.join('; ')}`);
    if (ruleFiles.length > 0) reply.say(`Rules: ${ruleFiles.join(', ')}`);
    if (!line.ticked)
      reply.say(
        `To cover it, build it, record a flow with an expect step for each criterion (criterion: its number), and call crystallize_spec with line: ${JSON.stringify(line.name)}.`,
      );
  },
});
