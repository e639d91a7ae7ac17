import { fork } from 'node:child_process';
import { existsSync, mkdirSync, realpathSync } from 'node:fs';
import { homedir } from 'node:os';
import { join, resolve } from 'node:path';
import { isRecord } from '../project/files.ts';
import { shippedFile } from '../project/shipped.ts';
import type { Line } from './connection.ts';
import { codeFolders } from './dependencies.ts';
import type { Manifest } from './manifest.ts';
import type { Grants, Permission } from './permissions.ts';

const KEPT_VARIABLES = /^(LANG|LC_ALL|TZ|HOME|USERPROFILE|SystemRoot|NODE_EXTRA_CA_CERTS)$/i;
const HEAP_MB = 1024;

interface Confinement {
  grants: Grants;
  dataFolder: string;
  /** The project, which relative paths in permissions start from. */
  root: string;
  log(text: string): void;
}

/** Starts an installed plugin in a process that can reach its own code, its data folder and what it declared. */
export function inOwnProcess(manifest: Manifest, confinement: Confinement): Line {
  mkdirSync(confinement.dataFolder, { recursive: true, mode: 0o700 });
  const child = fork(shippedFile('guest', 'main.mjs'), [manifest.entry], {
    cwd: confinement.root,
    env: Object.fromEntries(Object.entries(process.env).filter(([name]) => KEPT_VARIABLES.test(name))),
    execArgv: nodeFlags(manifest, confinement),
    stdio: ['ignore', 'pipe', 'pipe', 'ipc'],
  });
  for (const stream of [child.stdout, child.stderr]) stream?.setEncoding('utf8').on('data', confinement.log);

  let reason: string | undefined;
  // It may be in an endless loop, where it would never notice that we have gone.
  const kill = () => child.kill('SIGKILL');
  process.setMaxListeners(process.getMaxListeners() + 1).on('exit', kill);
  const ended = new Promise<string>((done) => {
    child.on('error', (error) => done(`Its process failed: ${error.message}`));
    child.on('exit', (code, signal) =>
      // The last message, which may give the reason, can arrive just after.
      setImmediate(() => done(reason ?? `Its process ended with ${signal ?? `code ${code}`}.`)),
    );
  }).finally(() => process.off('exit', kill).setMaxListeners(process.getMaxListeners() - 1));
  return {
    ended,
    end(why) {
      reason ??= why;
      kill();
    },
    post: (message) => void child.send(message, () => {}),
    on(listener) {
      child.on('message', (message) => {
        if (isRecord(message) && 'crashed' in message)
          reason ??= `It crashed: ${String(message.crashed).replace(/\.?$/, '.')}`;
        else listener(message);
      });
    },
  };
}

function nodeFlags({ folder }: Manifest, { grants, dataFolder, root }: Confinement): string[] {
  const knows = (flag: string) => process.allowedNodeEnvironmentFlags.has(flag);
  const declared = (permission: Permission) => grants.valuesOf(permission).map((path) => declaredPath(path, root));
  const writable = [dataFolder, ...declared('filesystem.write')];
  const readable = [shippedFile('guest'), ...codeFolders(folder), ...writable, ...declared('filesystem.read')];
  const needsNetwork = grants.valuesOf('network.domains', 'network.hosts').length > 0;
  return [
    knows('--permission') ? '--permission' : '--experimental-permission',
    ...spellings(readable).map((path) => `--allow-fs-read=${path}`),
    ...spellings(writable).map((path) => `--allow-fs-write=${path}`),
    ...(needsNetwork && knows('--allow-net') ? ['--allow-net'] : []),
    `--max-old-space-size=${HEAP_MB}`,
    '--no-warnings',
  ];
}

function declaredPath(written: string, root: string): string {
  if (written === '*') return written;
  const path = written.replace(/(^|[\\/])\*{1,2}$/, '');
  return /^~([\\/]|$)/.test(path) ? join(homedir(), path.slice(1)) : resolve(root, path);
}

/** Node compares paths as written, and takes one that does not exist yet for a file. */
function spellings(paths: string[]): string[] {
  const all = paths.flatMap((path) =>
    path.includes('*') ? [path] : existsSync(path) ? [path, realpathSync(path)] : [join(path, '*')],
  );
  return [...new Set(all)];
}
