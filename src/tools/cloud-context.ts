import { defineTool } from './tool.ts';

const CLOUD_BUDGET = { timeoutMs: 4000, drifted: 20, failed: 10 };

export const cloudContext = defineTool({
  name: 'cloud_context',
  description: 'Target, environments, accounts, drift, CI verdicts.',
  manual: {
    summary:
      'Gives the target, the [environments](wiki.md#environments) with their accounts, and the specs that are red or drifted. With a [team server](cloud.md) it adds the project, the drift queue and the verdicts of the CI run for the current commit. It shows the names of secrets, never their values.',
    arguments: {},
  },
  input: {},
  readOnly: true,
  async run(_, { project, reply }) {
    const [{ localContext }, { describeCloud }] = await Promise.all([
      import('./local-context.ts'),
      import('../cloud/context.ts'),
    ]);
    const parts = await Promise.all([localContext(project), describeCloud(project.root, CLOUD_BUDGET)]);
    reply.say(parts.flat().join('\n'));
  },
});
