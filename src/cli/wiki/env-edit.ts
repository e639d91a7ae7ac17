import { rm } from 'node:fs/promises';
import { checkedUrl, type Environment, readActiveEnvironment, readEnvironments } from '../../project/environments.ts';
import { HoverError } from '../../project/errors.ts';
import { hoverPath, withProjectLock, writeFileSafely } from '../../project/files.ts';
import { nearNames } from '../../project/near-names.ts';
import type { Project } from '../../project/project.ts';
import { accountVariable, readSecrets } from '../../project/secrets.ts';
import { isLocal } from '../../project/target.ts';
import { slugOf } from '../../spec/slug.ts';
import { accountsOf, entryFor, nameOf } from '../../wiki/accounts.ts';
import { keyOf, oneLine } from '../../wiki/names.ts';
import { parseJson, pushInJson, setInJson } from '../edit/json.ts';
import { readText } from '../edit/text.ts';
import type { WikiFlags } from '../wiki.ts';
import { warnOfOverride } from './env-list.ts';
import { projectOf } from './terminal.ts';

interface AddFlags extends WikiFlags {
  account?: string[];
  allowReplay?: boolean;
  use?: boolean;
}

type Account = Environment['accounts'][number];

const LIST = 'environments';

export async function add(typedName: string, typedUrl: string | undefined, flags: AddFlags): Promise<void> {
  const name = oneLine(typedName);
  if (name === '' || name.includes('://'))
    throw new HoverError('The name comes first: hover env add staging https://staging.example.com');
  const url = typedUrl === undefined ? undefined : addressOf(typedUrl);
  const accounts = (flags.account ?? []).map(accountOf);
  const project = await projectOf(flags);

  await withProjectLock(project, async () => {
    const entries = await readEnvironments(project);
    const old = named(entries, name);
    if (!old && !url) throw new HoverError(`"${name}" is new, so it needs a URL: hover env add <name> <url>`);
    // Leave to replay was given for one place. It does not move with the name.
    const hasMoved = old?.allowReplay && url && new URL(url).origin !== new URL(old.url).origin;
    const allowReplay = flags.allowReplay ?? (hasMoved ? false : undefined);
    const at = old ? entries.indexOf(old) : entries.length;

    const file = hoverPath(project, 'environments.json');
    let text = readText(file) ?? '';
    if (!old) text = pushInJson(file, text, [LIST], { id: slugOf(name), name, url }, []);
    else if (url) text = setInJson(file, text, [LIST, at, 'url'], url);
    if (allowReplay !== undefined) text = setInJson(file, text, [LIST, at, 'allowReplay'], allowReplay);
    for (const account of accounts) text = withAccount(file, text, at, account);
    // Other readers of this format expect the list, even when it is empty.
    if (!old && accounts.length === 0) text = setInJson(file, text, [LIST, at, 'accounts'], []);
    await writeFileSafely(file, text);

    const entry = (await readEnvironments(project))[at] as Environment;
    console.log(`${old ? 'Changed' : 'Added'} ${nameOf(entry)}: ${entry.url}`);
    const wasActive = old && !flags.use && old === entryFor(entries, await readActiveEnvironment(project));
    if (flags.use || wasActive) await activate(project, entry);
    else console.log(`To make it the target: hover env use ${entry.id ?? JSON.stringify(nameOf(entry))}`);
    advise(project, entry);
  });
}

export async function use(name: string | undefined, flags: WikiFlags & { none?: boolean }): Promise<void> {
  const project = await projectOf(flags);
  if (flags.none) {
    if (name !== undefined) throw new HoverError('Give a name or --none, not both.');
    await rm(hoverPath(project, 'active.json'), { force: true });
    console.log('No environment is active.');
    return;
  }
  const entries = await readEnvironments(project);
  const entry = name === undefined ? undefined : named(entries, name);
  if (!entry) {
    const names = entries.map(nameOf);
    const [near] = name ? nearNames(name, names) : [];
    const known = names.length > 0 ? `There are: ${names.join(', ')}.` : 'Add one with: hover env add <name> <url>';
    const problem = name === undefined ? 'Name an environment.' : `There is no environment "${name}".`;
    throw new HoverError(`${problem} ${near ? `Did you mean "${near}"?` : known}`);
  }
  await withProjectLock(project, () => activate(project, entry));
  advise(project, entry);
}

function named(entries: Environment[], name: string): Environment | undefined {
  const is = (text?: string) => text !== undefined && keyOf(text) === keyOf(name);
  return (
    entries.find(({ id }) => is(id)) ??
    entries.find((entry) => is(nameOf(entry))) ??
    entries.find(({ id }) => id === slugOf(name))
  );
}

function addressOf(typed: string): string {
  const url = checkedUrl(typed, 'The URL');
  if (new URL(url).password)
    throw new HoverError('The URL holds a password, and .hover/environments.json is committed. Leave it out.');
  return url;
}

function accountOf(typed: string): Account {
  const [label = '', ...rest] = typed.split('=').map(oneLine);
  if (label === '' || /[:@]/.test(label) || rest.length > 1 || rest[0]?.includes(':'))
    throw new HoverError('Write an account as --account admin=admin@example.com. Its password goes in .hover/.env.');
  return rest[0] ? { label, email: rest[0] } : { label };
}

/** Labels that share their variables, such as "Admin" and "admin", are one account. */
function withAccount(file: string, text: string, at: number, account: Account): string {
  const written = (parseJson(file, text)[LIST] as { accounts?: unknown }[])[at]?.accounts ?? [];
  if (!Array.isArray(written))
    throw new HoverError(`.hover/environments.json, entry ${at + 1}: "accounts" must be a list.`);
  const variable = (label: unknown) => typeof label === 'string' && accountVariable(label, 'USER');
  const index = written.findIndex((each) => variable(each?.label) === variable(account.label));
  if (index < 0) return pushInJson(file, text, [LIST, at, 'accounts'], account, []);
  return account.email ? setInJson(file, text, [LIST, at, 'accounts', index, 'email'], account.email) : text;
}

async function activate(project: Project, entry: Environment): Promise<void> {
  const { id, name, url } = entry;
  const accountEnvVars = accountsOf(entry, new Map()).flatMap(({ variables }) => variables);
  await writeFileSafely(
    hoverPath(project, 'active.json'),
    `${JSON.stringify({ id, name, url, accountEnvVars }, null, 2)}\n`,
  );
  console.log(`The target is now ${nameOf(entry)}: ${url}`);
  warnOfOverride();
}

function advise(project: Project, entry: Environment): void {
  if (!isLocal(entry.url) && !entry.allowReplay)
    console.log(
      `Agents and hooks will not prove or verify specs there. To allow it: hover env add ${entry.id ?? JSON.stringify(nameOf(entry))} --allow-replay`,
    );
  const rows = accountsOf(entry, readSecrets(project)).flatMap(({ email = '', missing }) =>
    missing.map((variable) => `  ${variable}=${variable.endsWith('_USER') ? oneLine(email) : ''}`),
  );
  if (rows.length > 0) console.log(['Put these in .hover/.env, which git ignores:', ...rows].join('\n'));
}
