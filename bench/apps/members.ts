import { randomUUID } from 'node:crypto';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as delay } from 'node:timers/promises';
import { Hono } from 'hono';
import { getCookie, setCookie } from 'hono/cookie';

export const account = { email: 'admin@example.com', password: 'sample-pass-admin' };

const SAVING_TIME = 150;
const TEAMS = ['Design', 'Support', 'Sales', 'Finance', 'Legal'];
const page = readFileSync(join(import.meta.dirname, 'members.html'), 'utf8');

export const sampleMembers = (count: number) =>
  Array.from({ length: count }, (_, index) => ({
    id: index + 1,
    name: `Member ${index + 1}`,
    email: `member${index + 1}@example.com`,
    team: TEAMS[index % TEAMS.length],
  }));

/** An admin table with an edit dialog. Saving changes `members` in place. */
export function createMembersApp(members: ReturnType<typeof sampleMembers>, { needsSignIn }: { needsSignIn: boolean }) {
  const session = randomUUID();
  const app = new Hono();

  app.get('/', (c) => c.html(page));

  app.post('/session', async (c) => {
    const { email, password } = await c.req.json();
    if (email !== account.email || password !== account.password) return c.body(null, 401);
    setCookie(c, 'session', session, { httpOnly: true });
    return c.json({ email });
  });

  // A null here, where a 401 would put a console error into every peer's first reply.
  app.get('/members', (c) => c.json(!needsSignIn || getCookie(c, 'session') === session ? members : null));

  app.put('/members/:id', async (c) => {
    if (getCookie(c, 'session') !== session) return c.body(null, 401);
    const member = members.find(({ id }) => id === Number(c.req.param('id')));
    if (!member) return c.notFound();
    const { name, team } = await c.req.json();
    await delay(SAVING_TIME);
    return c.json(Object.assign(member, { name, team }));
  });

  return app;
}
