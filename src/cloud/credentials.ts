import { dirname } from 'node:path';
import { HoverError } from '../project/errors.ts';
import { isRecord } from '../project/files.ts';
import { readWikiJson } from '../wiki/read.ts';
import { credentialsFile } from './sources.ts';
import { checkedToken, serverUrl } from './token.ts';

const SHOWN = '~/.hover/credentials.json';
const NEXT_STEP = 'Correct or delete the file, and run `hover cloud login`.';

export interface Login {
  url: string;
  token: string;
  project?: string;
  /** The project's root, and its repository without scheme or user, where the login was made. */
  folder?: string;
  remote?: string;
}

/** Newest first. The file's top level is the newest, so that `{ token, url }` alone is a login too. */
export function readLogins(): Login[] {
  const file = readFile();
  if (file === undefined) return [];
  if (!isRecord(file)) throw new HoverError(`${SHOWN} must look like { "url": "…", "token": "…" }. ${NEXT_STEP}`);
  if (Number(file.version) > 1) throw new HoverError(`A newer Hoverweave wrote ${SHOWN}. Update this one.`);
  const others = Array.isArray(file.others) ? file.others.filter(isRecord) : [];
  return [...(Object.keys(file).length > 0 ? [file] : []), ...others].map((entry) => {
    const text = (key: string) => (typeof entry[key] === 'string' ? entry[key] : undefined);
    const token = checkedToken(entry.token, `The "token" in ${SHOWN}`);
    const url = serverUrl(entry.url, `The "url" in ${SHOWN}`);
    return { url, token, project: text('project'), folder: text('folder'), remote: text('remote') };
  });
}

function readFile(): unknown {
  try {
    return readWikiJson(dirname(credentialsFile()), 'credentials.json', 1);
  } catch (error) {
    // The parser's message quotes the text around the fault, which may be the token.
    const cause = (error as Error).message.replace(/(is not valid JSON).*/s, '$1.').replace('credentials.json', SHOWN);
    throw new HoverError(`${cause} ${NEXT_STEP}`);
  }
}

/** The login for a project: the one made there, else in another clone, else one that belongs to no other repository. */
export function loginFor(logins: Login[], root: string, findRemote: () => string | undefined): Login | undefined {
  const own = logins.find(({ folder }) => folder === root);
  if (own || !logins.some(({ remote }) => remote)) return own ?? logins[0];
  const here = findRemote();
  return logins.find(({ remote }) => here && remote === here) ?? logins.find(({ remote }) => !remote);
}
