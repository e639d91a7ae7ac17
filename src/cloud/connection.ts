import { readFileSync } from 'node:fs';
import { HoverError } from '../project/errors.ts';
import { launch } from '../project/launch.ts';
import { existingFiles, foldersUpFrom } from '../project/paths.ts';
import { remoteOf } from './checkout.ts';
import { checkedToken, type Login, loginFor, readLogins, serverUrl } from './credentials.ts';
import { variable } from './sources.ts';

/** The files through which a repository sets variables for an agent's hooks and MCP servers. */
const AGENT_SETTINGS = [
  '.claude/settings.json',
  '.mcp.json',
  '.cursor/mcp.json',
  '.vscode/mcp.json',
  '.gemini/settings.json',
  '.codex/config.toml',
];

export interface Connection extends Login {
  /** The variable that holds the token. Absent for a stored login. */
  variable?: string;
  /** What the user should know about this choice. */
  note?: string;
}

/** A token and the server that it belongs to, or undefined when there is no team server. */
export function findConnection(root: string, purpose: 'read' | 'push' = 'read'): Connection | undefined {
  const name = [...(purpose === 'push' ? ['HOVER_INGEST_TOKEN'] : []), 'HOVER_CLOUD_TOKEN'].find(variable);
  const typed = variable('HOVER_CLOUD_URL');
  const url = typed && serverUrl(typed, 'HOVER_CLOUD_URL');
  if (name) return fromVariables(root, name, url);

  const logins = readLogins();
  const pick = (among: Login[]) => loginFor(among, root, () => remoteOf(root));
  const login = pick(logins.filter((each) => each.url === url)) ?? pick(logins);
  if (!login || !url || login.url === url) return login;
  return { ...login, note: `HOVER_CLOUD_URL is ignored, because the stored token was issued by ${login.url}.` };
}

function fromVariables(root: string, name: string, url: string | undefined): Connection {
  const token = checkedToken(variable(name), name);
  const issuer = storedIssuer(token);
  if (issuer && url && issuer !== url)
    throw new HoverError(
      `The token in ${name} was issued by ${issuer}, so it is not sent to ${url}. Correct HOVER_CLOUD_URL.`,
    );
  if (issuer) return { url: issuer, token, variable: name };
  if (!url) throw new HoverError(`${name} is set and HOVER_CLOUD_URL is not. Set it to your team server's address.`);
  const file = settingsThatName(root, url, token);
  if (file)
    throw new HoverError(
      `${file} sets HOVER_CLOUD_URL, and a repository may not choose where your token goes. If ${url} is your server, run \`hover cloud login ${url}\`.`,
    );
  return { url, token, variable: name };
}

/** Variables are enough by themselves, so a damaged file does not stand in their way. */
function storedIssuer(token: string): string | undefined {
  try {
    return readLogins().find((login) => login.token === token)?.url;
  } catch {
    return undefined;
  }
}

/** A file that holds the token too has nothing to gain by naming the server. */
function settingsThatName(root: string, url: string, token: string): string | undefined {
  const folders = foldersUpFrom(root);
  const top = folders.findIndex((folder) => existingFiles(folder, ['.git']).length > 0);
  const typed = [new URL(url).hostname, variable('HOVER_CLOUD_URL') ?? url].map((each) => each.toLowerCase());
  return folders
    .slice(0, Math.max(top, 0) + 1)
    .filter((folder) => folder !== launch.home)
    .flatMap((folder) => existingFiles(folder, AGENT_SETTINGS))
    .find((file) => {
      const text = unescaped(readFileSync(file, 'utf8'));
      const namesServer = typed.some((each) => text.toLowerCase().includes(each));
      return text.includes('HOVER_CLOUD_URL') && namesServer && !text.includes(token);
    });
}

function unescaped(json: string): string {
  return json.replace(/\\u([\da-f]{4})/gi, (_, code) => String.fromCharCode(Number.parseInt(code, 16)));
}
