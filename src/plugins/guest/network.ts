import dgram from 'node:dgram';
import { Socket } from 'node:net';
import type { Untyped } from '../../sdk/schema.ts';
import type { Grants } from '../permissions.ts';

class Refused extends Error {}

/** Whether a declared `example.com`, `*.example.com`, `localhost:3000` or `https://example.com` covers an address. */
export function coversHost(declared: string, host: string, port: number): boolean {
  const [, name = '', wantedPort] = /^(?:\w+:\/\/)?(\[.*\]|[^:/]*)(?::(\d+))?/.exec(declared.toLowerCase()) ?? [];
  if (wantedPort && Number(wantedPort) !== port) return false;
  const bare = (text: string) => text.toLowerCase().replace(/^\[|\]$|\.$/g, '');
  return name === '*' || (name.startsWith('*.') ? bare(host).endsWith(name.slice(1)) : bare(host) === bare(name));
}

/**
 * Holds `fetch`, `http`, `net`, `tls` and `dgram` to the declared hosts, which Node's permission model does not.
 * It is a guard inside the plugin's process: it stops mistakes and careless dependencies, not code that sets out to pass it.
 */
export function guardNetwork(grants: Grants): void {
  const declared = grants.valuesOf('network.domains', 'network.hosts');
  const refusal = (host: string, port: number) =>
    declared.some((pattern) => coversHost(pattern, host, port))
      ? undefined
      : new Refused(grants.denial(`Connecting to ${host}`, 'network.domains', host));

  const { connect } = Socket.prototype;
  Socket.prototype.connect = function (this: Socket, ...args: Untyped[]) {
    const [first, second] = args.flat();
    const isPort = typeof first === 'number' || /^\d+$/.test(typeof first === 'string' ? first : '');
    const options = typeof first === 'object' ? first : isPort ? { port: first, host: second } : { path: first };
    const host = options.path || (typeof options.host === 'string' && options.host) || 'localhost';
    const refused = refusal(host, Number(options.port));
    if (!refused) return Reflect.apply(connect, this, args);
    Object.assign(this, { connecting: true });
    setImmediate(() => this.destroy(refused));
    return this;
  };

  // A datagram socket is bound before it sends, and may then send anywhere.
  if (!declared.includes('*'))
    dgram.Socket.prototype.bind = () => {
      throw new Refused(grants.denial('Using UDP', 'network.domains', '*'));
    };

  // Otherwise the reason would hide behind "fetch failed".
  const { fetch } = globalThis;
  globalThis.fetch = (...args) =>
    fetch(...args).catch((error) => {
      throw error?.cause instanceof Refused ? error.cause : error;
    });
}
