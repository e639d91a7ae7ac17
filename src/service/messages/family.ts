import type { Page } from 'playwright-core';
import { z } from 'zod';
import type { PluginMessage, ToWidget } from '../../flow/widget-protocol.ts';
import { HoverError } from '../../project/errors.ts';
import type { Service } from '../service.ts';

/** What a handler gets besides the payload. */
export interface Exchange {
  service: Service;
  /** Of the page that the widget is on. */
  origin: string;
  /** Given when that page is in our own browser. */
  page?: Page;
  /** To this widget alone. */
  reply(message: ToWidget | PluginMessage): void;
}

export type Handler = (payload: unknown, exchange: Exchange) => Promise<void>;

/** Messages that belong together. */
export interface Family {
  /** By the type of message. What one throws reaches the widget as `error`. */
  handlers: Record<string, Handler>;
  /** Tells a widget that has just connected how things stand. */
  greet?(exchange: Exchange): void;
}

/** A handler whose payload has been checked. */
export function handler<Shape extends z.ZodRawShape>(
  shape: Shape,
  handle: (payload: z.infer<z.ZodObject<Shape>>, exchange: Exchange) => unknown,
): Handler {
  const schema = z.object(shape);
  return async (payload, exchange) => {
    const parsed = schema.safeParse(payload ?? {});
    if (!parsed.success) throw new HoverError(`The message is not valid. ${z.prettifyError(parsed.error)}`);
    await handle(parsed.data, exchange);
  };
}

/** A widget may only name pages of the origin that it is on. */
export function pageUrl(url: string, { origin }: Exchange): string {
  const parsed = URL.parse(url, origin);
  if (parsed?.origin !== origin) throw new HoverError(`The widget opens only pages of ${origin}.`);
  return parsed.href;
}
