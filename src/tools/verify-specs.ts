import { z } from 'zod';
import { defineTool } from './tool.ts';

export const verifySpecs = defineTool({
  name: 'verify_specs',
  description:
    'Run saved specs (default all) with Playwright; gives each verdict. changed: only those that edits affect. Do this before saying work is done.',
  manual: {
    summary: "Runs specs with the project's Playwright, and reports each [verdict](verifying.md).",
    arguments: {
      specs: 'Slugs or paths. Without it, all of them.',
      changed: 'Skips the specs that [no edit can affect](verifying.md#only-what-changed), and says which.',
    },
  },
  input: { specs: z.array(z.string()).optional(), changed: z.boolean().optional() },
  async run({ specs, changed }, { project, reply, signal, progress }) {
    const verify = await import('../spec/verify.ts');
    const verification = await verify.verifySpecs(project, {
      specs,
      changed,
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
