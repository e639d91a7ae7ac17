import { defineTool } from './tool.ts';

export const cloudContext = defineTool({
  name: 'cloud_context',
  description: 'Target, environments, accounts, drifted specs.',
  manual: {
    summary:
      'Gives the target, the [environments](wiki.md#environments) with their accounts, and the specs that are red or drifted. It shows the names of secrets, never their values.',
    arguments: {},
  },
  input: {},
  readOnly: true,
  async run(_, { project, reply }) {
    const { localContext } = await import('./local-context.ts');
    reply.say((await localContext(project)).join('\n'));
  },
});
