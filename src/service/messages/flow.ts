import { z } from 'zod';
import { isHeadless } from '../../browser/host.ts';
import { HoverError } from '../../project/errors.ts';
import { portablePath } from '../../project/paths.ts';
import { maskerFor } from '../../project/secrets.ts';
import type { Service } from '../service.ts';
import { type Exchange, type Family, handler, pageUrl } from './family.ts';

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
      assertSeen(exchange);
      reply({ type: 'opened', payload: { url } });
    }),
    'save-spec': handler(save, async ({ name, description, overwrite, accept }, { service, reply }) => {
      assertIdle(service);
      if (service.isRecording) await service.recorder.stop();
      const steps = [...(service.pipeline.session.flow?.steps ?? [])];
      if (steps.length === 0) throw new HoverError('There is nothing to save yet. Record a flow, or send a prompt.');
      const before = await specNamed(service, name);
      if (before.path && !overwrite)
        return reply({ type: 'spec-exists', payload: { slug: before.slug, existingPath: before.path } });
      const report = await service.call('crystallize_spec', { name, description, accept, replace: overwrite });
      const spec = { name, path: (await specNamed(service, name)).path ?? '', report };
      service.saved = { spec, steps };
      service.announceSteps();
      reply({ type: 'spec-saved', payload: spec });
    }),
  },
};

export function assertIdle({ conversation }: Service): void {
  if (conversation.isRunning) throw new HoverError('The agent is using the browser. Wait for it, or stop it.');
}

/** For after a page was opened in our browser. A person in their own would wait for a window that never comes. */
export function assertSeen({ page }: Exchange): void {
  if (!page && isHeadless())
    throw new HoverError(
      `Hoverweave's browser is open and has no window. Start the dev server with a display and HOVER_HEADLESS=0.`,
    );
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
