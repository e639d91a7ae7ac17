import { createHash } from 'node:crypto';
import { statSync } from 'node:fs';
import { findBrowser } from '../../project/browser-path.ts';
import { existingFiles, foldersUpFrom } from '../../project/paths.ts';

const FOR_SPECS = /^(HOVER_(?!(TARGET|BROWSER|HEADLESS|FOOTPRINTS)$|CLOUD_)|PW_TEST_CONNECT_|TZ$)/;
const FOR_SERVERS = /^(VITE_|REACT_APP_|PUBLIC_|NODE_ENV$)/;
/** Each package manager rewrites one of these when it installs. */
const RECEIPTS = ['.package-lock.json', '.modules.yaml', '.yarn-state.yml', '.yarn-integrity'];

/** A hash of what a run depends on besides the repository's files. */
export function conditionsOf(root: string, target: string, startsServers: boolean): string {
  const receipts = RECEIPTS.map((name) => `node_modules/${name}`);
  const installed = [...foldersUpFrom(root).flatMap((folder) => existingFiles(folder, receipts)), findBrowser() ?? []];
  const stamps = installed.flat().map((file) => [file, statSync(file, { throwIfNoEntry: false })?.mtimeMs]);
  const variables = Object.entries(process.env).filter(
    ([name]) => FOR_SPECS.test(name) || (startsServers && FOR_SERVERS.test(name)),
  );
  return createHash('sha256')
    .update(JSON.stringify([new URL(target).href, stamps, variables.sort()]))
    .digest('base64url');
}
