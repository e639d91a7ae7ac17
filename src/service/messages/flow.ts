import { z } from 'zod';
import { HoverError } from '../../project/errors.ts';
import { portablePath } from '../../project/paths.ts';
import { maskerFor } from '../../project/secrets.ts';
import type { Service } from '../service.ts';
import { type Family, handler, pageUrl } from './family.ts';

const save = {
  name: z.string().trim().min(1).max(300),
  description: z.string().optional(),
  overwrite: z.boolean().optional(),
  accept: z.array(z.string()).optional(),
};

/** The service's one recording, whoever makes it. */
export const flow: Family = {
  greet: ({ service, reply }) => reply(service.stepsNotice()),
  handlers: {
    'open-in-hover': handler({ url: z.string().max(20_000) }, async ({ url }, exchange) => {
      const { service, reply } = exchange;
      assertIdle(service);
      if (service.isRecording) await service.recorder.stop();
      await service.open(pageUrl(url, exchange));
      reply({ type: 'opened', payload: { url } });
    }),
    'save-spec': handler(save, async ({ name, description, overwrite, accept }, { service, reply }) => {
      assertIdle(service);
      if (service.isRecording) await service.recorder.stop();
      if (!service.pipeline.session.flow?.steps.length)
        throw new HoverError('There is nothing to save yet. Record a flow, or send a prompt.');
      const before = await specNamed(service, name);
      if (before.path && !overwrite)
        return reply({ type: 'spec-exists', payload: { slug: before.slug, existingPath: before.path } });
      const report = await service.call('crystallize_spec', { name, description, accept, replace: overwrite });
      reply({ type: 'spec-saved', payload: { name, path: (await specNamed(service, name)).path ?? '', report } });
    }),
  },
};

export function assertIdle({ conversation }: Service): void {
  if (conversation.isRunning) throw new HoverError('The agent is using the browser. Wait for it, or stop it.');
}

async function specNamed({ pipeline }: Service, name: string): Promise<{ slug: string; path?: string }> {
  const [project, { slugOf }, { existingSpec }] = await Promise.all([
    pipeline.project(),
    import('../../spec/slug.ts'),
    import('../../spec/save.ts'),
  ]);
  const slug = slugOf(maskerFor(project)(name));
  const spec = await existingSpec(project, slug);
  return { slug, path: spec && portablePath(project.root, spec.file) };
}
