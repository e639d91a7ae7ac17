import { z } from 'zod';
import { HoverError } from '../../project/errors.ts';
import { type Family, handler, pageUrl } from './family.ts';
import { assertIdle, assertSeen } from './flow.ts';

const start = { url: z.string().max(20_000), fresh: z.boolean().default(true) };

/** A person's own flow. Their clicks do not come this way, but from the recorder's script in each frame. */
export const record: Family = {
  handlers: {
    'record-start': handler(start, async ({ url, fresh }, exchange) => {
      assertIdle(exchange.service);
      await exchange.service.recorder.start(pageUrl(url, exchange), fresh);
      assertSeen(exchange);
    }),
    'record-stop': handler({}, (_, { service }) => service.recorder.stop()),
    'record-upload': handler({ path: z.string().max(4000).optional() }, ({ path }, { service }) =>
      service.recorder.current?.upload(path),
    ),
    'record-delete': handler({ number: z.int() }, ({ number }, { service }) => {
      assertIdle(service);
      const { flow } = service.pipeline.session;
      if (!flow?.steps[number - 1]) throw new HoverError(`There is no step ${number}.`);
      if (number === 1) throw new HoverError('A flow has to start by opening a page. Press Record to start another.');
      flow.steps.splice(number - 1, 1);
      flow.hasGaps = true;
      service.announceSteps();
    }),
  },
};
