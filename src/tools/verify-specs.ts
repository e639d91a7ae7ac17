import { z } from 'zod';
import { defineTool } from './tool.ts';

export const verifySpecs = defineTool({
  name: 'verify_specs',
  description: 'Run saved specs (default all) with Playwright; gives each verdict. Do this before saying work is done.',
  manual: {
    summary: "Runs specs with the project's Playwright, and reports each [verdict](verifying.md).",
    arguments: { specs: 'Slugs or paths. Without it, all of them.' },
  },
  input: { specs: z.array(z.string()).optional() },
  async run({ specs }, { project, reply, signal, progress }) {
    const verify = await import('../spec/verify.ts');
    const verification = await verify.verifySpecs(project, {
      specs,
      askedBy: 'agent',
      signal,
      onProgress: ({ done, total, message }) => progress(`[${done}/${total}] ${message}`),
    });
    const [summary = '', ...details] = verify.describeVerification(verification).split('\n');
    reply.say(summary);
    reply.quote(details);
    if (verification.results.some(({ verdict }) => verdict?.kind === 'drift'))
      reply.say('For drift, call heal_spec with the slug.');
    if (!verification.green) reply.fail();
  },
});
