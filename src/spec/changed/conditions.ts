import { createHash } from 'node:crypto';
import { statSync } from 'node:fs';
import { findBrowser } from '../../project/browser-path.ts';
import { existingFiles, foldersUpFrom } from '../../project/paths.ts';

const VARIABLE =
  /^(HOVER_(?!TARGET$|HEADLESS$|CLOUD_|FOOTPRINTS$)|VITE_|REACT_APP_|PUBLIC_|PW_TEST_CONNECT_|NODE_ENV$|TZ$)/;
/** Each package manager rewrites one of these when it installs. */
const RECEIPTS = ['.package-lock.json', '.modules.yaml', '.yarn-state.yml', '.yarn-integrity'];

/** A hash of what a run depends on besides the repository's files. */
export function conditionsOf(root: string, target: string): string {
  const receipts = RECEIPTS.map((name) => `node_modules/${name}`);
  const installed = [...foldersUpFrom(root).flatMap((folder) => existingFiles(folder, receipts)), findBrowser() ?? []];
  const stamps = installed.flat().map((file) => [file, statSync(file, { throwIfNoEntry: false })?.mtimeMs]);
  const variables = Object.entries(process.env).filter(([name]) => VARIABLE.test(name));
  return createHash('sha256')
    .update(JSON.stringify([new URL(target).href, stamps, variables.sort()]))
    .digest('base64url');
}
