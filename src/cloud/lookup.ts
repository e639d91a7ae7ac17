import type { LookupFunction } from 'node:net';

const SCRIPT = `require('dns').lookup(process.argv[1], JSON.parse(process.argv[2]), (error, ...found) =>
  console.log(JSON.stringify([error && { message: error.message, code: error.code }, ...found])))`;

/**
 * Looks a name up in a process of its own. A lookup cannot be cancelled, and even `process.exit` waits for it, so a
 * name server that is out of reach, as behind a VPN that is down, would hold a hook for many seconds.
 */
export function lookupUntil(signal: AbortSignal): LookupFunction {
  return (hostname, options, done) => {
    const args = ['--input-type=commonjs', '-e', SCRIPT, '--', hostname, JSON.stringify(options)];
    // Loaded only now, since most hooks never look a name up.
    const { execFile } = process.getBuiltinModule('node:child_process');
    execFile(process.execPath, args, { signal, killSignal: 'SIGKILL', windowsHide: true }, (error, printed) => {
      if (error) return done(error as Error, '');
      const [failure, address, family] = JSON.parse(printed.trim().split('\n').at(-1) ?? '');
      done(failure && Object.assign(new Error(), failure), address, family);
    });
  };
}
