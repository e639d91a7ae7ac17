import { expect, test } from 'vitest';
import { hover, run } from '../../../test/helpers/processes.ts';
import { createProject } from '../../../test/helpers/project.ts';
import { sitAt } from '../../../test/helpers/widget.ts';
import { projectFiles } from './helpers.ts';
import { startOffice } from './office.ts';

const signIn = (name) => `
export async function signIn${name}(page) {
  await page.goto('/app');
  await page.getByLabel('User').fill('${name.toLowerCase()}');
  await page.getByRole('button').click();
  await page.getByText('Welcome').waitFor();
}`;

test('in the widget, a person finds a leak and an open change in a GraphQL app with tokens, and saves them', {
  timeout: 300_000,
}, async () => {
  const office = await startOffice({ auth: 'bearer', isOpen: true });
  const project = createProject({
    ...projectFiles(),
    '__vibe_tests__/hover-support.ts': signIn('Alice') + signIn('Bob'),
  });
  const person = await sitAt(`${office.url}/app`, project);
  const shows = (words) => expect.poll(person.widgetText, { timeout: 90_000 }).toMatch(words);
  await person.service.plugins.modes.set('security');
  await person.page().getByLabel('User').fill('alice');
  await person.click('button');
  await person.page().getByText('Welcome').waitFor();
  await person.page().goto(`${office.url}/app/orders`);
  await person.page().getByText('Desk lamp').waitFor();

  await person.press('Open Hoverweave');
  const badge = (root) => root.querySelector('[data-plugin-button=network] .badge')?.textContent;
  await expect.poll(() => person.inWidget(badge)).toBe('5');
  await person.press('Network');
  await shows(/POST\s+\/graphql.*\/api\/login/s);

  // A call that arrives while they type takes neither the focus nor a letter.
  await person.inWidget((root) => root.querySelector('.sec-filter').focus());
  await person.type('post lo');
  await person.page().evaluate(() => fetch('/api/products/2?note=<b>bold</b>'));
  await expect.poll(() => person.inWidget(badge)).toBe('6');
  await person.type('gin');
  expect(
    await person.inWidget((root) => [root.activeElement.value, root.querySelectorAll('.sec-flow').length]),
  ).toEqual(['post login', 1]);
  await person.key('Tab');
  await person.key('Enter');
  await shows(/"password": "••••".*"token": "••••"/s);

  await person.press('‹ All calls');
  await person.page().evaluate(async () => {
    const headers = { authorization: `Bearer ${sessionStorage.token}`, 'content-type': 'application/json' };
    await (await fetch('/api/me', { headers })).text();
    return fetch('/api/users/1', { method: 'PUT', headers, body: '{"phone":"555-0199"}' }).then((answer) =>
      answer.text(),
    );
  });
  await expect.poll(() => person.inWidget(badge)).toBe('8');
  await person.press('Access');
  await person.press('Check access');
  await shows(/1 leak in \d calls.*POST \/graphql order\s+Leak\s+bob can read alice's data/s);
  await person.inWidget((root) => root.querySelector('.sec-skipped').scrollIntoView());
  await person.press('Try as others');
  await shows(/2 leaks.*PUT \/api\/users\/1\s+Leak\s+bob can change alice's data/s);

  await person.press('Back');
  await person.press('Save');
  await person.press('Security spec');
  await shows('Save a security spec');
  await person.type('Orders');
  await person.key('Enter');
  await shows(/orders\.security\.spec\.ts.*red until each hole is fixed/);
  const source = project.read('__vibe_tests__/orders.security.spec.ts');
  for (const token of office.sessions.keys()) expect(source).not.toContain(token);
  expect(person.problems()).toEqual([]);

  // The order has another id by now, which the spec looks up.
  office.orders[0].id = 41;
  const verify = async () => {
    office.writes.length = 0;
    const { stdout } = await run(project.root, hover('verify'), { env: { HOVER_TARGET: office.url } });
    return [stdout, office.writes.filter((write) => write.includes('PUT')).map((write) => write.split(' ')[0])];
  };
  // The test of the change stops at bob, who is let through.
  expect(await verify()).toEqual([expect.stringContaining("Access control: bob can read alice's data"), ['bob']]);

  // With the holes closed, the change is refused to the others and works for its owner. Her order is gone.
  office.isOpen = false;
  office.orders.shift();
  const [closed, writers] = await verify();
  expect(closed).toMatch(/blocked.*the account has no data to try/s);
  expect(writers).toEqual(['bob', 'undefined', 'alice']);
});
