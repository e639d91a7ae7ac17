import { Hono } from 'hono';
import { HTTPException } from 'hono/http-exception';
import { secureHeaders } from 'hono/secure-headers';
import { API, HoverError, messageOf } from 'hoverweave/cloud';
import { sql } from 'kysely';
import { STYLE_HASH } from '../dashboard/layout.ts';
import { problemPage } from '../dashboard/plain-pages.ts';
import type { Database } from '../store/database.ts';
import { api } from './api.ts';
import { pages } from './pages.ts';

const NONE = ["'none'"];

export function createApp(db: Database, limits: { pushesPerMinute: number }): Hono {
  const app = new Hono();
  app.use(
    secureHeaders({
      contentSecurityPolicy: {
        defaultSrc: NONE,
        styleSrc: [`'${STYLE_HASH}'`],
        imgSrc: ['data:'],
        formAction: ["'self'"],
        baseUri: NONE,
        frameAncestors: NONE,
      },
      xFrameOptions: 'DENY',
      // With no-referrer, browsers send a form's Origin as null.
      referrerPolicy: 'same-origin',
      // That is for whoever ends TLS to decide.
      strictTransportSecurity: false,
    }),
    (c, next) => {
      c.header('cache-control', 'no-store');
      return next();
    },
  );
  app.on('GET', ['/health', '/healthz', `${API}/health`], async (c) => {
    await sql`select 1`.execute(db);
    return c.json({ ok: true });
  });
  app.route(API, api(db, limits.pushesPerMinute));
  app.route('/', pages(db));

  app.onError((error, c) => {
    const status = error instanceof HTTPException ? error.status : error instanceof HoverError ? 400 : 503;
    if (status === 503) console.error(`${c.req.method} ${new URL(c.req.url).pathname} failed: ${messageOf(error)}`);
    const message =
      status === 503 ? 'The team server could not complete the request. Its log has the cause.' : error.message;
    const wantsPage = !c.req.path.startsWith('/api/') && c.req.header('accept')?.includes('text/html');
    return wantsPage ? c.html(problemPage(message), status) : c.json({ error: message }, status);
  });
  return app;
}
