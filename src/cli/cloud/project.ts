import { type Connection, findConnection } from '../../cloud/connection.ts';
import { HoverError } from '../../project/errors.ts';
import { findProjectRoot, type Project } from '../../project/project.ts';
import type { CloudFlags } from '../cloud.ts';

export const TIMEOUT_MS = 10_000;

export const NOT_CONNECTED =
  'No team server is connected. Run `hover cloud login <url>`, or set HOVER_CLOUD_URL and HOVER_CLOUD_TOKEN.';

/** The config is not loaded, so that no code of the repository's runs beside a token. */
export function projectOf({ root }: CloudFlags): Project {
  return { root: findProjectRoot(root ?? process.cwd(), root !== undefined), config: {} };
}

export function mustConnect({ root }: Project, purpose?: 'push'): Connection {
  const connection = findConnection(root, purpose);
  if (!connection) throw new HoverError(NOT_CONNECTED);
  if (connection.note) console.error(connection.note);
  return connection;
}
