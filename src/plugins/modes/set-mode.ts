import { z } from 'zod';
import { HoverError } from '../../project/errors.ts';
import { badArguments, type ServedTool } from '../../tools/served.ts';
import type { Modes } from './modes.ts';
import { withToolNote } from './prompt.ts';

export const SET_MODE = 'set_mode';

const input = z.strictObject({ mode: z.string().nullable() });

/** The terminal's mode picker. Its `null` is a value, so it is no `defineTool`, where null means left out. */
export function setModeTool(modes: Modes): ServedTool {
  const ids = modes.available.map(({ id }) => id);
  return {
    name: SET_MODE,
    description: 'Enter a plugin mode; null leaves it.',
    usesBrowser: false,
    argumentNames: ['mode'],
    schema: () => ({ type: 'object', properties: { mode: { enum: [...ids, null] } }, required: ['mode'] }),
    validate(args) {
      const parsed = input.safeParse(args);
      if (parsed.success) return parsed.data;
      throw badArguments([`${SET_MODE} takes mode: one of ${ids.join(', ')}, or null`]);
    },
    async run({ mode }, { reply }, { hasTurn, catalog }) {
      // A relaunch waits for the calls that use the browser, and this would be one of them.
      if (hasTurn) throw new HoverError('The mode cannot change from inside a call that uses the browser.');
      // Some models cannot write a null, and send the word.
      await modes.set(mode === 'null' && !ids.includes(mode) ? null : (mode as string | null));
      const current = modes.available.find(({ id }) => id === modes.current);
      const tools = modes.serverTools;
      reply.say(
        current ? `The mode is ${current.id}: ${current.label}. ${current.description ?? ''}`.trim() : 'No mode is on.',
      );
      if (tools.length > 0) reply.say(`Tools from plugins' servers: ${tools.map(({ name }) => name).join(', ')}.`);
      reply.say(withToolNote(modes.prompt, [...tools, ...catalog.tools], ({ name }) => `this server's ${name}`));
      return undefined;
    },
  };
}
