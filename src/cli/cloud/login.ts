import { rmSync } from 'node:fs';
import { text } from 'node:stream/consumers';
import writeFileAtomic from 'write-file-atomic';
import { remoteOf } from '../../cloud/checkout.ts';
import { ask } from '../../cloud/client.ts';
import { issuerOf, serverFor } from '../../cloud/connection.ts';
import { type Login, loginFor, readLogins } from '../../cloud/credentials.ts';
import { credentialsFile, variable } from '../../cloud/sources.ts';
import { checkedToken, serverUrl } from '../../cloud/token.ts';
import type { Me } from '../../cloud/wire.ts';
import { HoverError } from '../../project/errors.ts';
import { withFileLock } from '../../project/files.ts';
import { isLocal } from '../../project/target.ts';
import type { CloudFlags } from '../cloud.ts';
import { projectOf, TIMEOUT_MS } from './project.ts';

export async function login(given: string | undefined, flags: CloudFlags & { url?: string; token?: string }) {
  const { root } = projectOf(flags);
  const typed = given ?? flags.url;
  const named = typed === undefined ? undefined : serverUrl(typed, "The server's address");
  const token = checkedToken(
    flags.token ?? tokenInVariable(root, named) ?? (await askForToken(named)),
    'The token, from --token or standard input,',
  );
  if (!named && !variable('HOVER_CLOUD_URL') && !issuerOf(token))
    throw new HoverError("Name your team's server: hover cloud login https://hover.example.com");
  const url = named ?? serverFor(root, token, 'The token');
  const me = await ask<Me>({ url, token }, '/me', { timeoutMs: TIMEOUT_MS });
  if (typeof me.project !== 'string') throw new HoverError(`${url} does not answer as a Hoverweave team server does.`);

  const added = { url, token, project: me.project, folder: root, remote: remoteOf(root) };
  await changeLogins((logins) => [added, ...logins.filter(({ folder }) => folder !== root)]);
  console.log(`Connected to ${me.project} at ${url}.`);
  if (me.token?.scope === 'push') console.log('This token can only push, so the hooks will not show CI results.');
  if (url.startsWith('http:') && !isLocal(url))
    console.error('Over http the token crosses the network unencrypted. Put the server behind https.');
}

/** The variable's token, if it may go to this server: an agent may run this command with a repository's settings. */
function tokenInVariable(root: string, url: string | undefined): string | undefined {
  const token = variable('HOVER_CLOUD_TOKEN');
  if (!token || !url || !(variable('HOVER_CLOUD_URL') || issuerOf(token))) return token;
  try {
    return serverFor(root, token, 'The token') === url ? token : undefined;
  } catch {
    return undefined;
  }
}

async function askForToken(url = 'your team server'): Promise<string | undefined> {
  if (!process.stdin.isTTY) return text(process.stdin);
  const { password } = await import('@clack/prompts');
  const answer = await password({ message: `The token for ${url}` });
  return typeof answer === 'string' ? answer : undefined;
}

export async function logout(flags: CloudFlags & { all?: boolean }): Promise<void> {
  if (flags.all) {
    rmSync(credentialsFile(), { force: true });
    console.log('All stored tokens are forgotten.');
  } else {
    const { root } = projectOf(flags);
    const login = loginFor(readLogins(), root, () => remoteOf(root));
    if (login) await changeLogins((logins) => logins.filter(({ token }) => token !== login.token));
    console.log(
      login
        ? `The token for ${login.project ?? login.url} is forgotten here. \`hover-cloud token revoke\` ends it on the server.`
        : 'No token is stored for this project.',
    );
  }
  if (variable('HOVER_CLOUD_TOKEN')) console.log('HOVER_CLOUD_TOKEN is still set, and still connects.');
}

function changeLogins(change: (logins: Login[]) => Login[]): Promise<void> {
  const file = credentialsFile();
  return withFileLock(file, async () => {
    const [newest, ...others] = change(readLogins());
    if (!newest) return rmSync(file, { force: true });
    await writeFileAtomic(file, `${JSON.stringify({ version: 1, ...newest, others }, null, 2)}\n`, { mode: 0o600 });
  });
}
