import type { Page } from 'playwright-core';
import { z } from 'zod';
import { clip } from '../flow/text.ts';
import type { PluginMessage, ToWidget } from '../flow/widget-protocol.ts';
import { HoverError, messageOf } from '../project/errors.ts';
import type { Exchange } from './messages/family.ts';
import { FAMILIES } from './messages/index.ts';
import { passToPlugin } from './messages/plugins.ts';
import type { Service } from './service.ts';

export const LARGEST_MESSAGE = 1024 * 1024;
const MOST_AT_ONCE = 100;

const envelope = z.object({ type: z.string().min(1).max(200), payload: z.unknown().optional() });

/** One widget, however it is connected. */
export interface Line {
  /** Of the page that it is on. */
  origin: string;
  /** Given when that page is in our own browser. */
  page?: Page;
  post(text: string): void;
}

export interface Connection {
  receive(text: string): void;
  disconnect(): void;
}

/** The connected widgets. Each message goes to the handler of its type, and a failure comes back as `error`. */
export class Widgets {
  readonly #service: Service;
  readonly #lines = new Set<Line>();
  readonly #handlers = new Map(FAMILIES.flatMap(({ handlers }) => Object.entries(handlers)));

  constructor(service: Service) {
    this.#service = service;
  }

  broadcast(message: ToWidget | PluginMessage): void {
    const text = JSON.stringify(message);
    for (const line of this.#lines) line.post(text);
  }

  connect(line: Line): Connection {
    const { origin, page } = line;
    const exchange: Exchange = {
      service: this.#service,
      origin,
      page,
      reply: (message) => line.post(JSON.stringify(message)),
    };
    let unanswered = 0;
    this.#lines.add(line);
    for (const family of FAMILIES) family.greet?.(exchange);
    return {
      disconnect: () => void this.#lines.delete(line),
      receive: async (text) => {
        let request: string | undefined;
        try {
          if (++unanswered > MOST_AT_ONCE) throw new HoverError(`More than ${MOST_AT_ONCE} messages await an answer.`);
          const message = parse(text);
          request = message.type;
          await (this.#handlers.get(request)?.(message.payload, exchange) ?? passToPlugin(message, exchange));
        } catch (error) {
          exchange.reply({ type: 'error', payload: { message: clip(messageOf(error), 10_000), request } });
        } finally {
          unanswered--;
        }
      },
    };
  }
}

function parse(text: string): PluginMessage {
  if (text.length > LARGEST_MESSAGE) throw new HoverError('A message may be at most 1 MB.');
  try {
    return envelope.parse(JSON.parse(text));
  } catch {
    throw new HoverError('A message must be JSON of the form { type, payload }.');
  }
}
