import { type Context, Hono } from 'hono';
import { deleteCookie, getCookie, setCookie } from 'hono/cookie';
import { readBoard } from '../dashboard/board.ts';
import { addressOf } from '../dashboard/format.ts';
import { overviewPage } from '../dashboard/overview.ts';
import { signInPage } from '../dashboard/plain-pages.ts';
import { runPage } from '../dashboard/run.ts';
import type { Database } from '../store/database.ts';
import { dismiss } from '../store/drift.ts';
import { readRun } from '../store/runs.ts';
import { accessBySession, accessByToken, endSession, SESSION_SECONDS, startSession } from '../store/tokens.ts';
import { accessByHeader, filterIn, mustRead, nameIn, numberIn, readBody, refuse, type Signed } from './request.ts';

const COOKIE = 'hover_session';

const readForm = async (c: Context) => Object.fromEntries(new URLSearchParams(await readBody(c, 16_384)));

/** Only our own pages, so that a link to the sign-in page cannot lead elsewhere. */
const ownPage = (path = '') => (/^\/(runs\/\d+)?(\?[\w%&=+.*-]*)?$/.test(path) ? path : '/');

const hostOf = (c: Context) => c.req.header('x-forwarded-host') ?? c.req.header('host');
const isSecure = (c: Context) =>
  c.req.header('x-forwarded-proto') === 'https' || c.req.header('origin')?.startsWith('https:');
const originOf = (c: Context) => `${isSecure(c) ? 'https' : 'http'}://${hostOf(c)}`;

/** Behind a proxy the Host header may be the proxy's doing, so a browser's own word counts first. */
function isFromElsewhere(c: Context): boolean {
  const [site, origin] = [c.req.header('sec-fetch-site'), c.req.header('origin')];
  if (site) return site !== 'same-origin' && site !== 'none';
  return origin !== undefined && origin.replace(/^https?:\/\//, '') !== hostOf(c);
}

export function pages(db: Database): Hono<Signed> {
  const app = new Hono<Signed>();
  app.post('*', (c, next) => (isFromElsewhere(c) ? refuse(403, 'This form was sent from another site.') : next()));

  app.get('/login', (c) => c.html(signInPage('/')));

  app.post('/login', async (c) => {
    const form = await readForm(c);
    const access = await accessByToken(db, form.token?.trim() ?? '');
    if (!access) return c.html(signInPage(ownPage(form.next), 'That token is wrong, or has been revoked.'), 401);
    if (access.token.scope === 'push') return c.html(signInPage(ownPage(form.next), 'That token can only push.'), 403);
    setCookie(c, COOKIE, await startSession(db, access), {
      httpOnly: true,
      sameSite: 'Lax',
      secure: isSecure(c),
      maxAge: SESSION_SECONDS,
    });
    return c.redirect(ownPage(form.next), 303);
  });

  app.use(async (c, next) => {
    const session = getCookie(c, COOKIE);
    const access = (await accessByHeader(db, c)) ?? (session ? await accessBySession(db, session) : undefined);
    if (!access) {
      const { pathname, search } = new URL(c.req.url);
      return c.html(signInPage(ownPage(pathname + search)), 401, { 'www-authenticate': 'Bearer' });
    }
    mustRead(access);
    c.set('project', access.project);
    c.set('token', access.token);
    await next();
  });

  app.get('/', async (c) => {
    const view = { ...filterIn(c.req.query()), page: numberIn(c, 'page', 1), wall: c.req.query('wall') !== undefined };
    return c.html(overviewPage(c.var.project.name, view, await readBoard(db, c.var.project.id, view), originOf(c)));
  });

  app.get('/runs/:number', async (c) => {
    const run = await readRun(db, c.var.project.id, numberIn(c, 'number', 0));
    return c.html(runPage(c.var.project.name, run ?? refuse(404, 'This project has no such run.')));
  });

  app.post('/dismiss', async (c) => {
    const form = await readForm(c);
    await dismiss(db, c.var.project.id, nameIn(form, 'slug') ?? '', filterIn(form));
    return c.redirect(`${addressOf(filterIn(c.req.query()))}#drift`, 303);
  });

  app.post('/logout', async (c) => {
    await endSession(db, deleteCookie(c, COOKIE) ?? '');
    return c.redirect('/login', 303);
  });

  app.all('*', () => refuse(404, 'There is no such page.'));
  return app;
}
