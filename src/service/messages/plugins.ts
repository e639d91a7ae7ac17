import { z } from 'zod';
import type { PluginMessage } from '../../flow/widget-protocol.ts';
import { HoverError, messageOf } from '../../project/errors.ts';
import { pluginModules } from '../scripts.ts';
import { type Exchange, type Family, handler } from './family.ts';

export const plugins: Family = {
  greet({ service, reply }) {
    const modules = pluginModules(service.manifests).map(({ name, module }) => ({ name, module }));
    reply({ type: 'hello', payload: { plugins: modules } });
    reply(service.modesNotice());
  },
  handlers: {
    'list-modes': handler({}, (_, { service, reply }) => reply(service.modesNotice())),
    'set-mode': handler({ modeId: z.string().max(200).nullable() }, async ({ modeId }, { service, reply }) => {
      try {
        if (service.conversation.isRunning) throw new HoverError('The mode cannot change during a run. Stop it first.');
        if (service.isRecording) await service.recorder.stop();
        const { modes } = service.plugins;
        if (modes) return await modes.set(modeId);
        if (modeId !== null) throw new HoverError('No plugin has a mode.');
      } catch (error) {
        reply({ type: 'error', payload: { message: messageOf(error), request: 'set-mode' } });
      }
      reply(service.modesNotice());
    }),
  },
};

/** A message of a type that is not ours: a plugin's save, or something that its widget module tells it. */
export async function passToPlugin(message: PluginMessage, { service, reply }: Exchange): Promise<void> {
  const { type, payload = {} } = message;
  const { modes } = service.plugins;
  const saved = await modes?.save(type, payload).catch((error: Error) => {
    throw new HoverError(`${type}: ${messageOf(error.cause ?? error)}`);
  });
  if (saved) reply({ type: `${type}:saved`, payload: { name: saved.slug, path: saved.path } });
  else if (!(await modes?.deliver(message))) throw new HoverError(`${type}: Nothing handles this type of message.`);
}
