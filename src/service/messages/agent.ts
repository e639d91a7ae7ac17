import { z } from 'zod';
import { HoverError } from '../../project/errors.ts';
import { type Exchange, type Family, handler, pageUrl } from './family.ts';

const command = {
  text: z.string().trim().min(1).max(100_000),
  sessionId: z.string().max(200).nullish(),
  url: z.string().max(20_000).optional(),
};

const tellOfAgent = ({ service, reply }: Exchange) =>
  reply({ type: 'agent', payload: service.conversation.agent.check() });

export const agent: Family = {
  greet(exchange) {
    tellOfAgent(exchange);
    exchange.reply(exchange.service.conversation.notice());
  },
  handlers: {
    command: handler(command, ({ text, sessionId, url = '/' }, exchange) => {
      const { service, origin, page } = exchange;
      if (service.isRecording) throw new HoverError('Stop recording before you send a prompt.');
      const prompt = { text, sessionId: sessionId ?? undefined, url: pageUrl(url, exchange), isOpen: !!page };
      service.pipeline.appOrigin = origin;
      return service.conversation.run(prompt);
    }),
    cancel: handler({}, (_, { service }) => service.conversation.stop()),
    clear: handler({}, (_, { service }) => service.conversation.clear()),
    'check-agent': handler({}, (_, exchange) => tellOfAgent(exchange)),
  },
};
