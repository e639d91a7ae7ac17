import fs from 'node:fs';
import { tmpdir, userInfo } from 'node:os';
import { delimiter, dirname, join } from 'node:path';

const DEBIAN = '/usr/lib/postgresql';

/** Where the set-up puts conda-forge's build. The server refuses to run as root, so others must be able to read it. */
export const CONDA_PREFIX =
  process.getuid?.() === 0
    ? '/opt/hoverweave-postgres'
    : join(userInfo().homedir || tmpdir(), '.cache/hoverweave-postgres');

/** The folder of PostgreSQL's server programs, if they are installed. */
export function findPostgres() {
  const versions = fs.existsSync(DEBIAN) ? fs.readdirSync(DEBIAN).sort((a, b) => b - a) : [];
  const folders = [
    ...versions.map((version) => join(DEBIAN, version, 'bin')),
    join(CONDA_PREFIX, 'bin'),
    ...(process.env.PATH ?? '').split(delimiter),
  ];
  const server = folders
    .map((folder) => join(folder, process.platform === 'win32' ? 'postgres.exe' : 'postgres'))
    .find((file) => fs.existsSync(file));
  return server && dirname(fs.realpathSync(server));
}
