import { HoverError } from '../project/errors.ts';
import { remoteOf } from './checkout.ts';
import { type Login, loginFor, readLogins } from './credentials.ts';
import { fileThatMayNameServer } from './repository-settings.ts';
import { variable } from './sources.ts';
import { checkedToken, issuerIn, serverUrl } from './token.ts';

export interface Connection extends Login {
  /** The variable that holds the token. Absent for a stored login. */
  variable?: string;
  /** What the user should know about this choice. */
  note?: string;
}

/** A token and the server that it belongs to, or undefined when there is no team server. */
export function findConnection(root: string, purpose: 'read' | 'push' = 'read'): Connection | undefined {
  const name = [...(purpose === 'push' ? ['HOVER_INGEST_TOKEN'] : []), 'HOVER_CLOUD_TOKEN'].find(variable);
  if (name) {
    const token = checkedToken(variable(name), name);
    return { url: serverFor(root, token, `The token in ${name}`), token, variable: name };
  }

  const url = serverInVariable();
  const logins = readLogins();
  const pick = (among: Login[]) => loginFor(among, root, () => remoteOf(root));
  const login = pick(logins.filter((each) => each.url === url)) ?? pick(logins);
  if (!login || !url || login.url === url) return login;
  return { ...login, note: `HOVER_CLOUD_URL is ignored, because the stored token was issued by ${login.url}.` };
}

function serverInVariable(): string | undefined {
  const typed = variable('HOVER_CLOUD_URL');
  return typed && serverUrl(typed, 'HOVER_CLOUD_URL');
}

/** Where a token goes when the user has typed no address. `subject` names the token in a refusal. */
export function serverFor(root: string, token: string, subject: string): string {
  const [url, issuer] = [serverInVariable(), issuerOf(token)];
  if (issuer && url && issuer !== url)
    throw new HoverError(`${subject} was issued by ${issuer}, so it is not sent to ${url}. Correct HOVER_CLOUD_URL.`);
  if (issuer) return issuer;
  if (!url) throw new HoverError(`${subject} has no server. Set HOVER_CLOUD_URL to your team server's address.`);
  const file = fileThatMayNameServer(root, token);
  if (file)
    throw new HoverError(
      `${file} sets HOVER_CLOUD_URL, and a repository may not choose where your token goes. Run \`hover cloud login <url>\` with your server's address.`,
    );
  return url;
}

/** Variables are enough by themselves, so a damaged file does not stand in their way. */
export function issuerOf(token: string): string | undefined {
  const named = issuerIn(token);
  try {
    return named ?? readLogins().find((login) => login.token === token)?.url;
  } catch {
    return undefined;
  }
}
