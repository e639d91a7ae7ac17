import { defineTool } from './tool.ts';

const BUDGET = 9000;

export const lintMap = defineTool({
  name: 'lint_map',
  description: 'Check the map for deleted, red, skipped or weakened specs.',
  manual: { summary: "Gives the wiki's [findings](wiki.md#lint), worst first. It runs no spec.", arguments: {} },
  input: {},
  readOnly: true,
  async run(_, { project, reply }) {
    const [{ readWiki }, { describeHealth, problemsOf, withinBudget }] = await Promise.all([
      import('../wiki/health.ts'),
      import('../wiki/describe.ts'),
    ]);
    const wiki = await readWiki(project);
    const entries = problemsOf(wiki).map(
      ({ severity, kind, text, fix }) => `${severity} ${kind}: ${text}${fix && `\n  Fix: ${fix}`}`,
    );
    reply.say(describeHealth(wiki));
    // The reason for a failure can quote the page.
    reply.quote(withinBudget(entries, BUDGET, '`hover lint` lists them all.'));
  },
});
