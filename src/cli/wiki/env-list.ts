import { readActiveEnvironment, readEnvironments } from '../../project/environments.ts';
import { readSecrets } from '../../project/secrets.ts';
import { isLocal } from '../../project/target.ts';
import { accountsOf, entryFor, nameOf } from '../../wiki/accounts.ts';
import type { WikiFlags } from '../wiki.ts';
import { columns, paint, printJson, projectOf, shown } from './terminal.ts';

export async function list(flags: WikiFlags): Promise<void> {
  const project = await projectOf(flags);
  const [entries, active] = await Promise.all([readEnvironments(project), readActiveEnvironment(project)]);
  const secrets = readSecrets(project);
  const chosen = entryFor(entries, active);
  const environments = entries.map((entry) => ({
    ...entry,
    active: entry === chosen,
    accounts: accountsOf(entry, secrets),
  }));
  if (flags.json)
    return printJson({ active: active && { id: active.id, name: active.name, url: active.url }, environments });

  const rows = environments.map((each) => [
    each.active ? `${paint('green', '●')} ${shown('bold', nameOf(each))}` : `  ${shown(undefined, nameOf(each))}`,
    shown(undefined, each.url),
    paint('dim', isLocal(each.url) ? 'this machine' : each.allowReplay ? 'replay allowed' : 'no replay'),
  ]);
  const align = columns(rows, 60);
  for (const [at, { accounts }] of environments.entries()) {
    console.log(align(rows[at] as string[]));
    for (const { label, email, missing } of accounts) {
      const state =
        missing.length > 0 ? paint('yellow', `set ${missing.join(' and ')} in .hover/.env`) : paint('green', 'ready');
      console.log(`    ${[shown(undefined, label), shown('dim', email), state].filter(Boolean).join('  ')}`);
    }
  }
  if (entries.length === 0) console.log('There are no environments. Add one: hover env add <name> <url>');
  if (active && active.url !== chosen?.url) {
    const advice = chosen ? `Run \`hover env use ${nameOf(chosen)}\` to follow the list.` : 'It is not in the list.';
    console.log(shown('yellow', `.hover/active.json points at ${active.url}. ${advice}`));
  }
  warnOfOverride();
}

export function warnOfOverride(): void {
  if (process.env.HOVER_TARGET?.trim())
    console.log(paint('yellow', 'HOVER_TARGET is set, and wins over the active environment.'));
}
