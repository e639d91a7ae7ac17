import type { MiddlewareHandler } from 'hono';
import { refuse, type Signed } from './request.ts';

const MINUTE_MS = 60_000;

/** Counts each token's requests to this instance, in the minute that began with its first. */
export function rateLimit(perMinute: number): MiddlewareHandler<Signed> {
  const minutes = new Map<string, { endsAt: number; count: number }>();
  return (c, next) => {
    const now = Date.now();
    const running = minutes.get(c.var.token.id);
    const minute = running && running.endsAt > now ? running : { endsAt: now + MINUTE_MS, count: 0 };
    minutes.set(c.var.token.id, minute);
    if (++minute.count <= perMinute) return next();
    c.header('retry-after', `${Math.ceil((minute.endsAt - now) / 1000)}`);
    refuse(429, `This token has reached its limit of ${perMinute} pushes a minute.`);
  };
}
